package dev.lockstep;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Scores directly each small box of places that holds a NaN. A loop takes a batch of boxes in each
 * turn, so that the work follows how many there are.
 *
 * @param counts of the boxes along each axis. The last ones move inwards to fit
 */
record Mending(Scoring scoring, Shape box, Shape counts) {
  private static final int PLACES_IN_A_BOX = 64;

  /** A turn copies all the scores, so it takes this many weights' work for each. */
  private static final int PER_COPY = 40;

  /** Vectors run across the boxes of a batch. */
  private static final int MIN_BATCH = 16;

  static NdArray of(Scoring scoring, NdArray scores, NdArray image) {
    long wide = Math.max(1, Arrays.stream(scores.shape()).filter(extent -> extent > 1).count());
    long side = Math.round(Math.pow(PLACES_IN_A_BOX, 1.0 / (double) wide));
    long[] box = Arrays.stream(scores.shape()).map(extent -> Math.min(extent, side)).toArray();
    long[] counts =
        Arrays.stream(scores.shape()).map(extent -> Math.ceilDiv(extent, side)).toArray();
    Mending mending = new Mending(scoring, Shape.of(box), Shape.of(counts));
    // A loop of at most one turn is a condition, and usually spares even the search for boxes.
    return Lockstep.iterate(scores)
        .times(1)
        .until(state -> Lockstep.isnan(state.getFirst()).any().not())
        .apply(doubtful -> mending.mended(doubtful, image));
  }

  private NdArray mended(NdArray scores, NdArray image) {
    long batch =
        Math.min(
            counts.size(),
            Math.max(MIN_BATCH, counts.size() * PER_COPY / scoring.template().size()));
    Shape patch = Shape.of(along(axis -> box.extent(axis) + scoring.template().shape(axis) - 1));
    NdArray covered =
        Lockstep.isnan(scores)
            .pad(
                new long[box.rank()],
                along(axis -> counts.extent(axis) * box.extent(axis) - scores.shape(axis)),
                Border.ZERO);
    NdArray doubtful = Tiles.each(covered, box, box, counts, Combiner.MAX).flatten();
    return Lockstep.iterate(scores, doubtful)
        .until(state -> state.get(1).any().not())
        .applyAll(state -> {
          NdArray later = state.get(1).and(state.get(1).cumsum().gt(batch));
          Counted found = state.get(1).xor(later).flatnonzero(batch);
          // A batch that is not full repeats its first box.
          NdArray chosen =
              Lockstep.where(
                  Lockstep.arange(batch).lt(found.count()), found.values(), found.values().get(0));
          NdArray patches =
              Gathering.lookup(image, positions(chosen, scores.extents(), patch, image.extents()));
          NdArray places = positions(chosen, scores.extents(), box, scores.extents());
          NdArray next =
              Scattering.at(
                  state.getFirst().flatten(),
                  places,
                  scoring.direct(patches),
                  Combiner.LAST,
                  "match");
          return List.of(Views.reshape(next, scores.extents()), later);
        })
        .getFirst();
  }

  /** Where a {@code part} at each chosen box lies in {@code whole}. The boxes are the last axis. */
  private NdArray positions(NdArray chosen, Shape places, Shape part, Shape whole) {
    NdArray corners = Lockstep.zeros(DType.I64);
    NdArray inside = corners;
    for (int axis = 0; axis < box.rank(); axis++) {
      NdArray index = chosen.floorDiv(counts.strides()[axis]).rem(counts.extent(axis));
      NdArray first =
          Lockstep.minimum(index.times(box.extent(axis)), places.extent(axis) - box.extent(axis));
      corners = corners.plus(first.times(whole.strides()[axis]));
      inside =
          inside.plus(Creation.indices(part, axis, ScalarType.I64).times(whole.strides()[axis]));
    }
    return Views.broadcastTo("match", inside, part)
        .expandDims(box.rank())
        .plus(corners)
        .astype(DType.I32);
  }

  private long[] along(IntToLongFunction extent) {
    return IntStream.range(0, box.rank()).mapToLong(extent).toArray();
  }
}

package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;

/**
 * Scores a template by transforms of {@link Tiles}. A transform's rounding follows the range of its
 * whole tile, so a tile in which that would show is scored again, directly.
 */
record FourierMatch(Tiles tiles, Scoring scoring) {
  /** A turn of rescoring copies all the scores, so it takes this many weights' work for each. */
  private static final int PER_COPY = 40;

  NdArray of(NdArray image) {
    NdArray extended = tiles.extended(image);
    NdArray least = tiles.eachJoined(extended, Combiner.MIN);
    NdArray greatest = tiles.eachJoined(extended, Combiner.MAX);
    NdArray centres = least.times(0.5).plus(greatest.times(0.5));
    NdArray covariance = covariance(extended, centres);
    NdArray scores =
        scoring.fromCovariance(
            extended, covariance, tiles.spread(errors(greatest.minus(least))), false);
    Shape places =
        Placement.of("match", image.extents(), scoring.template().shape())
            .positions(image.extents());
    return Views.view(mended(scores, extended), Affine.identity(image.ndim()), places);
  }

  /** From each tile's range. The two halves of a group round together. */
  private NdArray errors(NdArray ranges) {
    NdArray halves = ranges.reshape(tiles.groups(), 2, -1);
    NdArray shared =
        Views.broadcastTo("match", halves.max(Axes.of(1).keepdims()), halves.extents());
    double ulp = Math.scalb(1.0, -ranges.type().fractionBits());
    double elements = (double) tiles.transform().size() * (double) plain().size();
    return Views.reshape(shared.times(ulp * Math.sqrt(elements / 2)), ranges.extents());
  }

  /** The template along the axes that are not transformed. */
  private Shape plain() {
    return Shape.of(
        tiles.template().toList().subList(tiles.transformed(), tiles.template().rank()));
  }

  /** The deviations sum to zero, so each tile's centre can be taken off first. */
  private NdArray covariance(NdArray extended, NdArray centres) {
    NdArray split = tiles.split(extended).minus(tiles.splitValues(centres));
    Complex spectra = transformed(new Complex(split.get(":, 0"), split.get(":, 1")));
    Complex back = transformed(filtered(spectra).swapped()).swapped();
    return tiles.joined(Lockstep.stack(List.of(back.re(), back.im()), 1));
  }

  /** For parts whose elements are in the order of a split image's. */
  private Complex transformed(Complex x) {
    Shape size = tiles.transform();
    long lanes = x.re().size() / tiles.groups() / size.size();
    Complex result = x;
    for (int axis = 0; axis < tiles.transformed(); axis++) {
      long length = size.extent(axis);
      long inner = size.strides()[axis] * lanes;
      result =
          Fourier.columns(
              result.map(part -> part.reshape(tiles.groups(), -1, length, inner)), length);
    }
    return result.map(part -> part.reshape(tiles.groups(), size.size(), lanes));
  }

  /**
   * At each frequency, a complex correlation along the plain axes; if there are none, a product.
   */
  private Complex filtered(Complex spectra) {
    Complex filter = filter();
    if (plain().size() == 1) {
      return spectra.times(filter.map(part -> part.reshape(-1, 1)));
    }
    // The axes are group, frequency, tile, and the plain ones.
    List<Long> lanes = tiles.lanes().toList();
    long[] shape =
        LongStream.concat(
                LongStream.of(tiles.groups(), tiles.transform().size(), -1),
                lanes.stream().skip(tiles.transformed()).mapToLong(Long::longValue))
            .toArray();
    long[] window =
        LongStream.concat(LongStream.of(1, 1, 1), Arrays.stream(plain().toArray())).toArray();
    long[] factors = Arrays.copyOf(window, 2 * window.length);
    Arrays.fill(factors, window.length, factors.length, 1);
    factors[window.length + 1] = tiles.transform().size();
    Complex x = spectra.map(part -> part.reshape(shape));
    Complex weights =
        filter.map(part -> part.reshape(tiles.transform().size(), -1).transpose().reshape(factors));
    Placement placement = Placement.of("match", x.re().extents(), window);
    Correlation sums = new Correlation(x.re().type());
    BinaryOperator<NdArray> sum = (part, by) -> sums.byReduction(placement, part, by, false);
    return new Complex(
        sum.apply(x.re(), weights.re()).minus(sum.apply(x.im(), weights.im())),
        sum.apply(x.re(), weights.im()).plus(sum.apply(x.im(), weights.re())));
  }

  /** The template's conjugate spectrum, with the inverse transform's scale. */
  private Complex filter() {
    NdArray deviations = scoring.deviations();
    Shape size = tiles.transform();
    long[] more = new long[size.rank()];
    Arrays.setAll(more, axis -> Math.max(0, size.extent(axis) - deviations.shape(axis)));
    Complex spectrum =
        Complex.of(
            deviations.div((double) size.size()).pad(new long[more.length], more, Border.ZERO));
    for (int axis = 0; axis < tiles.transformed(); axis++) {
      spectrum = Fourier.forward("match", spectrum, axis);
    }
    return spectrum.conj();
  }

  /** Takes the tiles that hold a NaN, a batch at a time. */
  private NdArray mended(NdArray scores, NdArray extended) {
    long count = tiles.counts().size();
    long batch = Math.clamp(count * PER_COPY / scoring.template().size(), 1, count);
    NdArray doubtful = tiles.each(Lockstep.isnan(scores), tiles.places(), Combiner.MAX).flatten();
    return Lockstep.iterate(scores, doubtful)
        .until(state -> state.get(1).any().not())
        .applyAll(state -> {
          NdArray later = state.get(1).and(state.get(1).cumsum().gt(batch));
          Counted found = state.get(1).xor(later).flatnonzero(batch);
          // A batch that is not full repeats its first tile.
          NdArray chosen =
              Lockstep.where(
                  Lockstep.arange(batch).lt(found.count()), found.values(), found.values().get(0));
          NdArray patches =
              Gathering.lookup(extended, offsets(chosen, tiles.size(), extended.extents()));
          NdArray places = offsets(chosen, tiles.places(), scores.extents());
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

  /** The positions in {@code whole} of a box at each of some tiles, which are the last axis. */
  private NdArray offsets(NdArray chosen, Shape box, Shape whole) {
    NdArray corners = Lockstep.zeros(DType.I64);
    NdArray inside = corners;
    for (int axis = 0; axis < box.rank(); axis++) {
      NdArray index =
          chosen.floorDiv(tiles.counts().strides()[axis]).rem(tiles.counts().extent(axis));
      corners = corners.plus(index.times(tiles.places().extent(axis) * whole.strides()[axis]));
      inside =
          inside.plus(Creation.indices(box, axis, ScalarType.I64).times(whole.strides()[axis]));
    }
    return Views.broadcastTo("match", inside, box)
        .expandDims(box.rank())
        .plus(corners)
        .astype(DType.I32);
  }
}

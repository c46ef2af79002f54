package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Overlapping tiles of an image, each of which gives the scores of a box of places. They are
 * transformed along the leading axes. Along the others a tile is the whole image, and the sums are
 * direct, which spares a narrow template all transposing.
 *
 * <p>Along the first axis they come in groups, whose two halves are the parts of a complex array.
 *
 * @param places how many one tile scores, along each axis
 * @param counts of tiles along each axis
 * @param transformed how many of the axes are
 * @param bands the tiles along the first axis in half a group
 */
record Tiles(Shape template, Shape places, Shape counts, int transformed, long bands) {
  /** Half a group should have this many transforms, since vectors run across them. */
  private static final int LANES = 96;

  // For each element of the tiles, in the time of one weight of a direct sum.
  private static final double PER_HALVING = 5;
  private static final double PER_WEIGHT = 2;
  private static final double TRANSPOSING = 50;
  private static final double CHECKING = 30;

  /** Past this many points in a group, its passes take so much longer. */
  private static final long IN_CACHE = 150_000;

  private static final double OUT_OF_CACHE = 1.6;

  /** The many small kernels, in the same unit. */
  private static final double START = 1e7;

  static Tiles cheapest(Shape image, Shape template) {
    return IntStream.rangeClosed(1, image.rank())
        .boxed()
        .flatMap(axes ->
            DoubleStream.of(1.5, 3, 6, 12).mapToObj(growth -> of(image, template, axes, growth)))
        .min(Comparator.comparingDouble(Tiles::operations))
        .orElseThrow();
  }

  private static Tiles of(Shape image, Shape template, int transformed, double growth) {
    long[] places = new long[image.rank()];
    long[] counts = new long[image.rank()];
    for (int axis = 0; axis < places.length; axis++) {
      long halo = template.extent(axis) - 1;
      long all = image.extent(axis) - halo;
      long wanted = halo == 0 ? 1 : Long.highestOneBit(2 * (long) (growth * halo + 1) - 1);
      places[axis] =
          axis < transformed ? Math.min(wanted, Fourier.smooth(image.extent(axis))) - halo : all;
      counts[axis] = Math.ceilDiv(all, places[axis]);
    }
    long across =
        new Tiles(template, Shape.of(places), Shape.of(counts), transformed, 1).lanes().size();
    long pairs = Math.ceilDiv(counts[0], 2);
    long bands = Math.ceilDiv(pairs, Math.max(1, pairs / Math.ceilDiv(LANES, across)));
    counts[0] = 2 * bands * Math.ceilDiv(pairs, bands);
    return new Tiles(template, Shape.of(places), Shape.of(counts), transformed, bands);
  }

  double operations() {
    long points = transform().size();
    long lanes = lanes().size();
    // With few lanes, the first passes have short rows.
    double passes =
        PER_HALVING * Math.log((double) points) / Math.log(2) * Math.min(2, 1 + 16.0 / lanes);
    passes *= points * lanes > IN_CACHE ? OUT_OF_CACHE : 1;
    double sums =
        PER_WEIGHT
            * (double) template.size()
            / (double) shape(axis -> axis < transformed ? template.extent(axis) : 1).size();
    boolean transposes = transformed > 1 || bands > 1;
    return START
        + 2.0
            * groups()
            * points
            * lanes
            * (passes + sums + CHECKING + (transposes ? TRANSPOSING : 0));
  }

  /** The elements of one tile. */
  private Shape size() {
    return shape(axis -> places.extent(axis) + template.extent(axis) - 1);
  }

  /** The elements of one transform. */
  Shape transform() {
    return shape(axis -> axis < transformed ? size().extent(axis) : 1);
  }

  /** The transforms in half a group. */
  Shape lanes() {
    return shape(
        axis -> axis == 0 ? bands : axis < transformed ? counts.extent(axis) : extent(axis));
  }

  long groups() {
    return counts.extent(0) / 2 / bands;
  }

  /** The places of all the tiles. */
  Shape grid() {
    return shape(axis -> counts.extent(axis) * places.extent(axis));
  }

  private long extent(int axis) {
    return grid().extent(axis) + template.extent(axis) - 1;
  }

  /** The image, continued to the end of the last tiles. */
  NdArray extended(NdArray image) {
    return image.pad(
        new long[places.rank()],
        shape(axis -> extent(axis) - image.shape(axis)).toArray(),
        Border.REFLECT);
  }

  /** A reduction of each tile. */
  NdArray each(NdArray extended, Combiner combiner) {
    return each(extended, size(), places, counts, combiner);
  }

  /** A reduction of a box at each of so many steps along each axis. */
  static NdArray each(NdArray x, Shape box, Shape places, Shape counts, Combiner combiner) {
    NdArray result = x;
    for (int axis = 0; axis < places.rank(); axis++) {
      result =
          Views.runs(result, axis, counts.extent(axis), places.extent(axis), box.extent(axis))
              .reduce(combiner, axis + 1);
    }
    return result;
  }

  /** One such value at each of its places, or at one for broadcasting. */
  NdArray spread(NdArray values) {
    NdArray result = values;
    for (int axis = transformed - 1; axis >= 0; axis--) {
      result = result.repeat(places.extent(axis), axis);
    }
    return result;
  }

  /**
   * The extended image with these axes: group, half, those of a transform, and those of the lanes.
   */
  NdArray split(NdArray image) {
    return split(image, transform(), steps());
  }

  /** The same for a value from {@link #each}. */
  NdArray splitValues(NdArray values) {
    return split(values, shape(_ -> 1), shape(_ -> 1));
  }

  private NdArray split(NdArray x, Shape within, Shape steps) {
    List<Affine.Move> moves = new ArrayList<>();
    moves.add(new Affine.Move(0, 2 * bands * steps.extent(0)));
    moves.add(new Affine.Move(0, bands * steps.extent(0)));
    moves.addAll(Affine.identity(x.ndim()).moves());
    IntStream.range(0, x.ndim())
        .forEach(axis -> moves.add(new Affine.Move(axis, steps.extent(axis))));
    Shape lanes = shape(axis -> axis < transformed ? lanes().extent(axis) : x.shape(axis));
    return Views.view(x, Affine.of(x.ndim(), moves), splitShape(within, lanes));
  }

  /** From that form, or any with its elements in that order, back to the grid. */
  NdArray joined(NdArray split) {
    int rank = places.rank();
    Shape lanes = shape(axis -> axis < transformed ? lanes().extent(axis) : grid().extent(axis));
    NdArray whole = Views.reshape(split, splitShape(transform(), lanes));
    List<Integer> order = new ArrayList<>(List.of(0, 1));
    IntStream.range(0, rank).forEach(axis -> order.addAll(List.of(2 + rank + axis, 2 + axis)));
    NdArray first = Views.view(whole, Affine.identity(whole.ndim()), splitShape(steps(), lanes));
    return Views.reshape(Views.permute(first, order), grid());
  }

  private Shape steps() {
    return shape(axis -> axis < transformed ? places.extent(axis) : 1);
  }

  private Shape splitShape(Shape within, Shape lanes) {
    return Shape.of(
        Stream.of(List.of(groups(), 2L), within.toList(), lanes.toList())
            .flatMap(List::stream)
            .toList());
  }

  private Shape shape(IntToLongFunction extent) {
    return Shape.of(IntStream.range(0, places.rank()).mapToLong(extent).toArray());
  }
}

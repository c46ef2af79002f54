package dev.lockstep.conformance;

import static dev.lockstep.Lockstep.maximum;
import static dev.lockstep.Lockstep.wrap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A seeded array of small whole numbers, whose sums are exact in any order, and a window on it. */
final class Grid {
  /** On both sides of the sizes from which rows are walked in place, fed, jammed and spliced. */
  private static final long[][] SHAPES = {
    {1},
    {9},
    {300},
    {1, 1},
    {2, 3},
    {17, 1},
    {13, 21},
    {6, 5, 7},
    {40, 131},
    {30, 40, 3},
    {3, 4, 2, 5},
    {150_001},
    {523, 401},
    {70, 2111},
    {4001, 37},
    {301, 190, 3},
    {45, 50, 67},
    {900, 1030}
  };

  static final List<Border> BORDERS =
      List.of(
          Border.ZERO,
          Border.constant(1),
          Border.NEAREST,
          Border.REFLECT,
          Border.MIRROR,
          Border.WRAP);

  /** The oracle visits about this many elements of windows, and skips positions to do so. */
  private static final int MAX_VISITS = 3_000_000;

  final Random random;
  final long[] shape;
  final DType type;
  final double[] values;
  final Border border;
  final long[] size;
  final long[] before;

  Grid(long seed, int largest) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    long[][] shapes =
        Arrays.stream(SHAPES).filter(each -> Plain.size(each) <= largest).toArray(long[][]::new);
    this.shape = shapes[(int) (seed % shapes.length)];
    this.type = any(DType.values());
    double nans = type.isFloat() ? any(0.0, 0.0, 0.001, 0.3) : 0;
    int least = type == DType.BOOL || type == DType.U8 || type == DType.U16 ? 0 : -100;
    this.values = new double[Plain.size(shape)];
    Arrays.setAll(
        values,
        _ ->
            random.nextDouble() < nans
                ? Double.NaN
                : random.nextInt(least, type == DType.BOOL ? 2 : 120));
    this.border = BORDERS.get(random.nextInt(BORDERS.size()));
    int widest =
        any(
            3,
            3,
            5,
            shape.length > 2 ? 7 : 12,
            shape.length > 2 ? 9 : shape.length == 2 ? 40 : 1500);
    this.size = Arrays.stream(shape).map(_ -> 1 + random.nextInt(widest)).toArray();
    this.before = Arrays.stream(size).map(extent -> extent / 2).toArray();
  }

  @SafeVarargs
  final <T> T any(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Stored, as a view, or still to be computed. */
  NdArray array() {
    NdArray stored = array(values, shape, type);
    return switch (random.nextInt(5)) {
      case 0 -> stored.transpose().eval().transpose();
      case 1 -> maximum(stored, stored.flip().eval().flip());
      case 2 -> stored.flatten().eval().reshape(shape);
      default -> stored;
    };
  }

  static NdArray array(double[] values, long[] shape, DType type) {
    return wrap(values).reshape(shape).astype(type).eval();
  }

  /** The elements of the window at a site, in row-major order. */
  double[] window(long[] site) {
    double[] window = new double[Plain.size(size)];
    for (int tap = 0; tap < window.length; tap++) {
      long position = 0;
      boolean inside = true;
      for (int axis = 0, stride = window.length; axis < size.length; axis++) {
        stride /= (int) size[axis];
        long index = folded(site[axis] + tap / stride % size[axis] - before[axis], shape[axis]);
        inside &= index >= 0;
        position = position * shape[axis] + index;
      }
      window[tap] = inside ? values[(int) position] : BORDERS.indexOf(border);
    }
    return window;
  }

  boolean fits(long[] site) {
    return IntStream.range(0, site.length)
        .allMatch(axis ->
            site[axis] >= before[axis] && site[axis] - before[axis] + size[axis] <= shape[axis]);
  }

  private long folded(long index, long extent) {
    if (index >= 0 && index < extent) {
      return index;
    }
    if (BORDERS.indexOf(border) < 2) {
      return -1;
    }
    if (border.equals(Border.NEAREST) || extent == 1) {
      return Math.clamp(index, 0, extent - 1);
    }
    long repeated = border.equals(Border.REFLECT) ? 1 : 0;
    long period = border.equals(Border.WRAP) ? extent : 2 * (extent - 1 + repeated);
    long phase = Math.floorMod(index, period);
    return phase < extent ? phase : period - repeated - phase;
  }

  /** Holds a result of the array's shape to a function of the site. */
  void check(String what, NdArray result, double tolerance, ToDoubleFunction<long[]> expected) {
    assertThat(result.shape()).containsExactly(shape);
    double[] actual = result.astype(DType.F64).toDoubleArray();
    int gap = 1 + (int) (2L * actual.length * Plain.size(size) / MAX_VISITS);
    for (int at = 0;
        at < actual.length;
        at =
            at == actual.length - 1
                ? at + 1
                : Math.min(actual.length - 1, at + 1 + random.nextInt(gap))) {
      double wanted = expected.applyAsDouble(Plain.index(at, shape));
      if (!(Double.isNaN(wanted)
          ? Double.isNaN(actual[at])
          : actual[at] == wanted
              || Math.abs(actual[at] - wanted) <= tolerance * (1 + Math.abs(wanted)))) {
        throw new AssertionError(
            "%s of %s: %s at %d, expected %s".formatted(what, this, actual[at], at, wanted));
      }
    }
  }

  @Override
  public String toString() {
    return "%s %s, size %s from %s, %s"
        .formatted(
            type, Arrays.toString(shape), Arrays.toString(size), Arrays.toString(before), border);
  }
}

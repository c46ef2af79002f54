package dev.lockstep.conformance;

import static dev.lockstep.Lockstep.maximum;
import static dev.lockstep.Lockstep.minimum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;

/**
 * One seeded case for a building block: an array, an axis, and the means to check results by line.
 */
final class Case {
  /** Shapes on both sides of each way of tiling a scan, a sort and a scatter. */
  private static final long[][] SHAPES = {
    {0},
    {3, 0},
    {1},
    {2},
    {7},
    {33},
    {5, 4},
    {1, 9},
    {100, 3},
    {3, 5, 7},
    {1030},
    {40, 65},
    {20, 12, 8},
    {2, 1100},
    {300, 16},
    {16_384},
    {6000, 3},
    {2, 17_000},
    {1500, 12},
    {300, 70},
    {70_001},
    {2, 9000, 4},
    {140_000},
    {130, 1100},
    {45_000, 3}
  };

  final Random random;
  final Plain x;
  final int axis;
  final int length;

  Case(long seed, int largest) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    long[][] shapes =
        Arrays.stream(SHAPES).filter(shape -> Plain.size(shape) <= largest).toArray(long[][]::new);
    this.x =
        Samples.of(
            random, any(DType.values()), shapes[(int) (seed % shapes.length)], any(0.0, 0.02, 0.5));
    this.axis = random.nextInt(x.rank());
    this.length = (int) x.shape()[axis];
  }

  @SafeVarargs
  final <T> T any(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** The same elements: stored, as a view, or still to be computed. */
  NdArray lazy(Plain plain) {
    NdArray stored = plain.toArray();
    return switch (random.nextInt(4)) {
      case 0 -> stored.transpose().eval().transpose();
      case 1 -> stored.ndim() == 0 ? stored : stored.roll(1, 0).eval().roll(-1, 0);
      case 2 -> maximum(stored, stored.flip().eval().flip());
      default -> stored;
    };
  }

  Plain flags(long... shape) {
    double share = any(0.0, 0.001, 0.1, 0.5, 1.0);
    return Plain.tabulate(DType.BOOL, shape, _ -> random.nextDouble() < share ? 1 : 0);
  }

  /** Indices along the axis, some of them negative, and at times all the same. */
  Plain indices(long... shape) {
    int spread = any(1, 3, length, length);
    return Plain.tabulate(
        any(DType.I32, DType.I64),
        shape,
        _ -> (long) random.nextInt(Math.min(spread, length)) - (random.nextBoolean() ? length : 0));
  }

  long[] shapeWith(long extent) {
    long[] shape = x.shape().clone();
    shape[axis] = extent;
    return shape;
  }

  /** The elements along the axis, at an index on the others. */
  List<Number> line(Plain plain, long[] index) {
    long[] at = index.clone();
    List<Number> line = new ArrayList<>();
    for (at[axis] = 0; at[axis] < plain.shape()[axis]; at[axis]++) {
      line.add(plain.at(at));
    }
    return line;
  }

  /** The array whose line at each index is given, and has this extent. */
  Plain byLines(DType type, long extent, Function<long[], List<? extends Number>> line) {
    Map<List<Long>, List<? extends Number>> lines = new HashMap<>();
    return Plain.tabulate(
        type,
        shapeWith(extent),
        index -> {
          long[] start = index.clone();
          start[axis] = 0;
          return lines
              .computeIfAbsent(Arrays.stream(start).boxed().toList(), _ -> line.apply(start))
              .get((int) index[axis]);
        });
  }

  void check(String what, NdArray result, Plain expected) {
    // A map after it must fuse without changing anything.
    NdArray used = random.nextBoolean() ? result : minimum(result, result);
    assertThat(Plain.of(used).differenceFrom(expected))
        .as("%s of %s %s along %d", what, x.type(), Arrays.toString(x.shape()), axis)
        .isNull();
  }

  static Plain vector(DType type, List<? extends Number> values) {
    return Plain.tabulate(type, new long[] {values.size()}, at -> values.get((int) at[0]));
  }

  /** NumPy's order: NaN last, and the zeros equal. */
  static int compare(Number a, Number b) {
    return a instanceof Double
        ? Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0)
        : Long.compare(a.longValue(), b.longValue());
  }
}

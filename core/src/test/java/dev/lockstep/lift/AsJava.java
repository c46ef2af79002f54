package dev.lockstep.lift;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.map;
import static dev.lockstep.Lockstep.mapFloat;
import static dev.lockstep.Lockstep.mapInt;
import static dev.lockstep.Lockstep.mapLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.DType;
import dev.lockstep.Lambda;
import dev.lockstep.NdArray;
import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Checks that a lambda gives the same results, and exceptions, as it does in plain Java. */
final class AsJava {
  static final List<Engine> ENGINES =
      List.of(new CpuEngine(Vectorising.NEVER), new CpuEngine(Vectorising.AT_ONCE));
  static final String NOT_LIFTED = "was not lifted";

  static final double[] DOUBLES = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    1.5,
    2.5,
    -2.5,
    3,
    7.25,
    -100.75,
    255,
    256,
    0.49999999999999994,
    1e-310,
    1e-40,
    16777217,
    2147483647,
    2147483648.0,
    -2147483649.0,
    4503599627370497.0,
    9.3e18,
    -9.3e18,
    1e300,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };
  static final long[] LONGS = {
    0,
    1,
    -1,
    2,
    -2,
    3,
    7,
    -7,
    10,
    31,
    32,
    33,
    63,
    64,
    100,
    128,
    -129,
    255,
    65535,
    65536,
    1_000_003,
    16777217,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 32,
    (1L << 53) + 1,
    -(1L << 48) - 1,
    6364136223846793005L,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };

  private AsJava() {}

  static void doubles(Lambda.Double2 f) {
    doubles(f, 0, true);
  }

  static void doubles(Lambda.Double2 f, int ulps, boolean lifts) {
    double[] v = DOUBLES;
    check(array(v), (x, y) -> map(x, y, f), (i, j) -> f.apply(v[i], v[j]), ulps, lifts);
  }

  static void floats(Lambda.Float2 f) {
    float[] v = array(DOUBLES).toFloatArray();
    check(array(v), (x, y) -> mapFloat(x, y, f), (i, j) -> f.apply(v[i], v[j]), 0, true);
  }

  static void ints(Lambda.Int2 f) {
    int[] v = array(LONGS).astype(DType.I32).toIntArray();
    check(array(v), (x, y) -> mapInt(x, y, f), (i, j) -> f.apply(v[i], v[j]), 0, true);
  }

  static void longs(Lambda.Long2 f) {
    long[] v = LONGS;
    check(array(v), (x, y) -> mapLong(x, y, f), (i, j) -> f.apply(v[i], v[j]), 0, true);
  }

  /**
   * Tries every pair of values: together those that return, and then all, to meet the first throw.
   */
  private static void check(
      NdArray values,
      BinaryOperator<NdArray> mapped,
      BiFunction<Integer, Integer, Number> plain,
      int ulps,
      boolean lifts) {
    int count = (int) values.size();
    List<int[]> pairs = new ArrayList<>();
    List<Number> expected = new ArrayList<>();
    List<int[]> throwing = new ArrayList<>();
    for (int i = 0; i < count * count; i++) {
      int[] pair = {i / count, i % count};
      try {
        expected.add(plain.apply(pair[0], pair[1]));
        pairs.add(pair);
      } catch (RuntimeException e) {
        throwing.add(pair);
      }
    }
    Function<List<int[]>, NdArray> on =
        some -> mapped.apply(pick(values, some, 0), pick(values, some, 1));
    for (Engine engine : ENGINES) {
      if (!pairs.isEmpty()) {
        NdArray result = on.apply(pairs);
        String plan = Settings.withEngine(engine, result::explain);
        assertThat(plan.contains(NOT_LIFTED)).as(plan).isEqualTo(!lifts);
        compare(
            Settings.withEngine(engine, result::eval),
            expected,
            ulps,
            i -> values.get(pairs.get(i)[0]) + ", " + values.get(pairs.get(i)[1]));
      }
      for (int i = 0; i < throwing.size(); i += 1 + throwing.size() / 4) {
        int[] bad = throwing.get(i);
        List<int[]> some = new ArrayList<>(pairs.subList(0, Math.min(pairs.size(), 40)));
        some.add(some.size() / 2, bad);
        some.add(throwing.getLast());
        Throwable wanted = catchThrowable(() -> plain.apply(bad[0], bad[1]));
        assertThatThrownBy(() -> Settings.withEngine(engine, on.apply(some)::eval))
            .isExactlyInstanceOf(wanted.getClass());
      }
    }
  }

  private static NdArray pick(NdArray values, List<int[]> pairs, int side) {
    return values.dtype().isFloat()
        ? array(pairs.stream().mapToDouble(pair -> values.getDouble(pair[side])).toArray())
            .astype(values.dtype())
            .eval()
        : array(pairs.stream().mapToLong(pair -> values.getLong(pair[side])).toArray())
            .astype(values.dtype())
            .eval();
  }

  private static void compare(
      NdArray result, List<Number> expected, int ulps, IntFunction<String> arguments) {
    double[] reals = result.toDoubleArray();
    long[] wholes = result.dtype().isFloat() ? null : result.toLongArray();
    for (int i = 0; i < reals.length; i++) {
      double wanted = expected.get(i).doubleValue();
      boolean same =
          wholes != null
              ? wholes[i] == expected.get(i).longValue()
              : Double.compare(reals[i], wanted) == 0
                  || (ulps > 0
                      && wanted != 0
                      && Double.isFinite(wanted)
                      && Math.abs(reals[i] - wanted) <= ulps * Math.ulp(wanted));
      if (!same) {
        throw new AssertionError(
            "at (%s) Java gives %s, not %s"
                .formatted(arguments.apply(i), expected.get(i), result.get(i)));
      }
    }
  }
}

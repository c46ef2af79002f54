package dev.lockstep;

import static dev.lockstep.Lockstep.allclose;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.bincount;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.compileAll;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.floor;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.histogram;
import static dev.lockstep.Lockstep.interp;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.reciprocal;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.scan;
import static dev.lockstep.Lockstep.sqrt;
import static dev.lockstep.Lockstep.tan;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.withThreads;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Settings;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlocksApiTest {
  private static final NdArray M = array(new int[][] {{1, 2, 3}, {4, 5, 6}});

  private record Affine(double scale, double offset) {}

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLinearRecurrenceIsAScanOfTuples(boolean lifts) {
    Lambda.Records<Affine> then =
        (p, q) -> new Affine(p.scale() * q.scale(), p.offset() * q.scale() + q.offset());
    Combiner combiner =
        Combiner.ofRecords(
            new Affine(1, 0), lifts ? then : (p, q) -> List.of(then.apply(p, q)).getFirst());
    NdArray x = rng(1).random(150_000).eval();
    NdArray average = scan(List.of(scalar(0.9), x.times(0.1)), combiner, Scan.along(0)).get(1);
    assertThat(average.explain().contains("not lifted")).isEqualTo(!lifts);
    double[] expected = x.times(0.1).toDoubleArray();
    for (int i = 1; i < expected.length; i++) {
      expected[i] += 0.9 * expected[i - 1];
    }
    assertThat(allclose(average, array(expected), 1e-13, 0)).isTrue();
  }

  private static long gcd(long a, long b) {
    while (b != 0) {
      long rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }

  @Test
  void anOperatorMayLoopOrThrow() {
    Combiner gcd = Combiner.ofLongs(0, BlocksApiTest::gcd);
    NdArray x = full(60, 100_000).with("50000", 45).with("90000", 10);
    assertThat(x.scan(gcd, Scan.along(0)).uniqueCounts().values())
        .isEqualTo(array(10_000L, 40_000L, 50_000L));
    assertThat(zeros(DType.I64, 2).scatter(array(0, 1, 0), array(12, 5, 18), gcd))
        .isEqualTo(array(6L, 5L));
    NdArray large =
        full(DType.I32, 30_000, 500_000).scan(Combiner.ofInts(0, Math::addExact), Scan.along(0));
    assertThatThrownBy(() -> withThreads(4, large::eval))
        .isExactlyInstanceOf(ArithmeticException.class);
  }

  @Test
  void mapsOnBothSidesOfAScanShareItsPass() {
    NdArray x = rng(1).random(1_000_000).eval();
    assertThat(exp(x).cumsum().div(x).explain()).startsWith("3 kernels in 1 stage");
    assertThat(x.get(x.times(x).gt(0.5), x.size()).values().explain()).startsWith("1 kernel");
    assertThat(sqrt(x.take(arange(1000).times(7))).sum().explain()).startsWith("1 kernel");
  }

  @Test
  void fillingForwardAndEnumerating() {
    NdArray x = array(Double.NaN, 1, Double.NaN, Double.NaN, 4);
    NdArray valid = isnan(x).not();
    assertThat(x.fillForward(valid, 0)).isEqualTo(array(Double.NaN, 1, 1, 1, 4));
    assertThat(valid.scan(Combiner.SUM, Scan.along(0).exclusive()))
        .isEqualTo(array(0L, 0, 1, 1, 1));
    assertThat(M.reduce(Combiner.LAST, 1)).isEqualTo(array(3, 6));
  }

  @Test
  void indexingAsNumPyDoes() {
    assertThat(M.get(array(false, true))).isEqualTo(M.get("1:"));
    assertThat(M.get(array(1, 1, 0)).shape()).containsExactly(3, 3);
    assertThat(M.take(array(new int[][] {{2}, {0}}), 1))
        .isEqualTo(array(3, 1, 6, 4).reshape(2, 2, 1));
    assertThat(M.take(scalar(4)).getLong()).isEqualTo(5);
    assertThat(M.scatter(array(0, 0), array(10, 20, 30), Combiner.SUM, 0).get(0))
        .isEqualTo(array(21, 42, 63));
    assertThat(M.repeat(2, 1).get(1)).isEqualTo(array(4, 4, 5, 5, 6, 6));
    assertThat(M.topK(2, 1)).isEqualTo(M.get(":, :0:-1"));
    assertThat(M.partitionBy(array(false, true, true), 1).count().getLong()).isEqualTo(2);
  }

  @Test
  void insideCompileACapacityFixesTheShape() {
    Compiled evens =
        compileAll(x -> {
          Counted kept = x.getFirst().get(x.getFirst().rem(2).eq(0), 3);
          return List.of(
              kept.values(),
              kept.count(),
              x.getFirst().unique(5).count(),
              x.getFirst().repeat(array(1, 0, 0, 0, 2), 0, 4).values(),
              bincount(x.getFirst(), 9));
        });
    assertThat(evens.applyAll(array(4, 5, 5, 7, 8)))
        .containsExactly(
            array(4, 8, 0), full(2), full(4), array(4, 8, 8, 0), array(0L, 0, 0, 0, 1, 2, 0, 1, 1));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> evens.applyAll(array(2, 2, 2, 2, 1)))
        .withMessage("get: 4 elements do not fit the capacity 3");
    assertThatThrownBy(() -> compile(x -> x.unique()).apply(M))
        .hasMessageContaining("a form with a capacity");
  }

  @Test
  void counting() {
    assertThat(bincount(array(1, 3, 1))).isEqualTo(array(0L, 2, 0, 1));
    assertThat(bincount(array(1, 3, 1), array(0.5, 2, 0.25), 5)).isEqualTo(array(0, 0.75, 0, 2, 0));
    assertThat(bincount(zeros(DType.I32, 0)).size()).isZero();
    for (long size : new long[] {5, 70_001, 3_000_003}) {
      NdArray bytes = rng(size).integers(0, 200, size).astype(DType.U8).eval();
      assertThat(bincount(bytes)).isEqualTo(bincount(bytes.astype(DType.I32)));
      assertThat(
              Settings.withEngine(
                  new CpuEngine(Vectorising.NEVER, false), () -> bincount(bytes, 300).eval()))
          .isEqualTo(bincount(bytes, 300));
    }
    Histogram same = histogram(array(2, 2), Bins.of(2));
    assertThat(List.of(same.counts(), same.edges()))
        .containsExactly(array(0L, 2L), array(1.5, 2, 2.5));
  }

  @Test
  void quantilesAndInterpolation() {
    assertThat(M.median().getDouble()).isEqualTo(3.5);
    assertThat(M.median(Axes.of(1).keepdims())).isEqualTo(array(2.0, 5).reshape(2, 1));
    assertThat(M.quantile(new double[] {0, 0.25, 1}, Axes.of(0)))
        .isEqualTo(array(new double[][] {{1, 2, 3}, {1.75, 2.75, 3.75}, {4, 5, 6}}));
    assertThat(array(-1e308, 1e308).median().getDouble()).isZero();
    assertThat(rng(1).permutation(1_000_001).quantile(0.9).getDouble()).isEqualTo(900_000);
    assertThat(interp(array(-1, 0, 0.5, 2, 3, 9, Double.NaN), array(0, 1, 3), array(10, 20, 0)))
        .isEqualTo(array(10, 10, 15, 10, 0, 0, Double.NaN));
  }

  /** Keys that crowd, repeat or reach their type's limits, in rows long enough for buckets. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void awkwardKeysSort(int kind) {
    NdArray u = rng(kind).random(400_000);
    NdArray keys =
        switch (kind) {
          case 0 -> exp(u.times(43));
          case 1 -> floor(reciprocal(u));
          case 2 -> where(u.lt(0.3), -1e300, where(u.gt(0.7), 1e300, u.times(100)));
          case 3 -> zeros(400_000);
          case 4 -> where(u.lt(0.001), 9e18, u.times(1e5));
          default -> tan(u.times(Math.PI)).times(1e6);
        };
    for (DType type : List.of(DType.I32, DType.I64, DType.F64)) {
      NdArray x = keys.astype(type).eval();
      double[] reals = x.toDoubleArray();
      long[] order =
          LongStream.range(0, reals.length)
              .boxed()
              .sorted(Comparator.comparingDouble(i -> reals[i.intValue()]))
              .mapToLong(i -> i)
              .toArray();
      assertThat(x.argsort()).isEqualTo(array(order));
      assertThat(x.sort()).isEqualTo(x.take(array(order)));
      assertThat(x.argTopK(1000, 0))
          .isEqualTo(x.astype(DType.F64).unaryMinus().argsort().get(":1000"));
      assertThat(x.quantile(0.25).getDouble())
          .isBetween(x.sort().getDouble(99_999), x.sort().getDouble(100_000));
      assertThat(x.topK(1000, 0)).isEqualTo(x.sort().get(":-1001:-1"));
    }
  }

  @Test
  void theNetworkSortsRowsOfEveryLength() {
    for (int length = 1; length <= 260; length++) {
      NdArray x = rng(length).integers(-99, 99, 250, length).astype(DType.I32).eval();
      int[][] rows = x.toNested(int[][].class);
      Stream.of(rows).forEach(Arrays::sort);
      assertThat(x.sort())
          .isEqualTo(array((Object) rows))
          .isEqualTo(x.takeAlongAxis(x.argsort(), 1));
    }
  }

  @Test
  void shuffling() {
    NdArray order = rng(5).permutation(10_000);
    assertThat(order.sort()).isEqualTo(arange(10_000));
    assertThat(order.take(order.inversePermutation())).isEqualTo(arange(10_000));
    assertThat(rng(5).shuffle(arange(10_000), 0)).isEqualTo(order);
    assertThat(order.diff().gt(0).mean().getDouble()).isBetween(0.48, 0.52);
  }

  @Test
  void errorsNameTheCause() {
    Map<String, Supplier<NdArray>> cases =
        Map.of(
            "take: needs integers, not f64", () -> M.take(array(0.5)),
            "a mask of shape [3] does not match shape [2, 3]",
                () -> M.get(array(true, true, false)),
            "offsets must rise from 0 to 3, but reach 1 in the segment at element 1",
                () -> M.reduceSegments(Combiner.SUM, Segments.ofOffsets(array(0, 2, 1, 3)), 1),
            "offsets must rise from 0 to 3, but reach 2",
                () -> M.reduceSegments(Combiner.SUM, Segments.ofOffsets(array(0, 2)), 1),
            "an index repeats, so that 1 is missing", () -> array(0, 0, 2).inversePermutation(),
            "repeat: -1 is no count", () -> M.repeat(array(1, -1), 0),
            "bincount: -2 is negative", () -> bincount(array(1, -2)),
            "range is not finite", () -> histogram(array(1, Double.NaN), Bins.of(3)).counts(),
            "interp: the points must rise", () -> interp(M, array(1, 0), array(1, 2)),
            "scatter: a value does not fit in i32",
                () -> M.scatter(array(0), array(0.5), Combiner.SUM));
    cases.forEach((message, array) ->
        assertThatThrownBy(() -> array.get().eval()).hasMessageContaining(message));
  }
}

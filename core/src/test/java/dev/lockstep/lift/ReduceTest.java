package dev.lockstep.lift;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.eval;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.Axes;
import dev.lockstep.Combiner;
import dev.lockstep.DType;
import dev.lockstep.Lambda;
import dev.lockstep.NdArray;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("vector")
class ReduceTest {
  private static final long SAME = 1L << 32;
  private static final Combiner COMPOSE = Combiner.ofLongs(SAME, ReduceTest::compose);

  /** Composes two maps x -> mx + c, each packed into a long. It does not commute. */
  private static long compose(long f, long g) {
    int m = (int) (g >> 32);
    int slope = m * (int) (f >> 32);
    return (long) slope << 32 | ((m * (int) f + (int) g) & 0xFFFFFFFFL);
  }

  private static NdArray maps(long... shape) {
    return rng(5).integers(Long.MIN_VALUE, Long.MAX_VALUE, shape).or(SAME).eval();
  }

  private static long inOrder(NdArray x) {
    return Arrays.stream(x.toLongArray()).reduce(SAME, ReduceTest::compose);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 16, 17, 64, 65, 2048, 2079, 300_007})
  void operandsKeepTheirOrder(int length) {
    NdArray x = maps(length);
    List<Integer> opaque = List.of(0);
    for (Engine engine : AsJava.ENGINES) {
      assertThat(Settings.withEngine(engine, () -> x.reduce(COMPOSE).getLong()))
          .isEqualTo(inOrder(x));
      assertThat(
              Settings.withEngine(
                  engine,
                  () ->
                      x.reduce(Combiner.ofLongs(SAME, (f, g) -> compose(f, g) + opaque.get(0)))
                          .getLong()))
          .isEqualTo(inOrder(x));
    }
  }

  @Test
  void overAnyAxes() {
    NdArray x = maps(70, 3, 131);
    for (int[] axes : new int[][] {{0}, {1}, {2}, {0, 2}, {1, 2}, {0, 1}}) {
      int[] order =
          IntStream.concat(
                  IntStream.range(0, 3).filter(axis -> Arrays.binarySearch(axes, axis) < 0),
                  Arrays.stream(axes))
              .toArray();
      NdArray result = x.reduce(COMPOSE, axes);
      NdArray rows = x.transpose(order).reshape(result.size(), -1).eval();
      assertThat(result.toLongArray())
          .isEqualTo(
              LongStream.range(0, result.size()).map(row -> inOrder(rows.get(row))).toArray());
    }
    assertThat(x.reduce(COMPOSE, Axes.of(1).keepdims()).shape()).containsExactly(70, 1, 131);
  }

  @Test
  void anOperatorMayCaptureLoopAndLookUp() {
    NdArray x = rng(1).integers(1, 1000, 100_000).astype(DType.I32).eval();
    int[] values = x.toIntArray();
    int cap = 40_000_000;
    int modulus = 1009;
    int[] rank = IntStream.range(0, 1000).map(i -> i == 0 ? -1 : i * 37 % 11).toArray();
    List<Lambda.Int2> operators =
        List.of(
            (a, b) -> Math.min(a + b, cap),
            (a, b) -> (a + b) % modulus,
            (a, b) -> rank[b] > rank[a] ? b : a,
            (a, b) -> {
              while (b != 0) {
                int rest = a % b;
                a = b;
                b = rest;
              }
              return a;
            });
    for (Lambda.Int2 operator : operators) {
      NdArray result = x.reduce(Combiner.ofInts(0, operator));
      assertThat(result.explain()).doesNotContain(AsJava.NOT_LIFTED);
      eval(result, x.sum(), x.max());
      assertThat(result.getLong()).isEqualTo(Arrays.stream(values).reduce(0, operator::apply));
    }
  }

  @Test
  void aPlainSumIsTheBuiltInOne() {
    NdArray x = rng(1).random(300, 500).eval();
    assertThat(x.reduce(0, Double::sum)).isEqualTo(x.sum());
    assertThat(x.reduce(0, (a, b) -> b + a, 0)).isEqualTo(x.sum(0));
    assertThat(
            ones(DType.F32, 20_000_000)
                .reduce(Combiner.ofFloats(0, (a, b) -> b == 0 ? a : a + b))
                .getDouble())
        .isEqualTo(2e7);
  }

  @Test
  void aStartingValueIsNoIdentity() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> arange(100).reduce(10, Double::sum))
        .withMessageContaining("10.0 is not the operator's identity");
  }

  @Test
  void anOperatorsExceptionArrivesAsItself() {
    assertThatThrownBy(
            () -> full(DType.I32, 1 << 20, 5000).reduce(Combiner.ofInts(0, Math::addExact)).eval())
        .isExactlyInstanceOf(ArithmeticException.class)
        .hasMessage("integer overflow");
  }
}

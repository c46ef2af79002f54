package dev.lockstep;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.square;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.zeros;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that other array libraries get wrong. */
class TrapsTest {
  private static final double INF = POSITIVE_INFINITY;

  /** Runs a window on the case alone, and repeated so that it meets every lane, strip and tile. */
  private static void assertWindow(
      UnaryOperator<NdArray> window, double[] input, double... expected) {
    assertThat(window.apply(array(input))).isEqualTo(array(expected));
    int copies = 40_001;
    NdArray row = window.apply(array(input).tile(copies).eval());
    NdArray cases =
        row.pad(new long[] {0}, new long[] {input.length - expected.length}, Border.ZERO)
            .reshape(copies, -1);
    assertThat(
            cases
                .get(":, :" + expected.length)
                .equals(array(expected).broadcastTo(copies, expected.length)))
        .isTrue();
  }

  @Test
  void aBadValueAffectsOnlyTheWindowsThatHoldIt() {
    UnaryOperator<NdArray> pairs = x -> x.window(2).sum();
    assertWindow(pairs, new double[] {1, NaN, 2, 3, 4}, NaN, NaN, 5, 7);
    assertWindow(
        pairs, new double[] {INF, NEGATIVE_INFINITY, 1, 2, 3}, NaN, NEGATIVE_INFINITY, 3, 5);
    assertWindow(pairs, new double[] {1e308, 1e308, 1, 2}, INF, 1e308, 3);
    assertWindow(pairs, new double[] {1e17, 1, 2, 3, 4}, 1e17, 3, 5, 7);
    assertWindow(pairs, new double[] {0.1, 0.2, 0, 0}, 0.30000000000000004, 0.2, 0);
    assertWindow(x -> x.window(3).max(), new double[] {4, NaN, 1, 2, 3}, NaN, NaN, 3);
  }

  @Test
  void aWindowMayBeLargerThanItsArrayOnlyWithABorder() {
    Window nine = array(1, 2, 4).window(9);
    assertThat(nine.border(Border.REFLECT).sum().toLongArray()).containsExactly(24, 21, 18);
    assertThat(nine.border(Border.MIRROR).sum().toLongArray()).containsExactly(19, 20, 22);
    assertThat(nine.border(Border.NEAREST).sum().toLongArray()).containsExactly(19, 22, 25);
    assertThat(nine.border(Border.WRAP).sum().toLongArray()).containsExactly(21, 21, 21);
    assertThat(nine.border(Border.ZERO).sum().toLongArray()).containsExactly(7, 7, 7);
    assertThatThrownBy(nine::sum).hasMessageContaining("size [9] does not fit in shape [3]");
  }

  @Test
  void anEvenWindowReachesFurtherBack() {
    assertThat(array(1, 2, 4, 8).window(2).border(Border.ZERO).sum().toLongArray())
        .containsExactly(1, 3, 6, 12);
  }

  @Test
  void aConstantBorderCountsOnceForEachElementOutside() {
    NdArray sums = zeros(DType.I32, 3, 3).window(3, 3).border(Border.constant(10)).sum();
    assertThat(sums.toLongArray()).containsExactly(50, 30, 50, 30, 0, 30, 50, 30, 50);
  }

  @Test
  void bytesWrapWhereNumPysDoAndNowhereElse() {
    NdArray x = array(250, 20, 10).astype(DType.U8);
    assertThat(x.window(2).sum().toLongArray()).containsExactly(270, 30);
    assertThat(x.sum()).isEqualTo(full(280));
    assertThat(x.max().getLong()).isEqualTo(250);
    assertThat(x.plus(x).floorDiv(2).toLongArray()).containsExactly(122, 20, 10);
    NdArray many = x.tile(20_000).eval();
    assertThat(many.plus(many).floorDiv(2).get("-3:").toLongArray()).containsExactly(122, 20, 10);
  }

  @Test
  void varianceDoesNotCancel() {
    assertThat(array(1.0, 2, 3).plus(1e9).var(Axes.all(), 1).getDouble()).isEqualTo(1);
    NdArray many = array(1.0, 2, 3).plus(1e9).tile(100_000).eval();
    assertThat(many.var().getDouble()).isCloseTo(2.0 / 3, within(1e-14));
    assertThat(many.reshape(-1, 2).var(0).toDoubleArray())
        .containsExactly(new double[] {2.0 / 3, 2.0 / 3}, within(1e-14));
    assertThat(full(0.1, 100_000).var().getDouble()).isZero();
  }

  @Test
  void varianceSurvivesAnOutlierInFirstPlace() {
    NdArray x = rng(1).standardNormal(1_000_000).with("0", 1e4).eval();
    double twoPasses = square(x.minus(x.mean())).mean().getDouble();
    assertThat(x.var().getDouble()).isCloseTo(twoPasses, withinPercentage(1e-11));
    for (long[] shape : new long[][] {{100_000}, {100_000, 3}, {60, 40}, {10, 40}}) {
      NdArray impulse = full(DType.F32, 0.1, shape).with("0", 1000).eval();
      double exact = 999.9 * 999.9 * (shape[0] - 1) / shape[0] / shape[0];
      assertThat(stack(impulse.var(0), impulse.nanvar(0)).minus(exact).div(exact).toDoubleArray())
          .containsOnly(new double[] {0}, within(1e-5));
    }
  }

  @Test
  void varianceOverflowsOnlyWhereItsAnswerDoes() {
    assertThat(array(2e19f, 0f).var().getDouble()).isCloseTo(1e38, withinPercentage(1e-4));
    assertThat(zeros(DType.F32, 100).with("0", 1e19).var().getDouble())
        .isCloseTo(9.9e35, withinPercentage(1e-3));
    assertThat(array(1e308, 0, 0).var().getDouble()).isEqualTo(INF);
  }

  @Test
  void varianceOverflowsToInfinityAndIsNaNForAnInfiniteElement() {
    for (int copies : new int[] {1, 5000}) {
      assertThat(array(1e200, -1e200, 0).tile(copies).var().getDouble()).isEqualTo(INF);
      assertThat(array(1, INF, 0).tile(copies).var().getDouble()).isNaN();
      assertThat(full(1e200, 3L * copies).var().getDouble()).isZero();
    }
  }

  @Test
  void singlePrecisionSumsDoNotStall() {
    NdArray ones = ones(DType.F32, 20_000_000, 2);
    assertThat(ones.sum(0).toFloatArray()).containsExactly(2e7f, 2e7f);
    assertThat(ones.transpose().sum(1).toFloatArray()).containsExactly(2e7f, 2e7f);
    assertThat(ones.sum().getDouble()).isEqualTo(4e7);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 50_000})
  void nanWinsUnlessSkipped(int copies) {
    NdArray x = array(2, NaN, 9, NaN).tile(copies);
    assertThat(x.max().getDouble()).isNaN();
    assertThat(x.min().getDouble()).isNaN();
    assertThat(stack(x.argmax(), x.argmin(), x.nanargmax(), x.nanargmin()).toLongArray())
        .containsExactly(1, 1, 2, 0);
    assertThat(stack(x.nanmin(), x.nanmax(), x.nanmean(), x.nanvar(), x.nanstd()).toDoubleArray())
        .containsExactly(new double[] {2, 9, 5.5, 12.25, 3.5}, within(1e-12));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50, 50_000})
  void negativeZeroIsBelowZero(int copies) {
    for (NdArray pair : List.of(array(0.0, -0.0), array(-0.0, 0.0))) {
      NdArray x = pair.tile(copies);
      assertThat(stack(x.max(), x.min())).isEqualTo(array(0.0, -0.0));
      assertThat(x.argmax().getLong()).isZero();
    }
    assertThat(full(-0.0, copies).max()).isEqualTo(full(-0.0));
  }

  @Test
  void emptyArrays() {
    NdArray x = zeros(0, 2);
    assertThat(x.sum(0).toDoubleArray()).containsExactly(0, 0);
    assertThat(x.max(1).shape()).containsExactly(0);
    assertThatThrownBy(() -> x.max(0)).hasMessageContaining("max: axes [0] of shape [0, 2]");
    assertThat(stack(x.prod(), x.mean(), x.var(), x.any(), x.all()))
        .isEqualTo(array(1, NaN, NaN, 0, 1));
    assertThat(x.plus(1).transpose().window(3, 3).border(Border.WRAP).mean().shape())
        .containsExactly(2, 0);
  }

  @Test
  void fusionDoesNotReachAcrossAReduction() {
    NdArray x = array(1.0, 4, 2);
    assertThat(x.div(x.max()).toDoubleArray()).containsExactly(0.25, 1, 0.5);
  }

  @Test
  void anUpdateReadsTheOldValues() {
    int[] buffer = {1, 2, 3, 4};
    compile(a -> a.with("1:", a.get("1:").plus(a.get(":-1")))).into(buffer, buffer);
    assertThat(buffer).containsExactly(1, 3, 5, 7);
  }

  @Test
  void arithmeticIsExactlyWhatWasWritten() {
    assertThat(array(NaN, INF).times(array(false))).isEqualTo(array(NaN, NaN));
    assertThat(ones(1000).plus(1e17).minus(1e17).any().getBoolean()).isFalse();
    assertThat(isnan(full(NaN, 1000)).all().getBoolean()).isTrue();
    NdArray a = full(1 + 0x1p-30, 1000).eval();
    NdArray b = full(1 + 0x1p-30, 1000).eval();
    assertThat(a.times(a).minus(b.times(b)).any().getBoolean()).isFalse();
  }

  @Test
  void shapesAndPositionsPassThirtyTwoBits() {
    assertThat(zeros(65536, 65537).size()).isEqualTo(4_295_032_832L);
    assertThat(arange(65536L * 65537).reshape(65536, 65537).getLong(-1, -1))
        .isEqualTo(4_295_032_831L);
    assertThat(arange((1L << 31) + 6).eq((1L << 31) + 5).argmax().getLong())
        .isEqualTo(2_147_483_653L);
    assertThatThrownBy(zeros(DType.U8, 65536, 65537).flatten().sort()::eval)
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("too large for a Java array");
    assertThatThrownBy(zeros(1L << 50)::eval).hasMessageContaining("GB are needed");
    assertThat(arange((1L << 31) + 6).astype(DType.U8).eval().getLong(-1)).isEqualTo(5);
  }
}

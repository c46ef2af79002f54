package dev.lockstep.cpu;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.rng;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Vector loads that pick their elements, held to elements that plain Java has picked. */
@Tag("vector")
class StridesTest {
  private static final Engine VECTORS = new CpuEngine(Vectorising.AT_ONCE);

  private static NdArray numbers(DType type, int count) {
    NdArray whole = rng(count).integers(-100, 100, count);
    return (type == DType.BOOL ? whole.lt(0) : whole.astype(type)).eval();
  }

  private static double[] doubles(NdArray x) {
    return x.astype(DType.F64).toDoubleArray();
  }

  private static NdArray withVectors(NdArray x) {
    return Settings.withEngine(VECTORS, x::eval);
  }

  @ParameterizedTest
  @EnumSource
  void smallStepsReachBothEndsOfTheArray(DType type) {
    for (int step : new int[] {-1, 2, 3, 4}) {
      int count = 192;
      NdArray x = numbers(type, (count - 1) * Math.abs(step) + 1);
      double[] all = doubles(x);
      double[] expected =
          IntStream.range(0, count)
              .mapToDouble(i -> all[step < 0 ? count - 1 - i : i * step])
              .toArray();
      assertThat(doubles(withVectors(x.get("::" + step)))).containsExactly(expected);
      assertThat(doubles(withVectors(x.get("::" + step).astype(DType.F64))))
          .containsExactly(expected);
      assertThat(withVectors(x.get("::" + step).sum()).getDouble())
          .isEqualTo(IntStream.range(0, count).mapToDouble(i -> expected[i]).sum());
    }
  }

  @ParameterizedTest
  @EnumSource
  void planesInterleaveInEitherOrder(DType type) {
    for (int planes = 2; planes <= 4; planes++) {
      int length = 301;
      NdArray x = numbers(type, planes * length).reshape(planes, length);
      double[] all = doubles(x);
      double[] woven = doubles(withVectors(x.transpose()));
      double[] backwards = doubles(withVectors(x.flip(0).transpose()));
      for (int i = 0; i < all.length; i++) {
        assertThat(woven[i]).isEqualTo(all[i % planes * length + i / planes]);
        assertThat(backwards[i]).isEqualTo(all[(planes - 1 - i % planes) * length + i / planes]);
      }
    }
  }

  @Test
  void aShortVectorOfResultsLeavesItsNeighboursAlone() {
    NdArray x = rng(1).random(3, 101).eval();
    double[] all = doubles(x);
    boolean[] padded = withVectors(x.gt(0.5).pad(1, Border.ZERO)).toBooleanArray();
    for (int i = 0; i < padded.length; i++) {
      int row = i / 103 - 1;
      int column = i % 103 - 1;
      boolean inside = row >= 0 && row < 3 && column >= 0 && column < 101;
      assertThat(padded[i]).isEqualTo(inside && all[row * 101 + column] > 0.5);
    }
  }

  @Test
  void reductionsOfATransposeHaveTheBitsOfItsCopy() {
    List<UnaryOperator<NdArray>> reductions =
        List.of(x -> x.sum(0), x -> x.var(0), x -> x.max(0), x -> x.argmin(0), x -> x.argmax(1));
    for (int inner : new int[] {3, 16, 70}) {
      NdArray x = rng(inner).random(inner, 20_011).astype(DType.F32).eval();
      NdArray copy = x.transpose().eval();
      for (UnaryOperator<NdArray> reduction : reductions) {
        assertThat(withVectors(reduction.apply(x.transpose()))).isEqualTo(reduction.apply(copy));
      }
    }
  }

  @Test
  void positionsDownShortRowsAreRightInEveryStrip() {
    NdArray peaks = Settings.withEngine(VECTORS, () -> arange(3).times(4_001).plus(7).eval());
    NdArray x = arange(9_000).expandDims(1).eq(peaks).eval();
    assertThat(withVectors(x.argmax(0)).toLongArray()).containsExactly(7, 4_008, 8_009);
  }
}

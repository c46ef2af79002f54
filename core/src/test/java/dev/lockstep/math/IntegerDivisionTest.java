package dev.lockstep.math;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.scalar;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Division by a constant becomes multiplication in narrow lanes, so every dividend is tried. */
class IntegerDivisionTest {
  @ParameterizedTest
  @EnumSource(names = {"I8", "U8", "I16", "U16", "I32", "I64"})
  void byAConstant(DType type) {
    NdArray near = arange(-40_000, 40_000);
    NdArray x =
        concatenate(
                near,
                near.plus(1L << 31),
                near.plus(Long.MIN_VALUE),
                rng(1).integers(Long.MIN_VALUE, Long.MAX_VALUE, 10_000))
            .astype(type)
            .eval();
    long[] values = x.toLongArray();
    for (long divisor :
        new long[] {
          1,
          2,
          3,
          7,
          9,
          10,
          25,
          127,
          255,
          1000,
          32767,
          65535,
          1_000_003,
          Integer.MAX_VALUE,
          Long.MAX_VALUE
        }) {
      if (scalar(divisor).astype(type).getLong() == divisor) {
        assertThat(x.floorDiv(divisor).toLongArray())
            .as("/ %d", divisor)
            .isEqualTo(Arrays.stream(values).map(v -> Math.floorDiv(v, divisor)).toArray());
        assertThat(x.rem(divisor).toLongArray())
            .as("%% %d", divisor)
            .isEqualTo(Arrays.stream(values).map(v -> Math.floorMod(v, divisor)).toArray());
        // Widened first, the dividend keeps its narrow range.
        assertThat(x.astype(DType.I64).floorDiv(divisor).toLongArray())
            .isEqualTo(Arrays.stream(values).map(v -> Math.floorDiv(v, divisor)).toArray());
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"BOOL", "I8", "U8", "I16", "U16"})
  void aRoundedMeanIsTheSameInIntegersAsInFloats(DType type) {
    NdArray x = rng(2).integers(0, type == DType.BOOL ? 2 : 65536, 200, 200).astype(type).eval();
    for (long[] size : new long[][] {{3, 3}, {2, 2}, {1, 6}, {5, 5}, {4, 3}, {1, 1}}) {
      NdArray fused = round(x.window(size).mean()).astype(DType.I32);
      assertThat(fused.toIntArray()).isEqualTo(round(x.window(size).mean().eval()).toIntArray());
    }
  }
}

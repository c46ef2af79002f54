package dev.lockstep;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RandomArraysTest {
  @Test
  void uniformValuesAreTheJdksSplitMixStream() {
    SplittableRandom reference = new SplittableRandom(42);
    RandomArrays ours = rng(42);
    for (int size : new int[] {7, 100_001}) {
      assertThat(ours.random(size).toDoubleArray())
          .isEqualTo(
              Stream.generate(reference::nextDouble).limit(size).mapToDouble(v -> v).toArray());
    }
  }

  @Test
  void integersScaleOneHundredAndTwentyEightBits() {
    long[] bits = new SplittableRandom(3).longs(2000).toArray();
    for (long[] range :
        new long[][] {{-3, 4}, {0, 1L << 40}, {Long.MIN_VALUE + 5, Long.MAX_VALUE}}) {
      long[] got = rng(3).integers(range[0], range[1], 1000).toLongArray();
      BigInteger count = BigInteger.valueOf(range[1]).subtract(BigInteger.valueOf(range[0]));
      for (int i = 0; i < got.length; i++) {
        BigInteger fraction =
            new BigInteger(
                1, ByteBuffer.allocate(16).putLong(bits[i]).putLong(bits[1000 + i]).array());
        assertThat(got[i])
            .isEqualTo(range[0] + fraction.multiply(count).shiftRight(128).longValue());
      }
    }
  }

  @Test
  void normalValuesHaveTheRightMomentsAndTails() {
    NdArray x = rng(5).standardNormal(1_000_000).eval();
    assertThat(stack(x.mean(), x.std(), x.pow(4).mean().div(3)).toDoubleArray())
        .containsExactly(new double[] {0, 1, 1}, within(0.01));
    assertThat(abs(x).gt(3).mean().getDouble()).isCloseTo(0.0027, within(0.0002));
  }

  @Test
  void parametersComeBeforeTheShapeAsInNumPy() {
    assertThat(rng(1).uniform(5, 7, 100)).isEqualTo(rng(1).random(100).times(2).plus(5));
    assertThat(rng(1).normal(0, 3, 100)).isEqualTo(rng(1).standardNormal(100).times(3));
  }

  @Test
  void singlePrecisionStaysBelowOne() {
    NdArray x = rng(5).random(DType.F32, 50_000_000);
    assertThat(x.max().getDouble()).isLessThan(1).isGreaterThan(0.999999);
  }
}

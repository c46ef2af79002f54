package dev.lockstep.io;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.linspace;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.zeros;
import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.MIN_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import org.junit.jupiter.api.Test;

class ColourMapsTest {
  private static NdArray at(double... positions) {
    return ColourMaps.heat(array(positions), 0, 1);
  }

  /** The largest difference in any channel. */
  private static NdArray distance(NdArray a, NdArray b) {
    return abs(a.astype(DType.I32).minus(b)).max(-1);
  }

  @Test
  void onlyTheBackgroundIsDark() {
    NdArray colours = ColourMaps.labels(arange(100_000));
    assertThat(colours.get(0)).isEqualTo(zeros(DType.U8, 3));
    assertThat(colours.get("1:").max(1).min().getLong()).isGreaterThanOrEqualTo(170);
    assertThat(ColourMaps.labels(array(1L << 32, -1)).max(1).min().getLong())
        .isGreaterThanOrEqualTo(170);
  }

  @Test
  void consecutiveLabelsDifferClearlyHoweverLarge() {
    for (long first : new long[] {1, Integer.MAX_VALUE - 500L, Long.MAX_VALUE - 100_000}) {
      NdArray colours = ColourMaps.labels(arange(100_000).plus(first));
      assertThat(distance(colours.get("1:"), colours.get(":-1")).min().getLong())
          .isGreaterThan(100);
    }
    NdArray many = ColourMaps.labels(arange(1000));
    assertThat(many.times(array(65536, 256, 1)).sum(1).unique().size()).isEqualTo(1000);
  }

  @Test
  void aLabelsColourDoesNotDependOnItsType() {
    NdArray labels = array(0, 1);
    for (DType type : new DType[] {DType.BOOL, DType.U8, DType.I16, DType.I64}) {
      assertThat(ColourMaps.labels(labels.astype(type))).isEqualTo(ColourMaps.labels(labels));
    }
  }

  @Test
  void heatGrowsLighterAndNeverLooksLikeNaN() {
    NdArray ramp = ColourMaps.heat(linspace(0, 1, 65));
    assertThat(Pictures.brightness(ramp.expandDims(0)).diff().min().getDouble()).isPositive();
    assertThat(at(0, 0.125, 1, NaN).toNested(int[][].class))
        .isDeepEqualTo(new int[][] {{8, 8, 40}, {48, 20, 88}, {255, 252, 216}, {0, 255, 255}});
    assertThat(distance(ramp, at(NaN)).min().getLong()).isGreaterThan(150);
  }

  @Test
  void aGivenRangeClips() {
    assertThat(ColourMaps.heat(array(NEGATIVE_INFINITY, 5, 15, 1e300), 10, 30))
        .isEqualTo(at(0, 0, 0.25, 1));
  }

  @Test
  void otherwiseTheRangeIsThatOfTheFiniteValues() {
    assertThat(ColourMaps.heat(array(NaN, 30, POSITIVE_INFINITY, 10, 15, NEGATIVE_INFINITY)))
        .isEqualTo(at(NaN, 1, 1, 0, 0.25, 0));
    NdArray thirds = at(0, 0.5, 1);
    assertThat(ColourMaps.heat(array(-MAX_VALUE, 0, MAX_VALUE))).isEqualTo(thirds);
    assertThat(ColourMaps.heat(array(0, MIN_VALUE, 2 * MIN_VALUE))).isEqualTo(thirds);
    assertThat(ColourMaps.heat(array(-100, 0, 100).astype(DType.I8))).isEqualTo(thirds);
    assertThat(ColourMaps.heat(array(false, true))).isEqualTo(at(0, 1));
  }

  @Test
  void dataWithoutARangeStillHasColours() {
    assertThat(ColourMaps.heat(array(7, 7, POSITIVE_INFINITY))).isEqualTo(at(0.5, 0.5, 1));
    assertThat(ColourMaps.heat(array(NaN, NEGATIVE_INFINITY))).isEqualTo(at(NaN, 0));
    assertThat(ColourMaps.heat(full(7))).isEqualTo(at(0.5).get(0));
    assertThat(ColourMaps.heat(zeros(0, 4))).isEqualTo(zeros(DType.U8, 0, 4, 3));
    assertThat(ColourMaps.labels(zeros(DType.I32, 4, 0))).isEqualTo(zeros(DType.U8, 4, 0, 3));
  }

  @Test
  void theMapsAreLazyAndFused() {
    NdArray x = arange(1 << 20).reshape(1024, 1024);
    assertThat(ColourMaps.labels(x).explain()).contains(" in 1 stage");
    assertThat(ColourMaps.heat(x, 0, 9).explain()).contains(" in 1 stage");
    // This would throw if it were computed.
    assertThat(ColourMaps.heat(x.floorDiv(where(x.eq(5), 0, 1))).shape())
        .containsExactly(1024, 1024, 3);
  }

  @Test
  void badArgumentsAreNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ColourMaps.labels(zeros(2)))
        .withMessageContaining("integers or bools, not f64");
    for (double high : new double[] {1, 0, NaN, POSITIVE_INFINITY}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ColourMaps.heat(zeros(2), 1, high))
          .withMessageContaining("finite and rising, not 1.0 to " + high);
    }
  }
}

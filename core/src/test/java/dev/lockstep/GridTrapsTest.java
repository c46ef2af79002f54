package dev.lockstep;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Faults that users of other image libraries have met, each also inside a long array. */
class GridTrapsTest {
  private static final double NAN = Double.NaN;
  private static final double INF = Double.POSITIVE_INFINITY;

  /** Windows of two need no method, so the same values also lie spread out under a wide one. */
  @ParameterizedTest
  @EnumSource(value = Window.Method.class, names = "PREFIX", mode = EnumSource.Mode.EXCLUDE)
  void noMethodLetsAValueOutliveItsWindows(Window.Method method) {
    for (double bad : List.of(NAN, INF, 1e17, 0.1)) {
      for (int axis = 0; axis < 2; axis++) {
        NdArray x = zeros(400, 400).with("200, 200", bad);
        NdArray sums = x.window(axis == 0 ? 23 : 1, axis == 0 ? 1 : 23).method(method).sum().eval();
        assertThat(sums.ne(0).sum().getLong()).isEqualTo(23);
        assertThat(sums.get(sums.ne(0)).toDoubleArray()).containsOnly(bad);
      }
    }
  }

  @Test
  void aWindowsVarianceDoesNotCancel() {
    assertThat(array(1.0, 2, 3).plus(1e9).window(3).var(1).toDoubleArray()).containsExactly(1);
    double[] afterAnOutlier = array(1e12, 5, 5, 5, 6).window(3).var(1).toDoubleArray();
    assertThat(afterAnOutlier[1]).isZero();
    assertThat(afterAnOutlier[2]).isCloseTo(1 / 3.0, within(1e-15));
    assertThat(array(INF, 1, 2).window(2).var().toDoubleArray()).containsExactly(NAN, 0.25);
    assertThat(array(1, INF, 2).window(2).var().toDoubleArray()).containsExactly(NAN, NAN);
    assertThat(array(INF, 1).window(1).var().toDoubleArray()).containsExactly(NAN, 0);
  }

  @Test
  void wideExtremesOrderTheZerosAndKeepNaN() {
    NdArray x = array(0.0, -0.0, 0, 0, 0, 0, 0, NAN);
    assertThat(x.window(5).min().toDoubleArray()).containsExactly(-0.0, -0.0, 0, NAN);
    assertThat(x.unaryMinus().window(5).max().toDoubleArray()).containsExactly(0, 0, -0.0, NAN);
  }

  @Test
  void evenWeightsSitAsInSciPy() {
    NdArray x = array(1, 2, 4, 8);
    assertThat(Images.correlate(x, array(1, 1), Border.ZERO).toLongArray())
        .containsExactly(1, 3, 6, 12);
    assertThat(Images.convolve(x, array(1, 1), Border.ZERO).toLongArray())
        .containsExactly(3, 6, 12, 8);
  }

  @Test
  void aConstantBorderIsOfTheArraysTypeAndPadsOneAxisAtATime() {
    assertThat(
            array(1, 0, 2, 3)
                .astype(DType.U8)
                .window(3)
                .border(Border.constant(255))
                .all()
                .toBooleanArray())
        .containsExactly(false, false, false, true);
    assertThatThrownBy(() -> array(1L, 2L).window(3).border(Border.constant(NAN)).nanmean())
        .hasMessageContaining("does not fit");
    assertThat(Images.gaussian(ones(4, 4, 4), 200, Border.constant(1)).toDoubleArray())
        .containsOnly(new double[] {1}, within(1e-12));
    assertThat(
            ones(4, 4, 4)
                .window(2001, 2001, 2001)
                .border(Border.constant(1))
                .mean()
                .toDoubleArray())
        .containsOnly(1);
    assertThat(Images.sobel(ones(0, 5), 0, Border.constant(1)).shape()).containsExactly(0, 5);
  }

  @Test
  void separableWeightsDoNotOverflowOnTheWay() {
    assertThat(Images.correlate(full(DType.F32, 1e38f, 5, 5), full(1 / 25.0, 5, 5)).getDouble(2, 2))
        .isCloseTo(1e38, withinPercentage(1e-3));
  }

  @Test
  void labelsFollowTheShapeThatAViewGives() {
    assertThat(
            Images.label(array(true, false, true, false).reshape(2, 2), Connectivity.FACES)
                .toIntArray())
        .containsExactly(1, 0, 1, 0);
    assertThat(Images.label(ones(DType.BOOL, 1, 1), Connectivity.FACES).toIntArray())
        .containsExactly(1);
  }

  @Test
  void anEvenOpeningMovesNothing() {
    NdArray x = array(0, 0, 5, 5, 0, 0);
    assertThat(Images.opening(x, 2).toIntArray()).isEqualTo(x.toIntArray());
    assertThat(Images.closing(x, 2).toIntArray()).isEqualTo(x.toIntArray());
  }

  @Test
  void unsignedStencilsWiden() {
    NdArray x = array(250, 20, 10).astype(DType.U8);
    assertThat(Images.correlate(x, array(-1, 0, 1)).getLong(1)).isEqualTo(-240);
    assertThat(Images.sobel(x, 0).getLong(1)).isEqualTo(-240);
    assertThat(Images.laplace(x).getLong(0)).isEqualTo(-230);
  }

  @ParameterizedTest
  @EnumSource(TemplateMatch.Method.class)
  void flatWindowsScoreZeroAndBrightnessChangesNothing(TemplateMatch.Method method) {
    for (double offset : List.of(0.0, 1e9)) {
      NdArray image = array(5.0, 5, 5, 6, 7).tile(3000).plus(offset);
      assertThat(
              Images.match(image, array(1.0, 2, 3))
                  .method(method)
                  .scores(Similarity.COEFFICIENT)
                  .get("7000:7003")
                  .toDoubleArray())
          .containsExactly(new double[] {0, Math.sqrt(0.75), 1}, within(1e-12));
      assertThat(
              Images.match(image, array(0.1, 0.1, 0.1))
                  .method(method)
                  .scores(Similarity.COEFFICIENT)
                  .any()
                  .getBoolean())
          .isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(TemplateMatch.Method.class)
  void aSquaredDifferenceDoesNotCancel(TemplateMatch.Method method) {
    NdArray image = array(5001f, 5002, 5003, 0).tile(3000);
    TemplateMatch match = Images.match(image, array(5001f, 5002, 5004)).method(method);
    assertThat(match.scores(Similarity.SQUARED_DIFFERENCE).get("::4").toFloatArray())
        .containsOnly(1);
  }

  @Test
  void aNaNSpoilsOnlyItsOwnScores() {
    NdArray image = rng(1).random(300, 300).with("100, 100", NAN);
    NdArray scores =
        Images.match(image, image.get("20:35, 40:50"))
            .method(TemplateMatch.Method.FFT)
            .scores(Similarity.CORRELATION);
    assertThat(isnan(scores).sum().getLong()).isEqualTo(15 * 10);
  }
}

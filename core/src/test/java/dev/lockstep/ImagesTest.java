package dev.lockstep;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.fft;
import static dev.lockstep.Lockstep.maximum;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ImagesTest {
  /** Steele's figure, in which each label is its region's least row-major index. */
  private static final int[][] LECTURE = {
    {0, 0, 2, 2, 2, 5, 5, 5},
    {8, 0, 0, 2, 2, 2, 2, 5},
    {8, 8, 0, 19, 2, 2, 2, 23},
    {8, 8, 19, 19, 19, 19, 23, 23},
    {8, 19, 19, 19, 19, 19, 23, 23},
    {8, 19, 19, 19, 19, 23, 23, 23},
    {8, 49, 49, 19, 19, 23, 23, 23},
    {49, 49, 49, 49, 60, 60, 60, 60}
  };

  /** Two regions share a colour, and none is background. */
  private static NdArray lecturesColours() {
    NdArray grid = array(LECTURE);
    return where(grid.eq(19), 5, grid).plus(1);
  }

  @Test
  void limsAlgorithmReproducesTheLecturesGrid() {
    assertThat(Borders.firstPixels(lecturesColours(), false).toNested(int[][].class))
        .isEqualTo(LECTURE);
    assertThat(
            Images.measure(Images.label(lecturesColours(), Connectivity.FACES))
                .area()
                .toLongArray())
        .containsExactly(5, 10, 4, 8, 16, 11, 6, 4);
  }

  @Test
  void boundariesLeaveTheLecturesInteriorPixels() {
    assertThat(
            Images.boundaries(lecturesColours(), Connectivity.FACES)
                .not()
                .flatnonzero()
                .toLongArray())
        .containsExactly(3, 7, 12, 16, 24, 27, 31, 34, 35, 36, 39, 43, 46, 47, 57, 58);
  }

  @Test
  void ringsWithinRingsAreOneRegionEach() {
    NdArray distance = maximum(abs(arange(21).minus(10)), abs(arange(21).minus(10)).expandDims(1));
    NdArray rings = distance.floorDiv(2).rem(2).plus(1);
    NdArray expected = distance.floorDiv(2).unaryMinus().plus(6);
    for (boolean tuned : List.of(true, false)) {
      assertThat(
              Settings.withEngine(
                  new CpuEngine(Vectorising.NEVER, tuned),
                  () -> Images.label(rings, Connectivity.FULL).toLongArray()))
          .isEqualTo(expected.toLongArray());
    }
  }

  @Test
  void measuresEachLabelEvenOneThatIsMissing() {
    Measurements found =
        Images.measure(array(new int[][] {{0, 1, 1, 0}, {3, 1, 0, 0}, {3, 0, 0, 3}}));
    assertThat(found.count()).isEqualTo(3);
    assertThat(found.area().toLongArray()).containsExactly(3, 0, 3);
    assertThat(found.centroid().toDoubleArray())
        .containsExactly(1 / 3.0, 4 / 3.0, Double.NaN, Double.NaN, 5 / 3.0, 1);
    assertThat(found.start().toLongArray()).containsExactly(0, 1, 0, 0, 1, 0);
    assertThat(found.stop().toLongArray()).containsExactly(2, 3, 0, 0, 3, 4);
    assertThat(Images.measure(zeros(DType.I32, 3, 3)).centroid().shape()).containsExactly(0, 2);
    assertThat(Images.measure(zeros(DType.I32, 0, 3)).count()).isZero();
  }

  /** The values are SciPy's. */
  @Test
  void namedFiltersHaveSciPysWeights() {
    NdArray x = array(new int[][] {{1, 5, 2}, {8, 3, 9}, {4, 7, 6}}).astype(DType.U8);
    assertThat(Images.sobel(x, 1).toLongArray()).containsExactly(7, 4, -3, -3, 5, 8, 4, 7, 3);
    assertThat(Images.laplace(x).toLongArray()).containsExactly(11, -9, 10, -16, 17, -16, 7, -8, 4);
    assertThat(Images.medianFilter(x, 3).toLongArray()).containsExactly(3, 3, 3, 4, 5, 6, 4, 6, 6);
    assertThat(Images.gaussian(array(0.0, 0, 0, 0, 1, 0, 0, 0, 0), 1).get("4:").toDoubleArray())
        .containsExactly(
            new double[] {0.39894347, 0.24197145, 0.05399113, 0.00443186, 0.00013383},
            within(1e-8));
    assertThat(Images.gaussian(x, 2).dtype()).isEqualTo(DType.F32);
  }

  @Test
  void coloursStayApartWhereTheAxesAreNamed() {
    NdArray image = rng(1).random(20, 30, 3);
    for (UnaryOperator<NdArray> filter :
        List.<UnaryOperator<NdArray>>of(
            x -> Images.gaussian(x, 1.5, 0, 1),
            x -> Images.sobel(x, 1, 0, 1),
            x -> Images.laplace(x, 0, 1),
            x -> Images.medianFilter(x, 3, 3),
            x -> Images.dilate(x, 3, 5))) {
      assertThat(filter.apply(image).get("..., 1").toDoubleArray())
          .isEqualTo(filter.apply(image.get("..., 1")).toDoubleArray());
    }
  }

  @Test
  void findsTheBestPlaceByEachSimilarity() {
    NdArray image = rng(2).normal(0, 1, 90, 120);
    TemplateMatch match = Images.match(image, image.get("31:43, 77:90"));
    for (Similarity similarity : Similarity.values()) {
      assertThat(match.best(similarity).toLongArray()).containsExactly(31, 77);
    }
    assertThat(
            Images.match(image, image.get("31:43, 77:90").unaryMinus())
                .best(Similarity.SQUARED_COEFFICIENT)
                .toLongArray())
        .containsExactly(31, 77);
  }

  @Test
  void complexArithmetic() {
    Complex z = new Complex(array(3, 1e300), array(4, 1e300));
    Complex w = new Complex(array(1.0, 1e300), array(-2, 1e300));
    assertThat(z.abs().getDouble(0)).isEqualTo(5);
    assertThat(z.times(w).re().getDouble(0)).isEqualTo(11);
    assertThat(z.div(w).re().toDoubleArray()).containsExactly(-1, 1);
    assertThat(z.div(w).im().toDoubleArray()).containsExactly(2, 0);
    assertThat(Complex.polar(z.abs(), z.angle()).conj().im().getDouble(0))
        .isCloseTo(-4, within(1e-15));
    assertThat(Complex.of(array(1f, 2f)).im().dtype()).isEqualTo(DType.F32);
    assertThat(fft(array(1, 2, 3, 4)).im().toDoubleArray()).containsExactly(0, 2, 0, -2);
  }

  @Test
  void badInputNamesTheCause() {
    NdArray x = zeros(5, 6);
    Map<String, Runnable> calls =
        Map.of(
            "offset [3] lies outside size [3, 1]", () -> x.window(3).offset(3),
            "PREFIX needs powers of two", () -> x.window(3).method(Window.Method.PREFIX).sum(),
            "a lambda takes at most 1024",
                () -> x.window(40, 40).border(Border.ZERO).map(n -> n.at(0)),
            "offset 2 is outside the window's -1 to 1",
                () -> x.window(3, 3).map(n -> n.at(2, 0)).eval(),
            "rank 9 is none among the 9", () -> x.window(3, 3).rank(9),
            "sigma -1.0", () -> Images.gaussian(x, -1),
            "holds nothing", () -> Images.erode(x, zeros(3, 3)),
            "regions are bools or integers, not f64", () -> Images.label(x, Connectivity.FULL),
            "[6, 2] must lie within shape [5, 6]", () -> Images.match(x, zeros(6, 2)),
            "has no elements", () -> fft(zeros(0)));
    calls.forEach((message, call) -> assertThatThrownBy(call::run).hasMessageContaining(message));
  }
}

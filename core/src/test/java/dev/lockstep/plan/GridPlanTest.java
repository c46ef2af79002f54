package dev.lockstep.plan;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.wrap;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Similarity;
import dev.lockstep.Window;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class GridPlanTest {
  private static final NdArray IMAGE = wrap(new float[2000 * 1500]).reshape(2000, 1500);

  private static String stages(NdArray x) {
    return x.explain().lines().findFirst().orElseThrow().replaceAll("\\d+ kernels? in |,.*", "");
  }

  @Test
  void wideWindowsAndChainsOfThemNeedNoSecondImage() {
    for (int width : List.of(5, 25, 301)) {
      assertThat(stages(IMAGE.window(width, width).border(Border.REFLECT).sum()))
          .isEqualTo("1 stage");
      assertThat(stages(Images.opening(IMAGE, Math.min(width, 51)))).isEqualTo("1 stage");
    }
    assertThat(stages(IMAGE.window(15, 15).border(Border.NEAREST).var())).isEqualTo("1 stage");
    assertThat(stages(Images.laplace(Images.gaussian(IMAGE, 2)))).isEqualTo("1 stage");
  }

  @Test
  void theCostModelTakesBlocksDownColumnsAndChainsAlongRows() {
    assertThat(IMAGE.window(301, 301).max().explain())
        .containsPattern("of \\[301, 1].*chose blocks")
        .containsPattern("of \\[1, 301].*chose (digits|shortest|split)");
    assertThat(IMAGE.window(1, 25).method(Window.Method.SPLIT).sum().explain())
        .contains("hops 24, messages 6, operations 6, live temporaries 2");
  }

  @Test
  void onlyIntegersAreSubtracted() {
    UnaryOperator<NdArray> sum = x -> x.window(1, 15).method(Window.Method.INTERSECT).sum();
    assertThat(sum.apply(IMAGE.astype(DType.I32)).explain()).contains(" - ");
    assertThat(sum.apply(IMAGE).explain()).doesNotContain(" - ");
  }

  @Test
  void aSmallStencilIsOneKernelWithAnyBorder() {
    NdArray stencil =
        IMAGE
            .window(3, 3)
            .border(Border.WRAP)
            .mapFloat(n -> n.at(-1, -1) * n.at(1, 0) - n.at(0, 1));
    assertThat(stencil.explain()).startsWith("1 kernel in").doesNotContain("not lifted");
    assertThat(IMAGE.roll(1, 0).plus(IMAGE.roll(-1, 1)).explain()).startsWith("1 kernel in");
  }

  @Test
  void separableWeightsTakeAPassForEachAxis() {
    NdArray line = array(1.0, 4, 6, 4, 1).div(16);
    assertThat(Images.correlate(IMAGE, line.expandDims(1).times(line)).explain().split("fma", -1))
        .hasSizeLessThan(20);
  }

  @Test
  void loopsTakeSeveralTurnsInASweepAndBoolsRunOnBits() {
    assertThat(
            iterate(IMAGE).times(9).apply(u -> u.window(3, 3).border(Border.WRAP).mean()).explain())
        .contains("turns in each sweep");
    assertThat(
            iterate(IMAGE.gt(0))
                .times(9)
                .apply(u -> u.window(3, 3).border(Border.WRAP).sum().eq(3))
                .explain())
        .contains("loop on bits");
  }

  @Test
  void matchingChoosesByCost() {
    assertThat(Images.match(IMAGE, zeros(DType.F32, 3, 3)).scores(Similarity.CORRELATION).explain())
        .contains("chose direct");
    assertThat(
            Images.match(IMAGE, zeros(DType.F32, 40, 40)).scores(Similarity.CORRELATION).explain())
        .contains("chose FFTs");
  }
}

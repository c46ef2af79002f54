package dev.lockstep.plan;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.compileAll;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.sin;
import static dev.lockstep.Lockstep.square;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.where;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Axes;
import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How many kernels and passes over memory a program becomes. */
class FusionTest {
  private static final NdArray X = rng(1).random(600, 500).eval();
  private static final NdArray PIXELS = X.times(255).astype(DType.U8).eval();
  private static final Axes ROWS = Axes.of(1).keepdims();

  private static void assertPlan(NdArray result, String counts) {
    assertThat(result.explain()).startsWith(counts);
  }

  @Test
  void mapsAndViewsAreOneKernel() {
    assertPlan(
        where(X.gt(0.5), sin(X), X.flip(0)).get("1:, ::2").transpose().plus(1),
        "1 kernel in 1 stage");
    assertPlan(X.plus(1).reshape(-1).times(arange(X.size())), "1 kernel in 1 stage");
  }

  @Test
  void producersFuseIntoReductions() {
    assertPlan(exp(X).times(X).sum(), "1 kernel");
    assertPlan(square(X.get(":, None, :8").minus(X.get(":50, :8"))).sum(2).argmin(1), "1 kernel");
  }

  @Test
  void severalReductionsOfOneInputAreOnePass() {
    for (NdArray x : List.of(X, PIXELS, X.astype(DType.F32).eval())) {
      for (Axes axes : List.of(Axes.all(), Axes.of(0), Axes.of(1))) {
        String plan =
            stack(x.min(axes), x.argmax(axes), x.sum(axes), x.mean(axes), x.std(axes)).explain();
        assertThat(plan).containsOnlyOnce("reduce (");
      }
    }
  }

  @Test
  void outputsOfOneEvaluationShareTheirWork() {
    assertThat(compileAll(x -> List.of(exp(x.get(0)).plus(1), exp(x.get(0)).times(2))).explain(X))
        .startsWith("1 kernel")
        .containsOnlyOnce("exp(");
  }

  @Test
  void aRowStaysInCacheBetweenItsReductionAndItsBroadcast() {
    NdArray e = exp(X.minus(X.max(ROWS)));
    assertThat(e.div(e.sum(ROWS)).explain())
        .startsWith("4 kernels in 1 stage")
        .containsOnlyOnce("exp(")
        .contains("chose store", "over recompute", "chose tile by tile");
  }

  @Test
  void aReductionDownColumnsMustFinishFirst() {
    assertPlan(X.minus(X.max(0)), "2 kernels in 2 stages");
  }

  @Test
  void windowsNeedOnlyBandsOfRows() {
    NdArray smooth = PIXELS.window(3, 3).border(Border.NEAREST).mean();
    assertThat(round(smooth).astype(DType.U8).explain())
        .startsWith("2 kernels in 1 stage")
        .contains("of 16 bits", "on all threads");
    assertThat(smooth.window(5, 5).border(Border.REFLECT).max().explain()).contains(" in 1 stage");
  }

  @Test
  void aCostlyOperandIsNotRecomputedForEachRowItIsBroadcastTo() {
    assertPlan(X.times(exp(X.get(0))), "2 kernels");
  }

  @Test
  void explainNamesWhatIsGathered() {
    assertThat(X.get(":, ::5").plus(1).explain()).contains("1 of 2 operands gathered first");
  }
}

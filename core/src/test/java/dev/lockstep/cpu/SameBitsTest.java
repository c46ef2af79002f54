package dev.lockstep.cpu;

import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.log;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.sin;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.withThreads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Axes;
import dev.lockstep.Border;
import dev.lockstep.Compiled;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("vector")
class SameBitsTest {
  private static final NdArray X = rng(1).standardNormal(310, 1010).eval();
  private static final Engine SCALAR = new CpuEngine(Vectorising.NEVER);

  private static List<NdArray> results(NdArray x) {
    NdArray e = exp(x.minus(x.max(Axes.of(1).keepdims())));
    List<NdArray> results =
        List.of(
            x.sum(),
            x.var(),
            x.mean(0),
            x.std(1),
            x.reshape(-1, 5).var(0),
            e.div(e.sum(Axes.of(1).keepdims())),
            sin(x.times(1e4)).sum(0),
            x.window(20, 3).border(Border.MIRROR).sum());
    results.forEach(NdArray::eval);
    return results;
  }

  @ParameterizedTest
  @EnumSource(names = {"F32", "F64"})
  void atAnyThreadCountInEitherFormAndThroughAView(DType type) {
    NdArray x = X.astype(type).eval();
    List<NdArray> expected = Settings.withEngine(SCALAR, () -> withThreads(1, () -> results(x)));
    for (int threads : new int[] {2, 3, 16}) {
      assertThat(withThreads(threads, () -> results(x))).isEqualTo(expected);
    }
    assertThat(Settings.withEngine(new CpuEngine(Vectorising.AT_ONCE), () -> results(x)))
        .isEqualTo(expected);
    assertThat(results(x.transpose().flip().eval().flip().transpose())).isEqualTo(expected);
    assertThat(stack(x.min(), x.sum(), x.var()).get("1:"))
        .isEqualTo(stack(expected.subList(0, 2), 0));
  }

  @Test
  @Timeout(120)
  void beforeAndAfterTheJitCompilesTheVectorForm() throws InterruptedException {
    Engine fresh = new CpuEngine(Vectorising.WHEN_WARM);
    Compiled function = compile(x -> log(exp(x).plus(1)).sum(1));
    NdArray singles = X.astype(DType.F32).eval();
    Supplier<NdArray> run = () -> Settings.withEngine(fresh, () -> function.apply(singles));
    Supplier<String> plan = () -> Settings.withEngine(fresh, () -> function.explain(singles));
    assertThat(plan.get()).contains("scalar until warm");
    NdArray cold = run.get();
    while (plan.get().contains("scalar until warm")) {
      assertThat(run.get()).isEqualTo(cold);
      Thread.sleep(20);
    }
    assertThat(plan.get()).doesNotContain("scalar");
    assertThat(run.get()).isEqualTo(cold);
  }
}

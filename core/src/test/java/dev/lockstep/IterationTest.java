package dev.lockstep;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Settings;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IterationTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 7})
  void aFixedCountOfTurns(int turns) {
    NdArray x = arange(50_000);
    assertThat(iterate(x).times(turns).apply(v -> v.roll(1).plus(1)))
        .isEqualTo(x.roll(turns).plus(turns));
  }

  @Test
  void arraysMayTradePlacesStayOrBeEmpty() {
    List<NdArray> last =
        iterate(full(0), full(1), ones(3), zeros(0), full(0))
            .times(10)
            .applyAll(
                s -> List.of(s.get(1), s.get(0).plus(s.get(1)), s.get(2), s.get(3), s.get(1)));
    assertThat(last).containsExactly(full(55), full(89), ones(3), zeros(0), full(55));
  }

  @Test
  void theConditionSeesTheFirstStateAndTheLimitStillHolds() {
    Iteration halving = iterate(full(100.0)).until(s -> s.getFirst().lt(1));
    assertThat(halving.apply(v -> v.div(2)).getDouble()).isEqualTo(0.78125);
    assertThat(halving.times(2).apply(v -> v.div(2)).getDouble()).isEqualTo(25);
    assertThat(iterate(full(0.5)).until(s -> s.getFirst().lt(1)).apply(v -> v.div(2)).getDouble())
        .isEqualTo(0.5);
  }

  @Test
  void aStepThatNeverRunsCannotFail() {
    Compiled guarded =
        compile((u, d) ->
            iterate(u).until(_ -> d.eq(0).all()).times(2).apply(v -> v.plus(u.floorDiv(d).sum())));
    assertThat(guarded.apply(array(4L), array(0L)).getLong()).isEqualTo(4);
    assertThat(guarded.apply(array(4L), array(2L)).getLong()).isEqualTo(8);
    assertThat(iterate(ones(2)).times(0).apply(v -> v.plus(ones(2).take(array(9)))))
        .isEqualTo(ones(2));
  }

  @Test
  void aLoopRunsOnceWhicheverResultsAreRead() {
    List<Long> turns = new ArrayList<>();
    List<NdArray> last =
        iterate(ones(5), zeros(5))
            .times(3)
            .progress(turns::add)
            .applyAll(s -> List.of(s.get(0).times(2), s.get(1).plus(s.get(0))));
    assertThat(turns).isEmpty();
    assertThat(last.get(1).sum().getDouble()).isEqualTo(35);
    assertThat(last.get(0).into(new double[5])).containsOnly(8);
    assertThat(turns).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aCapturedLoopRunsOnceAndACapturedSliceStaysASlice() {
    AtomicInteger turns = new AtomicInteger();
    NdArray captured =
        iterate(ones(2)).times(10).progress(_ -> turns.incrementAndGet()).apply(v -> v.plus(1));
    NdArray part = exp(zeros(2).take(array(0, 1, 99))).get(":2");
    NdArray last =
        iterate(ones(2), ones(2))
            .until(s -> s.getFirst().gt(50).all())
            .applyAll(s -> List.of(s.get(0).plus(s.get(1)), captured))
            .getFirst();
    assertThat(iterate(last).times(2).apply(v -> v.plus(part))).isEqualTo(full(59.0, 2));
    assertThat(turns).hasValue(10);
  }

  @Test
  void aCancellationIsNeverSwallowed() {
    AtomicInteger turns = new AtomicInteger();
    NdArray loop =
        iterate(ones(2))
            .times(10)
            .progress(_ -> Objects.checkIndex(Math.abs(turns.incrementAndGet() - 5) - 1, 99))
            .apply(v -> v.plus(1));
    assertThatThrownBy(
            () -> Stream.iterate(loop, v -> v.plus(1)).skip(200).findFirst().orElseThrow().eval())
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  /** Together the results would not fit the heap of the tests. */
  @Test
  void aChainOfLoopsLetsEarlierResultsGo() {
    NdArray chain = zeros(5_000_000);
    for (int link = 0; link < 60; link++) {
      chain = iterate(chain).times(1).apply(v -> v.plus(1));
    }
    assertThat(chain.getDouble(0)).isEqualTo(60);
  }

  @Test
  void loopsNestAndCaptureInsideCompile() {
    Compiled f =
        compile((x, k) ->
            iterate(x)
                .times(3)
                .apply(v -> iterate(v).times(2).apply(w -> w.plus(k.sum()).plus(v))));
    assertThat(f.apply(array(1.0), array(1.0, 2.0)).getDouble()).isEqualTo(105);
    assertThat(f.apply(array(0.0), array(0.0, 1.0)).getDouble()).isEqualTo(26);
  }

  @Test
  void whatNoTurnChangesIsComputedOnce() {
    NdArray x = rng(1).random(1000).eval();
    String plan =
        iterate(x).times(5).apply(v -> v.plus(exp(x)).take(arange(1000).flip())).explain();
    assertThat(plan.substring(plan.indexOf("each turn"))).doesNotContain("exp(");
  }

  @Test
  void turnsAllocateNoArrays() {
    NdArray x = ones(100_000).eval();
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long[] allocated = new long[201];
    NdArray last =
        iterate(x)
            .times(200)
            .progress(turn -> allocated[(int) turn] = threads.getCurrentThreadAllocatedBytes())
            .apply(v -> v.div(v.max()).plus(v.cumsum().div(1e9)));
    Settings.withEngine(new CpuEngine(Vectorising.NEVER), last::eval);
    assertThat(allocated[200] - allocated[100]).isLessThan(100 * 80_000);
  }

  @Test
  @Timeout(60)
  void anEndlessLoopCanBeCancelled() {
    Iteration endless = iterate(ones(10)).until(s -> s.getFirst().lt(0).any());
    assertThatThrownBy(
            endless.progress(turn -> Objects.checkIndex(turn, 100)).apply(v -> v.plus(1))::eval)
        .isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(
            endless.progress(_ -> Thread.currentThread().interrupt()).apply(v -> v.plus(1))::eval)
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void mistakesAreNamedWhereTheLoopIsBuilt() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> iterate(arange(3)).times(1).apply(v -> v.div(2)))
        .withMessageContaining("turns i64 [3] into f64 [3]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> iterate(ones(3)).apply(v -> v))
        .withMessageContaining("times or until");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> iterate(ones(3)).until(s -> s.getFirst().gt(0)).apply(v -> v))
        .withMessageContaining("one bool");
  }

  @Test
  void aTransformOfLengthOneInsideALoop() {
    NdArray x = Lockstep.array(-1.0, 2.0).reshape(2, 1);
    assertThat(iterate(x).times(2).apply(v -> Lockstep.fft(v).abs()).toDoubleArray())
        .containsExactly(1, 2);
  }
}

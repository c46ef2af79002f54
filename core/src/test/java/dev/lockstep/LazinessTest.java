package dev.lockstep;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.eval;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.sin;
import static dev.lockstep.Lockstep.withThreads;
import static dev.lockstep.Lockstep.wrap;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Program;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Laziness must not multiply work or hold on to memory. These count work, and time nothing. */
class LazinessTest {
  /** Counts the steps of every program that it is asked for. */
  private static final class Counting implements Engine {
    private final Engine cpu = new CpuEngine();
    long steps;
    int longest;

    @Override
    public String name() {
      return "counting";
    }

    @Override
    public Executable prepare(Program program) {
      steps += program.steps().size();
      longest = Math.max(longest, program.steps().size());
      return cpu.prepare(program);
    }
  }

  @Test
  void aMillionTurnsKeepAShortHistory() {
    Counting engine = new Counting();
    NdArray result =
        Settings.withEngine(
            engine,
            () -> {
              NdArray x = zeros(10);
              for (int i = 0; i < 1_000_000; i++) {
                x = x.plus(1);
              }
              return x.eval();
            });
    assertThat(result).isEqualTo(full(1e6, 10));
    assertThat(engine.longest).isLessThan(300);
  }

  @Test
  void steppingAndReadingTheMaximumDoesBoundedWorkEachTurn() {
    Counting engine = new Counting();
    int turns = 3000;
    Settings.withEngine(
        engine,
        () -> {
          NdArray x = arange(100);
          for (int i = 1; i <= turns; i++) {
            x = x.roll(1, 0).plus(1);
            assertThat(x.max().getLong()).isEqualTo(99 + i);
          }
          return x;
        });
    assertThat(engine.steps).isLessThan(30L * turns);
  }

  @Test
  void manyUsersOfOneWideGraphDoNotEachWalkIt() {
    Counting engine = new Counting();
    Settings.withEngine(
        engine,
        () -> {
          NdArray wide =
              concatenate(
                  IntStream.range(0, 2000).mapToObj(i -> full(i, 1, 3).times(2)).toList(), 0);
          for (int i = 0; i < 12; i++) {
            wide = wide.plus(1);
          }
          List<NdArray> rows =
              wide.split(2000, 0).stream().map(row -> row.plus(1).plus(1).sum()).toList();
          assertThat(rows.stream().mapToLong(NdArray::getLong).sum())
              .isEqualTo(3 * (1999 * 2000 + 14 * 2000));
          return rows;
        });
    assertThat(engine.steps).isLessThan(100_000);
  }

  @Test
  void aCostlyValueIsKeptWhenAskedForAgainAndACheapOneIsNot() {
    NdArray x = arange(1000).eval();
    NdArray costly = sin(x);
    NdArray cheap = x.plus(1);
    eval(costly.sum(), cheap.sum());
    assertThat(costly.value().storage()).isNull();
    eval(costly.max(), cheap.max());
    assertThat(costly.value().storage()).isNotNull();
    assertThat(cheap.value().storage()).isNull();
  }

  @Test
  void evaluationDropsTheHistoryForEveryHolder() {
    double[] data = new double[1000];
    WeakReference<double[]> reference = new WeakReference<>(data);
    NdArray first = wrap(data).plus(1);
    NdArray second = first.times(2);
    data = null;
    first.eval();
    System.gc();
    assertThat(reference.refersTo(null)).isTrue();
    assertThat(second.getDouble(0)).isEqualTo(2);
  }

  @Test
  void summingManyFramesDoesNotHoldThemAll() {
    int length = (int) (Runtime.getRuntime().maxMemory() / 50 / Double.BYTES);
    NdArray total = zeros(length);
    for (int frame = 0; frame < 60; frame++) {
      total = total.plus(wrap(new double[length]));
    }
    assertThat(total.any().getBoolean()).isFalse();
  }

  @Test
  void anIndexThatIsUniformAlongRowsTakesNoScratchTheSizeOfTheArray() {
    NdArray below = wrap(new byte[16_000_000]).reshape(4000, 4000).lt(arange(4000).reshape(-1, 1));
    boolean[] out = new boolean[16_000_000];
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    Settings.withEngine(
        new CpuEngine(Vectorising.NEVER), () -> withThreads(1, () -> below.into(out)));
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(20_000_000L);
    assertThat(wrap(out).sum().getLong()).isEqualTo(3999 * 4000);
  }

  @Test
  void aFusedChainAllocatesOnlyItsResult() {
    NdArray image = rng(1).random(1000, 2000).eval();
    Supplier<NdArray> chain =
        () -> {
          NdArray e = exp(image.window(3, 3).border(Border.NEAREST).mean()).times(image.flip());
          return e.div(e.sum(Axes.of(1).keepdims())).eval();
        };
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated =
        Settings.withEngine(
            new CpuEngine(Vectorising.NEVER),
            () ->
                withThreads(
                    1,
                    () -> {
                      assertThat(chain.get().size()).isPositive();
                      long before = threads.getCurrentThreadAllocatedBytes();
                      assertThat(chain.get().size()).isPositive();
                      return threads.getCurrentThreadAllocatedBytes() - before;
                    }));
    assertThat(allocated).isBetween(16_000_000L, 17_000_000L);
  }
}

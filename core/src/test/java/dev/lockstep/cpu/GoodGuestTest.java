package dev.lockstep.cpu;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.sin;
import static dev.lockstep.Lockstep.wrap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.Compiled;
import dev.lockstep.NdArray;
import dev.lockstep.engine.BoundedCache;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class GoodGuestTest {
  @Test
  void aCrewDoesEachTaskOnceOnNoMoreThreadsThanAllowedAndAllAreDaemons() {
    for (int threads : new int[] {1, 3}) {
      AtomicIntegerArray done = new AtomicIntegerArray(100_000);
      Set<Thread> used = ConcurrentHashMap.newKeySet();
      Crew.run(
          threads,
          done.length(),
          (_, task) -> {
            done.incrementAndGet((int) task);
            used.add(Thread.currentThread());
          });
      assertThat(IntStream.range(0, done.length()).map(done::get)).containsOnly(1);
      used.remove(Thread.currentThread());
      assertThat(used).hasSizeLessThan(threads).allMatch(Thread::isDaemon);
    }
  }

  @Test
  void aCrewReallyWorksInParallel() {
    CountDownLatch arrived = new CountDownLatch(3);
    Crew.run(
        3,
        3,
        (_, _) -> {
          arrived.countDown();
          while (arrived.getCount() > 0) {
            Thread.onSpinWait();
          }
        });
    assertThat(arrived.getCount()).isZero();
  }

  @Test
  void anInterruptCancelsAndTheEngineGoesOn() throws InterruptedException {
    CompletableFuture<Throwable> outcome = new CompletableFuture<>();
    Thread caller =
        Thread.ofPlatform()
            .daemon()
            .start(() -> {
              try {
                sin(arange(1L << 50)).sum().eval();
              } catch (RuntimeException e) {
                outcome.complete(
                    Thread.currentThread().isInterrupted()
                        ? e
                        : new AssertionError("the flag was cleared"));
              }
            });
    Thread.sleep(300);
    caller.interrupt();
    assertThat(outcome.join()).isInstanceOf(CancellationException.class);
    assertThat(arange(1_000_000).sum().getLong()).isEqualTo(499_999_500_000L);
  }

  @Test
  void threadsMayShareArraysPlansAndCompiledFunctions() throws Exception {
    NdArray x = rng(1).random(300, 300).eval();
    UnaryOperator<NdArray> function = a -> exp(a).window(3, 3).border(Border.WRAP).sum().std(0);
    NdArray expected = function.apply(x).eval();
    Compiled compiled = compile(function);
    try (var pool = Executors.newFixedThreadPool(16)) {
      for (int round = 0; round < 20; round++) {
        NdArray shared = function.apply(x);
        Callable<Boolean> task =
            () -> shared.plus(0).equals(expected) && shared.eval().equals(compiled.apply(x));
        for (Future<Boolean> result : pool.invokeAll(Collections.nCopies(16, task))) {
          assertThat(result.get()).isTrue();
        }
      }
    }
  }

  @Test
  void cachesDropWhatWasUsedLongestAgo() {
    BoundedCache<Integer, Object> cache = new BoundedCache<>(6, _ -> 2);
    List<Object> first =
        IntStream.range(0, 3).mapToObj(key -> cache.get(key, _ -> new Object())).toList();
    assertThat(cache.get(0, _ -> "new")).isSameAs(first.get(0));
    assertThat(cache.get(3, _ -> "new")).isEqualTo("new");
    assertThat(cache.get(0, _ -> "new")).isSameAs(first.get(0));
    assertThat(cache.get(1, _ -> "new")).isEqualTo("new");
  }

  @Test
  void anEntryTooLargeForACacheEvictsNothing() {
    BoundedCache<Integer, String> cache = new BoundedCache<>(6, weight -> weight);
    assertThat(cache.get(2, _ -> "kept") + cache.get(7, _ -> " too large"))
        .isEqualTo("kept too large");
    assertThat(cache.get(2, _ -> "new")).isEqualTo("kept");
  }

  @Test
  void aUsersArrayIsNeverWrittenOrPooled() {
    double[] data = new Random(1).doubles(90_000).toArray();
    double[] original = data.clone();
    NdArray x = wrap(data).reshape(300, 300);
    for (int i = 0; i < 3; i++) {
      x.pad(1, Border.WRAP).window(3, 3).max().transpose().flatten().roll(1).eval();
    }
    assertThat(data).isEqualTo(original);
  }
}

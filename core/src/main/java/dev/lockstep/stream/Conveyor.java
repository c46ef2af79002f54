package dev.lockstep.stream;

import dev.lockstep.engine.Settings;
import dev.lockstep.scalar.Throwing;
import java.util.Iterator;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Deals boxes out to threads in order. Each box may hand a value on to the next. */
final class Conveyor<T, V> {
  /** The work on one box. */
  @FunctionalInterface
  interface Job<T, V> {
    void run(Worker worker, T box, Turn<V> turn);
  }

  /** A box's place in the order. */
  record Turn<V>(CompletableFuture<V> before, CompletableFuture<V> after) {
    /**
     * Waits for the box before, and hands on what {@code next} makes of its value. Gives that
     * value.
     */
    V take(UnaryOperator<V> next) {
      V value = before.join();
      after.complete(next.apply(value));
      return value;
    }
  }

  private final Iterator<T> boxes;
  private CompletableFuture<V> last;
  private long dealt;
  private long failedAt = Long.MAX_VALUE;
  private @Nullable Throwable failure;

  private Conveyor(Iterator<T> boxes, V first) {
    this.boxes = boxes;
    this.last = CompletableFuture.completedFuture(first);
  }

  /** Gives the last value. Of several failures, that of the earliest box is thrown. */
  static <T, V> V run(Streaming plan, Store store, Iterator<T> boxes, V first, Job<T, V> job) {
    Conveyor<T, V> conveyor = new Conveyor<>(boxes, first);
    // Each thread holds several arrays of a box's size.
    int threads =
        Math.clamp(
            (long) (plan.limits.whole() / plan.limits.largestBox() / 4), 1, Settings.threads());
    Runnable work =
        () -> Settings.withThreads(1, () -> conveyor.work(new Worker(plan, store), job));
    try (ExecutorService helpers =
        Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("lockstep-stream-", 1).factory())) {
      IntStream.range(1, threads).forEach(_ -> helpers.execute(work));
      work.run();
    }
    if (conveyor.failure != null) {
      throw Throwing.asItself(conveyor.failure);
    }
    store.finish();
    return conveyor.last.getNow(first);
  }

  private boolean work(Worker worker, Job<T, V> job) {
    while (true) {
      long index = Long.MAX_VALUE - 1;
      CompletableFuture<V> after = new CompletableFuture<>();
      try {
        T box;
        Turn<V> turn;
        synchronized (this) {
          if (failure != null || !boxes.hasNext()) {
            return true;
          }
          if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the evaluation was interrupted");
          }
          index = dealt++;
          box = boxes.next();
          turn = new Turn<>(last, after);
          last = after;
        }
        worker.reset();
        job.run(worker, box, turn);
      } catch (Throwable thrown) {
        fail(index, thrown);
        after.completeExceptionally(thrown);
      }
    }
  }

  private synchronized void fail(long index, Throwable thrown) {
    if (index < failedAt) {
      failedAt = index;
      failure = thrown;
    }
  }
}

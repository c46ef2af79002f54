package dev.lockstep.cpu;

import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Hands a carry from each tile to the next. Tiles start in order and hold it only briefly, so one
 * pass over memory does, and a wait is short.
 */
final class Relay {
  private static final int SPINS = 1 << 10;
  private static final long NAP_NANOS = 20_000;

  /** A thread without a core would hold up every tile after its own. */
  private static final int MAX_THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());

  private volatile long turn;
  private final AtomicLong firstFailure = new AtomicLong(Long.MAX_VALUE);
  private @Nullable Object carry;

  /** Waits for the tile's turn, and gives what the tile before it passed on. */
  @SuppressWarnings(
      "ThreadPriorityCheck") // With more threads than cores, the earlier tile may need this one.
  @Nullable Object await(long tile) {
    for (long spins = 0; turn != tile; spins++) {
      if (firstFailure.get() < tile) {
        // The earlier tile's failure is the one that is reported.
        throw new CancellationException();
      }
      if (spins < SPINS) {
        Thread.onSpinWait();
      } else if (spins < 2 * SPINS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(NAP_NANOS);
      }
    }
    return carry;
  }

  void pass(long tile, Object next) {
    carry = next;
    turn = tile + 1;
  }

  /** Runs tiles in order, and releases those that wait for one that failed. */
  void run(int threads, long tiles, Crew.Task task) {
    turn = 0;
    carry = null;
    firstFailure.set(Long.MAX_VALUE);
    Crew.runInOrder(
        Math.min(threads, MAX_THREADS),
        tiles,
        (member, tile) -> {
          boolean finished = false;
          try {
            task.run(member, tile);
            finished = true;
          } finally {
            if (!finished) {
              firstFailure.accumulateAndGet(tile, Math::min);
            }
          }
        });
  }
}

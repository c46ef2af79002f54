package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.ScalarType;
import java.lang.reflect.Array;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Exercises a vector form on made-up data, on a thread of its own, until it measures as fast as the
 * scalar form. Both give the same bits, so the timing decides nothing but speed.
 */
final class Warmup {
  /** At most this many are under way, so that a flood of kernels cannot swamp the JIT. */
  private static final int MAX_ACTIVE = 16;

  /** Calls in one turn. They are short, since the JIT counts calls. */
  private static final int CALLS = 200;

  /** Calls after which the JIT has surely been asked, and we only wait for it. */
  private static final int EAGER_CALLS = 6000;

  private static final int PROBE_VECTORS = 64;

  /** Uncompiled vector code loses by far more than this; compiled, it may lose to kind data. */
  private static final double TOLERANCE = 1.5;

  private static final long PAUSE_MILLIS = 4;
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final AtomicInteger ACTIVE = new AtomicInteger();
  private static final ScheduledThreadPoolExecutor THREAD = newThread();

  private final TieredBody body;
  private final Body vector;
  private final Frame frame;
  private final int lanes;
  private final long started = System.nanoTime();
  private int calls;

  private Warmup(TieredBody body) {
    this.body = body;
    this.vector = body.emitVector();
    this.lanes = body.lanes().count();
    this.frame = frameOfOnes(body.segment(), PROBE_VECTORS * lanes);
  }

  private static ScheduledThreadPoolExecutor newThread() {
    var executor = new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().daemon().name("lockstep-warmup").inheritInheritableThreadLocals(false).factory());
    executor.setKeepAliveTime(5, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }

  /** Starts warming a body, unless too many are under way. */
  static boolean offer(TieredBody body) {
    if (ACTIVE.incrementAndGet() > MAX_ACTIVE) {
      ACTIVE.decrementAndGet();
      return false;
    }
    schedule(body, null, 0);
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure shows as the body's rejection.
  private static void schedule(TieredBody body, @Nullable Warmup begun, long pause) {
    THREAD.schedule(() -> takeTurn(body, begun), pause, TimeUnit.MILLISECONDS);
  }

  private static void takeTurn(TieredBody body, @Nullable Warmup begun) {
    boolean adopted = false;
    boolean again = false;
    try {
      Warmup warmup = begun == null ? new Warmup(body) : begun;
      adopted = warmup.exercise();
      again = !adopted && System.nanoTime() - warmup.started < PATIENCE_NANOS;
      if (again) {
        schedule(body, warmup, warmup.calls < EAGER_CALLS ? 0 : PAUSE_MILLIS);
      }
    } finally {
      if (!again) {
        ACTIVE.decrementAndGet();
        if (!adopted) {
          body.reject();
        }
      }
    }
  }

  private boolean exercise() {
    int turn = calls < EAGER_CALLS ? CALLS : CALLS / 20;
    for (int i = 0; i < turn; i++) {
      frame.rehearseExit = i == 1;
      // Empty, short and longer strips, so that no later length sends the code back to the interpreter.
      vector.run(frame, 0, i == 0 ? 0 : i % 64 == 2 ? PROBE_VECTORS * lanes : lanes + 8);
    }
    calls += turn;
    if (calls < EAGER_CALLS / 2 || nanos(vector) > TOLERANCE * nanos(body.scalar())) {
      return false;
    }
    body.adopt(vector);
    return true;
  }

  private long nanos(Body form) {
    long best = Long.MAX_VALUE;
    for (int i = 0; i < 3; i++) {
      long start = System.nanoTime();
      form.run(frame, 0, PROBE_VECTORS * lanes);
      best = Math.min(best, System.nanoTime() - start);
    }
    return best;
  }

  /** One is neither a rare value nor an error for any built-in function. */
  private static Frame frameOfOnes(Segment segment, int length) {
    Map<Integer, ScalarType> slots = segment.slots();
    Frame frame = new Frame(Collections.max(slots.keySet()) + 1, 0, new Faults());
    slots.forEach(
        (slot, type) -> {
          Object array = type.newArray(length);
          for (int i = 0; i < length && type != ScalarType.BOOL; i++) {
            Array.setByte(array, i, (byte) 1);
          }
          frame.set(slot, array, 0);
        });
    return frame;
  }
}

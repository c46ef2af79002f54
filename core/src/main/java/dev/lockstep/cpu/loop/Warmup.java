package dev.lockstep.cpu.loop;

import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Exercises a vector form on made-up data, on a thread of its own, until it measures as fast as the
 * scalar form. Both give the same bits, so the timing decides nothing but speed.
 */
public final class Warmup<F> {
  /** At most this many are under way, so that a flood of kernels cannot swamp the JIT. */
  private static final int MAX_ACTIVE = 16;

  /**
   * Calls without work in each turn. The JIT counts calls, and wants more of them the longer its
   * queue is. These cost next to nothing, while each real element is slow until it has finished.
   */
  private static final int IDLE_CALLS = 16_000;

  /** Turns after which the JIT has surely been asked, and we only wait for it. */
  private static final int EAGER_TURNS = 8;

  /** Compiled vector code takes far less for an instruction, and uncompiled code far more. */
  private static final long COMPILED_NANOS = 3;

  /** The made-up data is kinder to the scalar form's branches than real data is. */
  private static final double TOLERANCE = 1.5;

  private static final long CLOCK_NANOS = 100;
  private static final long MAX_PAUSE_MILLIS = 20;
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private static final long BRIEF_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static volatile long lastOffer;
  private static final AtomicInteger ACTIVE = new AtomicInteger();
  private static final ScheduledThreadPoolExecutor THREAD = newThread();

  private final Tiered<F> code;
  private final F vector;
  private final Tiered.Trial<F> trial;
  private final long started = System.nanoTime();
  private long scalarNanos = Long.MAX_VALUE;
  private int turns;

  private Warmup(Tiered<F> code) {
    this.code = code;
    this.vector = code.vectorForm();
    this.trial = code.newTrial();
  }

  private static ScheduledThreadPoolExecutor newThread() {
    var executor =
        new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform()
                .daemon()
                .name("lockstep-warmup")
                .inheritInheritableThreadLocals(false)
                .factory());
    executor.setKeepAliveTime(5, TimeUnit.SECONDS);
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }

  /** Whether code is waiting for the JIT, and has not waited so long that it may never be ready. */
  public static boolean needsACore() {
    return ACTIVE.get() > 0 && System.nanoTime() - lastOffer < BRIEF_NANOS;
  }

  /** Starts warming some code, unless too much is under way. */
  static <F> boolean offer(Tiered<F> code) {
    if (ACTIVE.incrementAndGet() > MAX_ACTIVE) {
      ACTIVE.decrementAndGet();
      return false;
    }
    lastOffer = System.nanoTime();
    schedule(code, null, 0);
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure shows as the form's rejection.
  private static <F> void schedule(Tiered<F> code, @Nullable Warmup<F> begun, long pause) {
    THREAD.schedule(() -> takeTurn(code, begun), pause, TimeUnit.MILLISECONDS);
  }

  private static <F> void takeTurn(Tiered<F> code, @Nullable Warmup<F> begun) {
    boolean adopted = false;
    boolean again = false;
    try {
      Warmup<F> warmup = begun == null ? new Warmup<>(code) : begun;
      adopted = warmup.exercise();
      again = !adopted && System.nanoTime() - warmup.started < PATIENCE_NANOS;
      if (again) {
        schedule(code, warmup, Math.min(MAX_PAUSE_MILLIS, 1 + warmup.turns / EAGER_TURNS * 2));
      }
    } finally {
      if (!again) {
        ACTIVE.decrementAndGet();
        if (!adopted) {
          code.reject();
        }
      }
    }
  }

  private boolean exercise() {
    turns++;
    trial.rehearse(vector);
    for (int call = 0; call < IDLE_CALLS; call++) {
      trial.idle(vector);
    }
    // The best time so far, so that one interruption cannot flatter the vector form.
    for (int i = 0; i < 2; i++) {
      scalarNanos = Math.min(scalarNanos, nanos(code.scalar()));
    }
    long allowed =
        Math.min((long) (TOLERANCE * scalarNanos), COMPILED_NANOS * trial.instructions());
    if (nanos(vector) > allowed + CLOCK_NANOS) {
      return false;
    }
    code.adopt(vector);
    return true;
  }

  private long nanos(F form) {
    long start = System.nanoTime();
    trial.probe(form);
    return System.nanoTime() - start;
  }
}

package dev.lockstep.engine;

import org.jspecify.annotations.Nullable;

/** Measures how much of some work an engine could share among threads. It belongs to one thread. */
public final class Sharing {
  private static final ScopedValue<Sharing> CURRENT = ScopedValue.newInstance();

  private long jobs;
  private long elapsed;
  private long work;

  /** The one whose scope this thread is in, if any. */
  public static @Nullable Sharing current() {
    return CURRENT.isBound() ? CURRENT.get() : null;
  }

  public <T, X extends Throwable> T during(ScopedValue.CallableOp<T, X> work) throws X {
    return ScopedValue.where(CURRENT, this).call(work);
  }

  /** For a job of several tasks, which so many threads ran. */
  public void add(long nanos, int threads) {
    jobs++;
    elapsed += nanos;
    work += nanos * threads;
  }

  public long jobs() {
    return jobs;
  }

  public long elapsedNanos() {
    return elapsed;
  }

  /** As on one thread. */
  public long workNanos() {
    return work;
  }
}

package dev.lockstep.cpu.loop;

import org.jspecify.annotations.Nullable;

/**
 * Collects errors in the data. Loops carry on after one, so the error that is thrown names the
 * first bad element whatever order the threads and templates work in.
 */
public final class Faults {
  private volatile @Nullable String message;
  private volatile long first = Long.MAX_VALUE;

  private final Runnable checkCancelled;

  public Faults(Runnable checkCancelled) {
    this.checkCancelled = checkCancelled;
  }

  /** For work that is too short to cancel. */
  public static Faults unwatched() {
    return new Faults(() -> {});
  }

  void checkCancelled() {
    checkCancelled.run();
  }

  void report(String message, long position) {
    if (position <= first) {
      keep(message, position);
    }
  }

  private synchronized void keep(String candidate, long position) {
    if (message == null
        || position < first
        || (position == first && candidate.compareTo(message) < 0)) {
      first = position;
      message = candidate;
    }
  }

  public void throwIfAny() {
    if (message != null) {
      throw new ArithmeticException(message + " at element " + first + " (in row-major order)");
    }
  }
}

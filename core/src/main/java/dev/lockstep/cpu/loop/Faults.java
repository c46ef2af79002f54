package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Problem;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Collects errors in the data. Loops carry on after one, so the error that is thrown names the
 * first bad element whatever order the threads and templates work in.
 */
public final class Faults {
  private volatile Problem problem = Problem.ARITHMETIC;
  private volatile @Nullable String message;
  private volatile long first = Long.MAX_VALUE;

  /**
   * Not volatile, since a loop asks for each element, and only its own thread's errors can reach
   * it.
   */
  boolean any;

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

  void report(Problem problem, String format, long position, long one, long another) {
    any = true;
    if (position <= first) {
      keep(problem, String.format(Locale.ROOT, format, one, another), position);
    }
  }

  private synchronized void keep(Problem kind, String candidate, long position) {
    if (message == null
        || position < first
        || (position == first && candidate.compareTo(message) < 0)) {
      problem = kind;
      first = position;
      message = candidate;
    }
  }

  public void throwIfAny() {
    if (message != null) {
      throw problem.at(message, first);
    }
  }
}

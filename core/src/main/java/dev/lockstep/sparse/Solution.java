package dev.lockstep.sparse;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.Locale;

/** Where an iteration ended, and how it got there. */
public final class Solution {
  private final String method;
  private final NdArray last;
  private final boolean converged;
  private final double[] residuals;

  Solution(String method, NdArray last, boolean converged, double[] residuals) {
    this.method = method;
    this.last = last;
    this.converged = converged;
    this.residuals = residuals;
  }

  /** Whether a residual that was worked out afresh from the answer is within the tolerance. */
  public boolean converged() {
    return converged;
  }

  /**
   * The answer.
   *
   * @throws ArithmeticException if it did not converge
   */
  public NdArray x() {
    if (!converged) {
      throw new ArithmeticException(this + "; lastIterate() has where it stopped");
    }
    return last;
  }

  /** The answer, or whatever it had reached. */
  public NdArray lastIterate() {
    return last;
  }

  public long steps() {
    return residuals.length - 1L;
  }

  /** The relative residual at the start, and after each step. */
  public NdArray residuals() {
    return Lockstep.wrap(residuals);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%s %s after %d steps, with a relative residual of %.3g",
        method,
        converged ? "converged" : "did not converge",
        steps(),
        residuals[residuals.length - 1]);
  }
}

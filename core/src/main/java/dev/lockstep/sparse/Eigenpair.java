package dev.lockstep.sparse;

/** What power iteration finds. The solution's answer is the eigenvector, of length 1. */
public final class Eigenpair {
  private final double value;
  private final Solution vector;

  Eigenpair(double value, Solution vector) {
    this.value = value;
    this.vector = vector;
  }

  /**
   * The eigenvalue.
   *
   * @throws ArithmeticException if it did not converge
   */
  public double value() {
    if (!vector.converged()) {
      throw new ArithmeticException(vector.toString());
    }
    return value;
  }

  public Solution vector() {
    return vector;
  }
}

package dev.lockstep.plan;

/**
 * What a way of doing something takes, on a nominal core. The rates are fixed, never measured, so a
 * program always gets the same plan.
 *
 * @param operations instructions, counted once for each element
 * @param bytes traffic to and from memory
 */
public record Cost(double operations, double bytes) {
  private static final double NANOS_PER_OPERATION = 0.03;
  private static final double NANOS_PER_BYTE = 0.02;

  /** For work that has been measured, which only a choice that changes no result may use. */
  public static Cost ofNanos(double nanos) {
    return new Cost(nanos / NANOS_PER_OPERATION, 0);
  }

  public double nanos() {
    return operations * NANOS_PER_OPERATION + bytes * NANOS_PER_BYTE;
  }
}

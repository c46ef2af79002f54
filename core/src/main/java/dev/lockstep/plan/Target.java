package dev.lockstep.plan;

/** The kind of processor that a plan is for. */
public enum Target {
  /** A few cores with vector units, whose caches hand tiles from one kernel to the next. */
  CORES(1, 1),
  /** Many thousands of threads in groups. Memory is dear there, and arithmetic almost free. */
  DEVICE(1 / 600.0, 1 / 50.0);

  /** The local memory that a device's group may use, which is the least that OpenCL promises. */
  public static final int LOCAL_BYTES = 32 << 10;

  private final double operation;
  private final double traffic;

  Target(double operation, double traffic) {
    this.operation = operation;
    this.traffic = traffic;
  }

  /** The work of a nominal core that takes as long as this work takes here. */
  Cost priced(Cost cost) {
    return new Cost(cost.operations() * operation, cost.bytes() * traffic);
  }
}

package dev.lockstep.cpu.loop;

import dev.lockstep.plan.Kernel;

/** Generated code that multiplies a few rows of one matrix by a panel of another. */
public interface Multiplier {
  int PITCH = Kernel.Product.RUN + 16;

  /**
   * Takes {@code depth} columns of the rows, and as many rows of the panel.
   *
   * @param left has a row at each multiple of {@link #PITCH}, so that one register finds them all.
   *     The gaps between them are overwritten
   * @param adds whether it adds to what {@code result} holds
   */
  void run(
      Object left,
      Object right,
      int rightAt,
      Object result,
      int resultAt,
      int resultStep,
      int depth,
      boolean adds);
}

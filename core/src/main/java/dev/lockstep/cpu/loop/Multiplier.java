package dev.lockstep.cpu.loop;

/** Generated code that multiplies a few rows of one matrix by a panel or two of another. */
public interface Multiplier {
  /**
   * Takes {@code depth} columns of the rows, and as many rows of the panel. The distance between
   * the left rows is built in, so that one register finds them all.
   *
   * @param panelStep from one panel of {@code right} to the next
   * @param spare an array of the same type and of a panel's width, which is overwritten
   * @param adds whether it adds to what {@code result} holds
   */
  void run(
      Object left,
      int leftAt,
      Object right,
      int rightAt,
      int panelStep,
      Object result,
      int resultAt,
      int resultStep,
      Object spare,
      int depth,
      boolean adds);
}

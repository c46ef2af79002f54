package dev.lockstep.cpu.loop;

/** Copies a block of elements between strided places. There is one generated for each type. */
interface Mover {

  /** Each of {@code rows} rows has {@code columns} elements. Offsets and steps are in elements. */
  void run(
      Object source,
      int from,
      int fromRowStep,
      int fromStep,
      Object target,
      int to,
      int toRowStep,
      int toStep,
      int rows,
      int columns);
}

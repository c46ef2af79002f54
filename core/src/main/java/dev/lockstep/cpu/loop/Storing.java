package dev.lockstep.cpu.loop;

/** Where a loop puts the results for each element. */
public sealed interface Storing {
  Storing IN_PLACE = new InPlace();
  Storing PACKED = new Packed();
  Storing SCATTERED = new Scattered();

  /** At the element's own index. */
  record InPlace() implements Storing {}

  /**
   * One after another, for the elements whose extra last result holds. The rest of the strip may be
   * overwritten.
   */
  record Packed() implements Storing {}

  /** At the index in the extra last result, element after element. */
  record Scattered() implements Storing {}

  /**
   * In place of the first arguments, as {@link FoldEmitter} says. The formula then returns those
   * arguments as well, so that no simplification drops them.
   */
  record Folded(int lanes) implements Storing {}
}

package dev.lockstep.cpu.loop;

/** Where a loop puts the results for each element. */
public sealed interface Storing {
  Storing IN_PLACE = new InPlace();
  Storing PACKED = new Packed();

  /** At the element's own index. */
  record InPlace() implements Storing {}

  /**
   * One after another, for the elements whose extra last result holds. The rest of the strip may be
   * overwritten.
   */
  record Packed() implements Storing {}

  /** The first results replace the first arguments, which are a state. */
  sealed interface Updating extends Storing {
    int parts();
  }

  /** At the index in the extra last result, element after element. Any state is read there too. */
  record Scattered(int parts) implements Updating {}

  /** Into lanes of state, as {@link FoldEmitter} says. */
  record Folded(int lanes, int parts) implements Updating {}

  /**
   * As a fold, with further results that are stored in place. Going backwards, rounds are mirrored.
   */
  record Scanned(int lanes, int parts, boolean backwards) implements Updating {}
}

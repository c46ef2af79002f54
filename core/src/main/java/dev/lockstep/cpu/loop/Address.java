package dev.lockstep.cpu.loop;

/**
 * Where a loop finds an argument or puts a result: at a fixed distance from the offset in one slot
 * of its frame. Addresses that share a slot share its registers, and the distance costs no
 * instruction.
 *
 * @param uniform whether it is one element for the whole strip
 * @param array the slot whose array it uses: its own, or an earlier one that always has the same;
 *     or {@link #NO_ARRAY}
 * @param step the distance from each element to the next, which is 1 for a result
 */
public record Address(int slot, int distance, boolean uniform, int array, int step) {
  /** Elements that are further apart are gathered before a loop reads them. */
  public static final int MAX_STEP = 4;

  /** For an argument whose value is its own offset. */
  public static final int NO_ARRAY = -1;

  public Address(int slot, int distance, boolean uniform) {
    this(slot, distance, uniform, slot, 1);
  }

  public static Address stream(int slot) {
    return new Address(slot, 0, false);
  }

  Address asStream() {
    return new Address(slot, distance, false, array, step);
  }

  Address asUniform() {
    return new Address(slot, distance, true, array, step);
  }

  public Address movedBy(int slots) {
    return new Address(slot + slots, distance, uniform, counts() ? NO_ARRAY : array + slots, step);
  }

  boolean counts() {
    return array == NO_ARRAY;
  }
}

package dev.lockstep.cpu.loop;

/**
 * Where a loop finds an argument or puts a result: at a fixed distance from the offset in one slot
 * of its frame. Addresses that share a slot share its registers, and the distance costs no
 * instruction.
 *
 * @param uniform whether it is one element for the whole strip
 */
public record Address(int slot, int distance, boolean uniform) {
  public static Address stream(int slot) {
    return new Address(slot, 0, false);
  }

  public Address asStream() {
    return new Address(slot, distance, false);
  }

  Address asUniform() {
    return new Address(slot, distance, true);
  }

  public Address movedBy(int slots) {
    return new Address(slot + slots, distance, uniform);
  }
}

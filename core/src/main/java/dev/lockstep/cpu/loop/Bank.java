package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/** Lays strips of scratch out in one array for each type, so that they take few slots. */
public final class Bank {
  /** The most elements in a strip of scratch. */
  public static final int STRIP = 1024;

  /** Keeps strips in different sets of the cache, and lets a load read ahead. */
  private static final int GAP = 16;

  /** From one strip to the next. */
  public static final int PITCH = STRIP + GAP;

  private final List<ScalarType> types = new ArrayList<>();
  private final List<Integer> counts = new ArrayList<>();
  private final List<Address> strips = new ArrayList<>();

  public static Bank of(List<ScalarType> types) {
    Bank bank = new Bank();
    for (ScalarType type : types) {
      bank.add(type);
    }
    return bank;
  }

  /** Adds a strip, and gives its address among the bank's own slots. */
  Address add(ScalarType type) {
    if (!types.contains(type)) {
      types.add(type);
      counts.add(0);
    }
    int slot = types.indexOf(type);
    int before = counts.set(slot, counts.get(slot) + 1);
    strips.add(new Address(slot, before * PITCH, false));
    return strips.getLast();
  }

  /** The strips' addresses if the bank's slots start at {@code firstSlot}. */
  public List<Address> addresses(int firstSlot) {
    List<Address> addresses = new ArrayList<>();
    for (Address strip : strips) {
      addresses.add(strip.movedBy(firstSlot));
    }
    return addresses;
  }

  public Address address(int strip) {
    return strips.get(strip);
  }

  public int slots() {
    return types.size();
  }

  /** An array for each slot, for strips of up to {@code capacity} elements. */
  public Object[] allocate(int capacity) {
    Object[] arrays = new Object[slots()];
    for (int slot = 0; slot < arrays.length; slot++) {
      arrays[slot] = types.get(slot).newArray((counts.get(slot) - 1) * PITCH + capacity + GAP);
    }
    return arrays;
  }
}

package dev.lockstep.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Lists of numbers from 1, in which each is the one before it plus any earlier one. */
final class AdditionChains {
  /** Up to here a search takes milliseconds, and such a list is as short as any chain can be. */
  private static final int MAX_SEARCHED = 1024;

  private static final int MAX_BASE = 8;

  /** What a pass costs, in additions. */
  private static final int PER_PASS = 4;

  private static final Map<Long, List<Long>> SEARCHED = new ConcurrentHashMap<>();

  private AdditionChains() {}

  /** A chain to {@code goal} that includes {@code waypoint}, by Euclid's algorithm. */
  static List<Long> through(long goal, long waypoint) {
    long unit = Math.max(waypoint, 1);
    List<Long> chain = unit == 1 ? new ArrayList<>(List.of(1L)) : through(unit, goal % unit);
    long times = goal / unit;
    for (long bit = Long.highestOneBit(times) / 2; bit > 0; bit /= 2) {
      chain.add(2 * chain.getLast());
      if ((times & bit) != 0) {
        chain.add(chain.getLast() + unit);
      }
    }
    if (goal % unit != 0) {
      chain.add(goal);
    }
    return chain;
  }

  /** Past {@link #MAX_SEARCHED}, the low bits are added by the binary method. */
  static List<Long> shortest(long goal) {
    if (goal <= MAX_SEARCHED) {
      return SEARCHED.computeIfAbsent(goal, AdditionChains::search);
    }
    List<Long> chain = new ArrayList<>(shortest(goal % 2 == 0 ? goal / 2 : goal - 1));
    chain.add(goal);
    return chain;
  }

  /** Each power of a base is one pass of a few elements, and a last pass adds up the digits. */
  static List<Long> byDigits(long goal) {
    return IntStream.rangeClosed(3, MAX_BASE)
        .mapToObj(base ->
            Map.entry(
                inBase(goal, base), Math.ceil(Math.log((double) goal) / Math.log(base) - 1e-9)))
        .min(
            Comparator.comparingDouble(
                chain -> chain.getKey().size() + PER_PASS * chain.getValue()))
        .orElseThrow()
        .getKey();
  }

  private static List<Long> inBase(long goal, int base) {
    List<Long> chain = new ArrayList<>(List.of(1L));
    for (long power = 1; chain.getLast() < goal; ) {
      power =
          chain.getLast() % base == 0 && chain.getLast() / base == power ? chain.getLast() : power;
      long added = power;
      while (added > goal - chain.getLast()) {
        added /= base;
      }
      chain.add(chain.getLast() + added);
    }
    return chain;
  }

  private static List<Long> search(long goal) {
    for (int length = 1; ; length++) {
      long[] chain = new long[length];
      chain[0] = 1;
      if (completes(chain, 1, goal)) {
        return Arrays.stream(chain).boxed().toList();
      }
    }
  }

  /** Tries large steps first, and gives up where not even doubling could arrive in time. */
  private static boolean completes(long[] chain, int filled, long goal) {
    if (filled == chain.length) {
      return chain[filled - 1] == goal;
    }
    for (int earlier = filled - 1; earlier >= 0; earlier--) {
      chain[filled] = chain[filled - 1] + chain[earlier];
      if (chain[filled] << (chain.length - 1 - filled) < goal) {
        return false;
      }
      if (chain[filled] <= goal && completes(chain, filled + 1, goal)) {
        return true;
      }
    }
    return false;
  }
}

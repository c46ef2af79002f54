package dev.lockstep.cpu.routine;

import dev.lockstep.graph.Routine;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * One run of {@link ListRanker}. A place is a head times 2^32 plus a distance from it. While it is
 * negative it counts from a milestone instead, whose number stands where the head will. Until a
 * walk comes by, it holds the successor, so that a step costs one cache miss.
 */
final class ListWalk {
  private static final int SPACING_BITS = 6;
  private static final int BLOCK = 1 << 15;

  /** While the places fit a core's own cache, two threads would only take lines from each other. */
  private static final int MAX_ALONE = 1 << 17;

  private static final int WALKS = 256;
  private static final long RELATIVE = Long.MIN_VALUE;
  private static final long UNKNOWN = -1;

  private final int[] successors;
  private final int size;
  private final long[] places;
  private final Team team;
  private final int blockLength;
  private final int blocks;

  /** For each milestone, the place in which a walk arrived at it. */
  private final long[] arrivals;

  ListWalk(int[] successors, int size, long[] places, Team team) {
    this.successors = successors;
    this.size = size;
    this.places = places;
    this.team = team;
    this.blockLength = size <= MAX_ALONE ? MAX_ALONE : BLOCK;
    this.blocks = Math.ceilDiv(size, blockLength);
    this.arrivals = new long[((size - 1) >> SPACING_BITS) + 1];
  }

  /** Scattered by a hash, so that no regular list avoids the milestones. */
  private static int milestone(int number) {
    return (number << SPACING_BITS) | ((number * 0x9E3779B9) >>> (Integer.SIZE - SPACING_BITS));
  }

  void rank(boolean cycles) {
    boolean[] follows = (boolean[]) team.borrow(ScalarType.BOOL, size);
    markFollowers(follows, cycles);
    Arrays.fill(arrivals, UNKNOWN);
    team.share(blocks, (_, block) -> walkFrom(starts(follows, block)));
    team.giveBack(follows);
    rankMilestones(cycles);
    AtomicInteger firstOnCycle = new AtomicInteger(size);
    team.share(
        blocks, (_, block) -> firstOnCycle.accumulateAndGet(addMilestones(block), Math::min));
    if (firstOnCycle.get() < size && !cycles) {
      throw Problem.ARGUMENT.at(Routine.CYCLE, firstOnCycle.get());
    }
    for (int head = firstOnCycle.get(); head < size; head++) {
      for (int node = head; places[node] == UNKNOWN; node = successors[node]) {
        places[node] = (long) head << Integer.SIZE;
      }
    }
  }

  private int end(int block) {
    return (int) Math.min(size, (block + 1L) * blockLength);
  }

  /** No node may follow two others, or the walks would meet. */
  private void markFollowers(boolean[] follows, boolean cycles) {
    Arrays.fill(follows, 0, size, false);
    AtomicLong unmatched = new AtomicLong();
    team.share(
        blocks,
        (_, block) -> {
          int links = 0;
          for (int node = block * blockLength, end = end(block); node < end; node++) {
            int next = successors[node];
            if (next < (cycles ? 0 : -1) || next >= size) {
              throw Problem.INDEX.at(
                  String.format(Locale.ROOT, Routine.BAD_POINTER, next, size), node);
            }
            if (next >= 0) {
              follows[next] = true;
              links++;
            }
          }
          unmatched.addAndGet(links);
        });
    team.share(
        blocks,
        (_, block) -> {
          int marked = 0;
          for (int node = block * blockLength, end = end(block); node < end; node++) {
            marked += follows[node] ? 1 : 0;
            places[node] = UNKNOWN << Integer.SIZE | Integer.toUnsignedLong(successors[node]);
          }
          unmatched.addAndGet(-marked);
        });
    if (unmatched.get() != 0) {
      throw Problem.ARGUMENT.at(Routine.SHARED_SUCCESSOR, firstShared());
    }
  }

  private int firstShared() {
    BitSet seen = new BitSet();
    int least = size;
    for (int node = 0; node < size; node++) {
      int next = successors[node];
      if (next >= 0) {
        least = seen.get(next) ? Math.min(least, next) : least;
        seen.set(next);
      }
    }
    return least;
  }

  /** A block's heads as themselves, and its other milestones as their complements. */
  private int[] starts(boolean[] follows, int block) {
    IntStream.Builder starts = IntStream.builder();
    for (int node = block * blockLength, end = end(block); node < end; node++) {
      if (!follows[node]) {
        starts.add(node);
      }
    }
    for (int number = (block * blockLength) >> SPACING_BITS;
        number <= (end(block) - 1) >> SPACING_BITS;
        number++) {
      if (milestone(number) < size && follows[milestone(number)]) {
        starts.add(~milestone(number));
      }
    }
    return starts.build().toArray();
  }

  private void walkFrom(int[] starts) {
    int[] nodes = new int[WALKS];
    int[] nexts = new int[WALKS];
    long[] reached = new long[WALKS];
    int started = 0;
    for (int active = 0; active > 0 || started < starts.length; ) {
      for (; active < WALKS && started < starts.length; active++) {
        int start = starts[started++];
        int node = start < 0 ? ~start : start;
        places[node] =
            start < 0
                ? RELATIVE | ((long) (node >> SPACING_BITS) << Integer.SIZE)
                : (long) node << Integer.SIZE;
        reached[active] = places[node];
        nodes[active] = successors[node];
      }
      // A loop of nothing but loads lets a core have the most of them under way.
      for (int walk = 0; walk < active; walk++) {
        nexts[walk] = (int) places[nodes[walk] & ~(nodes[walk] >> 31)];
      }
      active = stepAll(nodes, nexts, reached, active);
    }
  }

  private int stepAll(int[] nodes, int[] nexts, long[] reached, int active) {
    int kept = 0;
    for (int walk = 0; walk < active; walk++) {
      int node = nodes[walk];
      long place = reached[walk] + 1;
      if (node >= 0 && node == milestone(node >> SPACING_BITS)) {
        arrivals[node >> SPACING_BITS] = place;
      } else if (node >= 0) {
        nodes[kept] = nexts[walk];
        places[node] = place;
        reached[kept++] = place;
      }
    }
    return kept;
  }

  private static int numberIn(long relative) {
    return (int) ((relative & ~RELATIVE) >>> Integer.SIZE);
  }

  /** Follows each milestone back to a head. One on a cycle stays unknown, or becomes the head. */
  private void rankMilestones(boolean cycles) {
    int[] trail = new int[arrivals.length];
    BitSet visited = new BitSet();
    for (int first = 0; first < arrivals.length; first++) {
      int depth = 0;
      int number = first;
      for (;
          arrivals[number] < 0 && arrivals[number] != UNKNOWN && !visited.get(number);
          number = numberIn(arrivals[number])) {
        visited.set(number);
        trail[depth++] = number;
      }
      long place = arrivals[number];
      if (depth > 0 && place < 0) {
        place = cycles ? (long) milestone(number) << Integer.SIZE : UNKNOWN;
      }
      while (depth > 0) {
        int next = trail[--depth];
        place = place == UNKNOWN ? UNKNOWN : place + (int) arrivals[next];
        arrivals[next] = place;
      }
    }
  }

  /** Makes a block's places final, and gives its first node that no head leads to, or the size. */
  private int addMilestones(int block) {
    int firstUnknown = size;
    for (int node = end(block) - 1; node >= block * blockLength; node--) {
      long place = places[node];
      if (place < 0) {
        long base = place >> Integer.SIZE == UNKNOWN ? UNKNOWN : arrivals[numberIn(place)];
        places[node] = base == UNKNOWN ? UNKNOWN : base + (int) place;
        firstUnknown = base == UNKNOWN ? node : firstUnknown;
      }
    }
    return firstUnknown;
  }
}

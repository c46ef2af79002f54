package dev.lockstep.cpu.loop;

import java.util.Arrays;
import java.util.List;

/**
 * Runs an inner loop for a whole strip: a few masked turns for every element, over and over until
 * all are done. Once finished elements waste enough, their results are put away and the others are
 * packed together, so a few slow elements cannot hold up the rest.
 */
final class Repetition implements Pass {
  /** Instructions, for each element, to pack one strip and to put one result away. */
  private static final int PACK_COST = 8;

  private static final int SCATTER_COST = 32;

  private static final int SAMPLES = 24;
  private static final int[] ALL_DONE = new int[Bank.STRIP];

  /** Rounds after which a loop may be one that never ends, on a value that an error left behind. */
  private static final int LONG_RUN = 1 << 12;

  /**
   * The passes of any inner loop.
   *
   * @param turns takes the varying state some turns on
   * @param uniformTurns then does the same for state that all elements share
   */
  record Code(Pass enter, Pass turns, Pass uniformTurns, Pass leave) {
    void round(Frame frame, int count, int number) {
      turns.run(frame, count);
      uniformTurns.run(frame, 1);
      frame.poll(number % LONG_RUN == 0);
    }
  }

  /** A loop that all elements leave at once, as when it counts to a captured number. */
  record Together(Code code, Address running) implements Pass {
    @Override
    public void run(Frame frame, int count) {
      code.enter().run(frame, count);
      for (int rounds = 1; ((int[]) frame.array(running))[running.distance()] != 0; rounds++) {
        code.round(frame, count, rounds);
      }
      code.leave().run(frame, count);
    }

    @Override
    public void describe(List<String> statuses) {
      code.turns().describe(statuses);
    }
  }

  /**
   * The scratch that this class itself touches.
   *
   * @param running 1 for each element that is not done
   * @param origins where each element was before any packing
   * @param packed how many strips are packed
   */
  record Strips(
      Address running, Address origins, List<Address> results, List<Address> homes, int packed) {}

  private final Code code;

  /** Copies the results to their homes, by each element's origin. */
  private final Pass putAway;

  private final Pass pack;
  private final Strips strips;
  private final int roundCost;
  private final int packingCost;

  /** A round may run past the last element up to a multiple of this, which spares it a tail. */
  private final int multiple;

  Repetition(Code code, Pass putAway, Pass pack, Strips strips, int roundCost, int multiple) {
    this.code = code;
    this.putAway = putAway;
    this.pack = pack;
    this.strips = strips;
    this.roundCost = roundCost;
    this.packingCost = PACK_COST * strips.packed() + SCATTER_COST * strips.results().size();
    this.multiple = multiple;
  }

  @Override
  public void run(Frame frame, int count) {
    code.enter().run(frame, count);
    int[] ints = (int[]) frame.array(strips.running());
    int first = strips.running().distance();
    int present = count;
    int covered = count;
    long wasted = 0;
    for (int rounds = 1; ; rounds++) {
      code.round(frame, covered, rounds);
      if (Arrays.mismatch(ints, first, first + present, ALL_DONE, 0, present) < 0) {
        break;
      }
      wasted += (long) Math.max(0, covered - covering(estimate(ints, first, present))) * roundCost;
      if (wasted > (long) covered * packingCost) {
        pack(frame, present, present == count);
        present = frame.packed;
        covered = Math.min(covered, covering(present));
        Arrays.fill(ints, first, first + present, 1);
        Arrays.fill(ints, first + present, first + covered, 0);
        wasted = 0;
      }
    }
    if (present < count) {
      putAway.run(frame, present);
      copy(frame, strips.homes(), strips.results(), count);
    }
    code.leave().run(frame, count);
  }

  private void pack(Frame frame, int present, boolean isFirst) {
    if (isFirst) {
      copy(frame, strips.results(), strips.homes(), present);
      int[] ints = (int[]) frame.array(strips.origins());
      int first = strips.origins().distance();
      for (int i = 0; i < present; i++) {
        ints[first + i] = i;
      }
    } else {
      putAway.run(frame, present);
    }
    pack.run(frame, present);
  }

  private int covering(int elements) {
    return elements + (-elements & (multiple - 1));
  }

  /** About how many are running. Counting them all would take as long as a short round. */
  private static int estimate(int[] flags, int first, int count) {
    int step = count / SAMPLES | 1;
    int sum = 0;
    for (int i = first; i < first + count; i += step) {
      sum += flags[i];
    }
    return Math.max(1, sum * step);
  }

  private static void copy(Frame frame, List<Address> sources, List<Address> targets, int count) {
    for (int i = 0; i < sources.size(); i++) {
      Address from = sources.get(i);
      Address to = targets.get(i);
      System.arraycopy(frame.array(from), from.distance(), frame.array(to), to.distance(), count);
    }
  }

  @Override
  public void describe(List<String> statuses) {
    code.turns().describe(statuses);
  }
}

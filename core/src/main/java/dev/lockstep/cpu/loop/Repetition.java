package dev.lockstep.cpu.loop;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs an inner loop for a whole strip: a few masked turns for every element, over and over until
 * all are done. Once finished elements waste enough, their results are put away and the others are
 * packed together, so a few slow elements cannot hold up the rest.
 */
final class Repetition implements Pass {
  /** Instructions, for each element, to pack one strip and to put one result away. */
  private static final int PACK_COST = 8;

  private static final int SCATTER_COST = 32;

  /** Rounds after which a loop may be one that never ends, on a value that an error left behind. */
  private static final int LONG_RUN = 1 << 12;

  /**
   * The passes.
   *
   * @param turns takes the varying state some turns on
   * @param uniformTurns does the same for state that all elements share
   * @param putAway copies the results to their homes, by each element's origin
   */
  record Code(
      Pass enter, Pass turns, @Nullable Pass uniformTurns, Pass putAway, Pass pack, Pass leave) {}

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
  private final Strips strips;
  private final int roundCost;
  private final int packingCost;

  /** A round may run past the last element up to a multiple of this, which spares it a tail. */
  private final int multiple;

  Repetition(Code code, Strips strips, int roundCost, int multiple) {
    this.code = code;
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
      code.turns().run(frame, covered);
      int running = sum(ints, first, present);
      if (running == 0) {
        break;
      }
      if (code.uniformTurns() != null) {
        code.uniformTurns().run(frame, 1);
      }
      int needed = Math.min(covered, running + (-running & (multiple - 1)));
      wasted += (long) (covered - needed) * roundCost;
      if (wasted > (long) covered * packingCost) {
        pack(frame, present, present == count);
        Arrays.fill(ints, first, first + running, 1);
        Arrays.fill(ints, first + running, first + needed, 0);
        present = running;
        covered = needed;
        wasted = 0;
      }
      frame.poll(rounds % LONG_RUN == 0);
    }
    if (present < count) {
      code.putAway().run(frame, present);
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
      code.putAway().run(frame, present);
    }
    code.pack().run(frame, present);
  }

  private static int sum(int[] flags, int first, int count) {
    int sum = 0;
    for (int i = first; i < first + count; i++) {
      sum += flags[i];
    }
    return sum;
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

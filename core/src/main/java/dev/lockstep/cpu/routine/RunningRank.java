package dev.lockstep.cpu.routine;

import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.List;

/**
 * Slides a sorted copy of a window along each row. A step moves only the keys between two places.
 */
final class RunningRank implements TunedRoutine {
  /** Windows in a task, as a multiple of the width, since each task starts with a sort. */
  private static final int WIDTHS = 16;

  private static final int MIN_TASK = 1 << 12;

  private final int rows;
  private final int windows;
  private final int width;
  private final int place;

  RunningRank(Shape result, int width, int place) {
    this.windows = (int) result.extent(result.rank() - 1);
    this.rows = (int) (result.size() / windows);
    this.width = width;
    this.place = place;
  }

  @Override
  public void run(List<Object> operands, Object result, Team team) {
    Object operand = operands.getFirst();
    int parts = (int) Math.max(1, windows / Math.max(MIN_TASK, (long) WIDTHS * width));
    team.share(
        rows * parts,
        (_, task) -> {
          int row = task / parts;
          int first = Team.start(windows, parts, task % parts);
          int count = Team.start(windows, parts, task % parts + 1) - first;
          slide(
              (long[]) operand,
              row * (windows + width - 1) + first,
              (long[]) result,
              row * windows + first,
              count);
        });
  }

  private void slide(long[] keys, int from, long[] results, int to, int count) {
    long[] sorted = Arrays.copyOfRange(keys, from, from + width);
    Arrays.sort(sorted);
    results[to] = sorted[place];
    for (int i = 1; i < count; i++) {
      long entering = keys[from + i + width - 1];
      int gap = countBelow(sorted, keys[from + i - 1]);
      int slot = countBelow(sorted, entering);
      if (slot > gap) {
        System.arraycopy(sorted, gap + 1, sorted, gap, --slot - gap);
      } else {
        System.arraycopy(sorted, slot, sorted, slot + 1, gap - slot);
      }
      sorted[slot] = entering;
      results[to + i] = sorted[place];
    }
  }

  /** A bisection whose only branch is the loop's. */
  private static int countBelow(long[] sorted, long key) {
    int base = 0;
    for (int left = sorted.length; left > 1; left -= left / 2) {
      base += sorted[base + left / 2 - 1] < key ? left / 2 : 0;
    }
    return base + (sorted[base] < key ? 1 : 0);
  }

  @Override
  public String algorithm() {
    return "a sorted window that slides";
  }
}

package dev.lockstep.cpu.routine;

import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;

/**
 * List ranking in linear work. One node in every 64 is a milestone. The stretches between
 * milestones are walked many at a time, so that their cache misses overlap; then the milestones are
 * ranked, and each node adds its own distance.
 *
 * @param cycles whether every node must be on a cycle, and is to be labelled with its least node
 */
record ListRanker(int size, boolean cycles) implements TunedRoutine {
  @Override
  public void run(List<Object> operands, Object result, Team team) {
    Object operand = operands.getFirst();
    long[] places = cycles ? (long[]) team.borrow(ScalarType.I64, size) : (long[]) result;
    ListWalk walk = new ListWalk((int[]) operand, size, places, team);
    walk.rank(cycles);
    if (cycles) {
      label(places, (int[]) result);
      team.giveBack(places);
    }
  }

  /** The first node that is met with some head is the least of its cycle. */
  private void label(long[] places, int[] labels) {
    Arrays.fill(labels, 0, size, -1);
    for (int node = 0; node < size; node++) {
      int head = (int) (places[node] >>> Integer.SIZE);
      labels[head] = labels[head] < 0 ? node : labels[head];
      labels[node] = labels[head];
    }
  }

  @Override
  public String algorithm() {
    return "interleaved walks between milestones";
  }
}

package dev.lockstep.sparse;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Fiduccia and Mattheyses's improvement of a bisection. A pass moves points across, the most
 * gainful first and each only once, even at a loss, and then goes back to the best state it met.
 */
final class Refinement {
  private static final int PASSES = 12;

  /** How many moves a pass makes past its best state, besides a tenth of the points. */
  private static final int PATIENCE = 50;

  /** The share of the first side's work that it may be off by. It compounds at each level. */
  private static final double TOLERANCE = 0.004;

  private record Move(int point, int gain, long time) {}

  // Among equals the newest goes first, which moves a whole cluster before starting on another.
  private static final Comparator<Move> BEST_FIRST =
      Comparator.comparingInt(Move::gain).thenComparingLong(Move::time).reversed();

  private final Adjacency graph;
  private final Work work;
  private final int[] sides;
  private final int[] gains;
  private final List<Queue<Move>> queues =
      List.of(new PriorityQueue<>(BEST_FIRST), new PriorityQueue<>(BEST_FIRST));

  /** How many points each side can lose, and still have one for each of its pieces. */
  private final int[] spare;

  private final double allowed;

  /** The first side's work, less its due. */
  private double excess;

  private long time;

  /** It changes the sides, which are 0 or 1, in place. Side 0 is for {@code pieces / 2} pieces. */
  Refinement(Adjacency graph, Work work, int[] sides, int pieces) {
    this.graph = graph;
    this.work = work;
    this.sides = sides;
    this.gains = new int[sides.length];
    int first = pieces / 2;
    this.spare = new int[] {-first, first - pieces};
    double[] loads = new double[2];
    for (int point = 0; point < sides.length; point++) {
      spare[sides[point]]++;
      loads[sides[point]] += work.at(point);
      for (int i = 0; i < graph.degree(point); i++) {
        gains[point] += sides[graph.neighbour(point, i)] == sides[point] ? -1 : 1;
      }
    }
    double due = (loads[0] + loads[1]) / pieces * first;
    this.excess = loads[0] - due;
    this.allowed = Math.max(Math.abs(excess), TOLERANCE * due);
  }

  void run() {
    for (int i = 0; i < PASSES; i++) {
      if (!pass()) {
        return;
      }
    }
  }

  /** Whether it found a smaller cut, or as small a one with a better balance. */
  private boolean pass() {
    queues.forEach(Queue::clear);
    for (int point = 0; point < sides.length; point++) {
      if (gains[point] > -graph.degree(point)) {
        offer(point);
      }
    }
    boolean[] locked = new boolean[sides.length];
    int[] moved = new int[sides.length];
    int count = 0;
    int kept = 0;
    long gained = 0;
    long bestGain = 0;
    double bestExcess = Math.abs(excess);
    while (count - kept < PATIENCE + sides.length / 10) {
      Move move = next(locked);
      if (move == null) {
        break;
      }
      int point = move.point();
      locked[point] = true;
      moved[count++] = point;
      gained += move.gain();
      flip(point);
      for (int i = 0; i < graph.degree(point); i++) {
        if (!locked[graph.neighbour(point, i)]) {
          offer(graph.neighbour(point, i));
        }
      }
      double off = Math.abs(excess);
      if (off <= allowed && (gained > bestGain || (gained == bestGain && off < bestExcess))) {
        kept = count;
        bestGain = gained;
        bestExcess = off;
      }
    }
    while (count > kept) {
      flip(moved[--count]);
    }
    return kept > 0;
  }

  /** The best move of all, or the heavy side's best while the balance is off. */
  private @Nullable Move next(boolean[] locked) {
    Move first = excess < -allowed ? null : best(0, locked);
    Move second = excess > allowed ? null : best(1, locked);
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    return BEST_FIRST.compare(first, second) < 0 ? first : second;
  }

  /** Stale moves are dropped here, because a heap cannot cheaply change one. */
  private @Nullable Move best(int side, boolean[] locked) {
    Queue<Move> queue = queues.get(side);
    Move top = queue.peek();
    while (top != null && (locked[top.point()] || top.gain() != gains[top.point()])) {
      queue.remove();
      top = queue.peek();
    }
    return spare[side] > 0 ? top : null;
  }

  private void offer(int point) {
    queues.get(sides[point]).add(new Move(point, gains[point], time++));
  }

  private void flip(int point) {
    int from = sides[point];
    sides[point] = 1 - from;
    spare[from]--;
    spare[1 - from]++;
    excess += from == 0 ? -work.at(point) : work.at(point);
    gains[point] = -gains[point];
    for (int i = 0; i < graph.degree(point); i++) {
      int other = graph.neighbour(point, i);
      gains[other] += sides[other] == from ? 2 : -2;
    }
  }
}

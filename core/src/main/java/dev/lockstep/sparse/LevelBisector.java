package dev.lockstep.sparse;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Bisects a graph between its breadth-first levels, and then refines the cut. */
final class LevelBisector implements Bisector {
  private static final int SWEEPS = 2;

  private final Adjacency whole;
  private final Work work;
  private final int[] places;

  LevelBisector(Adjacency whole, Work work) {
    this.whole = whole;
    this.work = work;
    this.places = new int[whole.size()];
  }

  @Override
  public int bisect(int[] points, int pieces) {
    int[] sides = sides(whole.among(points, places), work.among(points), pieces);
    int[] first = onSide(points, sides, 0);
    int[] second = onSide(points, sides, 1);
    System.arraycopy(first, 0, points, 0, first.length);
    System.arraycopy(second, 0, points, first.length, second.length);
    return first.length;
  }

  /** Each sweep starts where the last ended, at a pseudo-peripheral point of each component. */
  private static int[] sides(Adjacency graph, Work work, int pieces) {
    int[] order = graph.levels(IntStream.range(0, graph.size()).toArray());
    int[] best = {};
    long least = Long.MAX_VALUE;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      order = graph.levels(reversed(order));
      int[] sides = new int[graph.size()];
      for (int place = work.middle(order, pieces, 1); place < order.length; place++) {
        sides[order[place]] = 1;
      }
      new Refinement(graph, work, sides, pieces).run();
      long cut = graph.cut(sides);
      if (cut < least) {
        least = cut;
        best = sides;
      }
    }
    return best;
  }

  private static int[] onSide(int[] points, int[] sides, int side) {
    return IntStream.range(0, points.length)
        .filter(place -> sides[place] == side)
        .map(place -> points[place])
        .toArray();
  }

  private static int[] reversed(int[] order) {
    int[] result = new int[order.length];
    Arrays.setAll(result, place -> order[order.length - 1 - place]);
    return result;
  }
}

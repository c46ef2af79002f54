package dev.lockstep.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A way to divide points in two, and so into any number of pieces. */
@FunctionalInterface
interface Bisector {
  /**
   * Reorders the points in place, and says how many leading ones go to the first {@code pieces / 2}
   * pieces.
   */
  int bisect(int[] points, int pieces);

  default List<int[]> divide(int[] points, int pieces) {
    if (pieces == 1) {
      return List.of(points);
    }
    int middle = bisect(points, pieces);
    List<int[]> all = new ArrayList<>(divide(Arrays.copyOf(points, middle), pieces / 2));
    all.addAll(divide(Arrays.copyOfRange(points, middle, points.length), pieces - pieces / 2));
    return List.copyOf(all);
  }
}

package dev.lockstep.sparse;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.util.Arrays;

/** An undirected graph without loops. It lists each edge at both of its ends. */
final class Adjacency {
  private final int[] offsets;
  private final int[] ends;

  private Adjacency(int[] offsets, int[] ends) {
    this.offsets = offsets;
    this.ends = ends;
  }

  /** Two points are neighbours if either has an entry for the other, whatever its value. */
  static Adjacency of(SparseMatrix matrix) {
    if (matrix.height() != matrix.width()) {
      throw new IllegalArgumentException("partition: " + matrix + " is not square");
    }
    NdArray apart = matrix.rows().ne(matrix.columns()).eval();
    NdArray rows = matrix.rows().get(apart);
    NdArray columns = matrix.columns().get(apart);
    SparseMatrix both =
        SparseMatrix.ofCoordinates(
            matrix.height(),
            matrix.width(),
            Lockstep.concatenate(rows, columns),
            Lockstep.concatenate(columns, rows),
            Lockstep.scalar(1));
    return new Adjacency(both.offsets().toIntArray(), both.columns().toIntArray());
  }

  int size() {
    return offsets.length - 1;
  }

  int degree(int point) {
    return offsets[point + 1] - offsets[point];
  }

  int neighbour(int point, int which) {
    return ends[offsets[point] + which];
  }

  /** How many edges join points with unequal labels. */
  long cut(int[] labels) {
    long crossings = 0;
    for (int point = 0; point < size(); point++) {
      for (int i = 0; i < degree(point); i++) {
        crossings += labels[point] == labels[neighbour(point, i)] ? 0 : 1;
      }
    }
    return crossings / 2;
  }

  /**
   * The graph among some points, numbered by their places in the list.
   *
   * @param places scratch with room for every point; it need not be cleared, which would make many
   *     small subgraphs quadratic
   */
  Adjacency among(int[] points, int[] places) {
    int most = 0;
    for (int place = 0; place < points.length; place++) {
      places[points[place]] = place;
      most += degree(points[place]);
    }
    int[] starts = new int[points.length + 1];
    int[] kept = new int[most];
    int count = 0;
    for (int place = 0; place < points.length; place++) {
      for (int i = 0; i < degree(points[place]); i++) {
        int other = neighbour(points[place], i);
        if (places[other] < points.length && points[places[other]] == other) {
          kept[count++] = places[other];
        }
      }
      starts[place + 1] = count;
    }
    return new Adjacency(starts, Arrays.copyOf(kept, count));
  }

  /** Each component in turn, by breadth-first levels from its first point among the seeds. */
  int[] levels(int[] seeds) {
    int[] order = new int[size()];
    boolean[] seen = new boolean[size()];
    int head = 0;
    int tail = 0;
    for (int seed : seeds) {
      if (!seen[seed]) {
        seen[seed] = true;
        order[tail++] = seed;
      }
      while (head < tail) {
        int point = order[head++];
        for (int i = 0; i < degree(point); i++) {
          int other = neighbour(point, i);
          if (!seen[other]) {
            seen[other] = true;
            order[tail++] = other;
          }
        }
      }
    }
    return order;
  }
}

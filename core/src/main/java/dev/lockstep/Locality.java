package dev.lockstep;

import java.util.Arrays;

/**
 * How well a sparse product's reads of its vector stay in cache, and a numbering under which they
 * do.
 */
final class Locality {
  // A core's own cache, in doubles.
  private static final int LINE = 8;
  private static final int LINES = 4096;

  private static final int SAMPLES = 8;
  private static final int SAMPLED_ENTRIES = 1 << 15;

  /** Rows are put in order of length among this many, so that loops over them end predictably. */
  private static final int WINDOW = 512;

  private Locality() {}

  /** The share of reads that miss, on a few runs of entries. */
  static double misses(Sparsity sparsity) {
    if (sparsity.width() <= 2 * LINE * LINES) {
      return 0;
    }
    int run = Math.min(SAMPLED_ENTRIES, sparsity.entries() / SAMPLES);
    int[] lines = new int[LINES];
    long misses = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      int first = sparsity.entries() / SAMPLES * sample;
      for (int entry = first; entry < first + run; entry++) {
        int line = sparsity.columns()[entry] / LINE;
        misses += lines[line % LINES] == line ? 0 : 1;
        lines[line % LINES] = line;
      }
    }
    return (double) misses / Math.max(1, SAMPLES * run);
  }

  /** The rows of a square matrix breadth first, as Cuthill and McKee take them. */
  static int[] order(Sparsity sparsity) {
    int[] order = new int[sparsity.height()];
    boolean[] seen = new boolean[order.length];
    for (int done = 0, found = 0, seed = 0; done < order.length; done++) {
      if (done == found) {
        while (seen[seed]) {
          seed++;
        }
        seen[seed] = true;
        order[found++] = seed;
      }
      for (int entry = sparsity.offsets()[order[done]];
          entry < sparsity.offsets()[order[done] + 1];
          entry++) {
        int column = sparsity.columns()[entry];
        if (!seen[column]) {
          seen[column] = true;
          order[found++] = column;
        }
      }
    }
    long[] keys = new long[WINDOW];
    for (int first = 0; first < order.length; first += WINDOW) {
      int[] rows = Arrays.copyOfRange(order, first, first + Math.min(WINDOW, order.length - first));
      for (int i = 0; i < rows.length; i++) {
        keys[i] = (long) sparsity.length(rows[i]) * WINDOW + i;
      }
      Arrays.sort(keys, 0, rows.length);
      for (int i = 0; i < rows.length; i++) {
        order[first + i] = rows[(int) (keys[i] % WINDOW)];
      }
    }
    return order;
  }

  static int[] inverse(int[] order) {
    int[] places = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      places[order[i]] = i;
    }
    return places;
  }
}

package dev.lockstep;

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

  private static final int LONG_ROW = 32;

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
    int[] lengths = new int[order.length];
    boolean[] seen = new boolean[order.length];
    for (int done = 0, found = 0, seed = 0; done < order.length; done++) {
      if (done == found) {
        while (seen[seed]) {
          seed++;
        }
        seen[seed] = true;
        order[found++] = seed;
      }
      int first = sparsity.offsets()[order[done]];
      lengths[done] = sparsity.length(order[done]);
      for (int entry = first; entry < first + lengths[done] && found < order.length; entry++) {
        // Written whether it is new or not, which needs no branch.
        int column = sparsity.columns()[entry];
        order[found] = column;
        found += seen[column] ? 0 : 1;
        seen[column] = true;
      }
    }
    return byLengthInWindows(order, lengths);
  }

  private static int[] byLengthInWindows(int[] order, int[] lengths) {
    int[] sorted = new int[order.length];
    for (int first = 0, end; first < order.length; first = end) {
      end = first + Math.min(WINDOW, order.length - first);
      int[] starts = new int[LONG_ROW + 2];
      starts[0] = first;
      for (int i = first; i < end; i++) {
        starts[Math.min(lengths[i], LONG_ROW) + 1]++;
      }
      for (int length = 1; length < starts.length; length++) {
        starts[length] += starts[length - 1];
      }
      for (int i = first; i < end; i++) {
        sorted[starts[Math.min(lengths[i], LONG_ROW)]++] = order[i];
      }
    }
    return sorted;
  }

  static int[] inverse(int[] order) {
    int[] places = new int[order.length];
    for (int i = 0; i < order.length; i++) {
      places[order[i]] = i;
    }
    return places;
  }
}

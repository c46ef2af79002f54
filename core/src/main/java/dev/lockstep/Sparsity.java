package dev.lockstep;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Where a sparse matrix has entries, in compressed rows: those of row {@code r} are the ones from
 * {@code offsets[r]} up to {@code offsets[r + 1]}. Nothing writes to the arrays.
 */
@SuppressWarnings("ArrayRecordComponent")
record Sparsity(int width, int[] offsets, int[] columns) {
  /** Up to this length, counting each key's place beats a sort's unpredictable branches. */
  private static final int SHORT_ROW = 12;

  /** A sparsity, and for each of its entries the one that it came from. */
  record Sorted(Sparsity sparsity, int[] sources) {}

  /** By row and column. Equal places stay, in their order. */
  static Sorted sort(int height, int width, int[] rows, int[] columns) {
    int[] offsets = new int[height + 1];
    for (int row : rows) {
      offsets[row]++;
    }
    for (int row = 0; row < height; row++) {
      offsets[row + 1] += offsets[row];
    }
    long[] keys = new long[rows.length];
    for (int entry = rows.length - 1; entry >= 0; entry--) {
      keys[--offsets[rows[entry]]] = key(columns[entry], entry);
    }
    return ofKeys(width, offsets, keys);
  }

  private static long key(int column, int source) {
    return (long) column << Integer.SIZE | source;
  }

  private static Sorted ofKeys(int width, int[] offsets, long[] keys) {
    int[] columns = new int[keys.length];
    int[] sources = new int[keys.length];
    for (int row = 0; row < offsets.length - 1; row++) {
      int from = offsets[row];
      int to = offsets[row + 1];
      boolean isShort = to - from <= SHORT_ROW;
      if (!isShort) {
        Arrays.sort(keys, from, to);
      }
      for (int entry = from; entry < to; entry++) {
        int place = isShort ? from + countBelow(keys, from, to, keys[entry]) : entry;
        columns[place] = (int) (keys[entry] >> Integer.SIZE);
        sources[place] = (int) keys[entry];
      }
    }
    return new Sorted(new Sparsity(width, offsets, columns), sources);
  }

  private static int countBelow(long[] keys, int from, int to, long key) {
    int count = 0;
    for (int entry = from; entry != to; entry++) {
      count += (int) ((keys[entry] - key) >>> (Long.SIZE - 1));
    }
    return count;
  }

  /** For a square matrix: row and column {@code order[i]} become the i-th. */
  Sorted renumbered(int[] order, int[] places) {
    int[] moved = new int[offsets.length];
    long[] keys = new long[entries()];
    for (int row = 0, count = 0; row < order.length; row++) {
      for (int entry = offsets[order[row]]; entry < offsets[order[row] + 1]; entry++) {
        keys[count++] = key(places[columns[entry]], entry);
      }
      moved[row + 1] = count;
    }
    return ofKeys(width, moved, keys);
  }

  int height() {
    return offsets.length - 1;
  }

  int entries() {
    return columns.length;
  }

  int length(int row) {
    return offsets[row + 1] - offsets[row];
  }

  int longest() {
    return IntStream.range(0, height()).map(this::length).max().orElse(0);
  }

  /** Each entry's row. */
  int[] rows() {
    int[] rows = new int[entries()];
    for (int row = 0; row < height(); row++) {
      Arrays.fill(rows, offsets[row], offsets[row + 1], row);
    }
    return rows;
  }

  /** For each entry, how many places come before its own. */
  int[] places() {
    int[] places = new int[entries()];
    for (int row = 0, place = -1; row < height(); row++) {
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        place += entry > offsets[row] && columns[entry] == columns[entry - 1] ? 0 : 1;
        places[entry] = place;
      }
    }
    return places;
  }

  /** With just these entries, which are in rising order. */
  Sparsity only(int[] kept) {
    int[] fewer = new int[offsets.length];
    for (int row = 0, count = 0; row < height(); row++) {
      while (count < kept.length && kept[count] < offsets[row + 1]) {
        count++;
      }
      fewer[row + 1] = count;
    }
    return new Sparsity(width, fewer, Arrays.stream(kept).map(entry -> columns[entry]).toArray());
  }

  /** The rows from shortest to longest, and otherwise in order. */
  int[] byLength() {
    int[] lengths = IntStream.range(0, height()).map(this::length).toArray();
    return sort(longest() + 1, 1, lengths, new int[lengths.length]).sources();
  }
}

package dev.lockstep;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Where a sparse matrix has entries, in compressed rows: those of row {@code r} are the ones from
 * {@code offsets[r]} up to {@code offsets[r + 1]}. Once it is made, nothing writes to the arrays.
 */
@SuppressWarnings("ArrayRecordComponent")
record Sparsity(int width, int[] offsets, int[] columns) {
  /** Up to this length, counting each key's place beats a sort's unpredictable branches. */
  private static final int SHORT_ROW = 12;

  /** A sparsity, and for each of its entries the one that it came from. */
  record Sorted(Sparsity sparsity, int[] sources) {
    private void set(int entry, int column, int source) {
      sparsity.columns()[entry] = column;
      sources[entry] = source;
    }
  }

  /** By row and column. Equal places stay, in their order. */
  static Sorted sort(int height, int width, int[] rows, int[] columns) {
    int[] offsets = new int[height + 1];
    for (int row : rows) {
      offsets[row]++;
    }
    for (int row = 0; row < height; row++) {
      offsets[row + 1] += offsets[row];
    }
    Sorted sorted = unsorted(width, offsets, rows.length);
    for (int entry = rows.length - 1; entry >= 0; entry--) {
      sorted.set(--offsets[rows[entry]], columns[entry], entry);
    }
    return withRowsSorted(sorted);
  }

  private static Sorted unsorted(int width, int[] offsets, int entries) {
    return new Sorted(new Sparsity(width, offsets, new int[entries]), new int[entries]);
  }

  private static Sorted withRowsSorted(Sorted sorted) {
    int[] offsets = sorted.sparsity().offsets();
    int[] columns = sorted.sparsity().columns();
    long[] keys = new long[SHORT_ROW];
    for (int row = 0; row < offsets.length - 1; row++) {
      int first = offsets[row];
      int length = offsets[row + 1] - first;
      int falls = 0;
      for (int i = 1; i < length; i++) {
        falls |= columns[first + i] - columns[first + i - 1];
      }
      if (falls >= 0) {
        continue;
      }
      keys = keys.length < length ? new long[length] : keys;
      for (int i = 0; i != length; i++) {
        keys[i] = (long) columns[first + i] << Integer.SIZE | sorted.sources()[first + i];
      }
      if (length > SHORT_ROW) {
        Arrays.sort(keys, 0, length);
      }
      for (int i = 0; i != length; i++) {
        int place = length > SHORT_ROW ? i : countBelow(keys, length, keys[i]);
        sorted.set(first + place, (int) (keys[i] >> Integer.SIZE), (int) keys[i]);
      }
    }
    return sorted;
  }

  private static int countBelow(long[] keys, int length, long key) {
    int count = 0;
    for (int i = 0; i != length; i++) {
      count += (int) ((keys[i] - key) >>> (Long.SIZE - 1));
    }
    return count;
  }

  /** For a square matrix: row and column {@code order[i]} become the i-th. */
  Sorted renumbered(int[] order, int[] places) {
    int[] moved = new int[offsets.length];
    for (int row = 0; row < order.length; row++) {
      moved[row + 1] = moved[row] + length(order[row]);
    }
    // The old rows are read in order, since scattered writes stall less than scattered reads.
    Sorted sorted = unsorted(width, moved, entries());
    for (int row = 0; row < order.length; row++) {
      int shift = moved[places[row]] - offsets[row];
      for (int entry = offsets[row]; entry != offsets[row + 1]; entry++) {
        sorted.set(entry + shift, places[columns[entry]], entry);
      }
    }
    return withRowsSorted(sorted);
  }

  boolean repeatsAPlace() {
    for (int row = 0; row < height(); row++) {
      for (int entry = offsets[row] + 1; entry < offsets[row + 1]; entry++) {
        if (columns[entry] == columns[entry - 1]) {
          return true;
        }
      }
    }
    return false;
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
      for (int entry = offsets[row]; entry != offsets[row + 1]; entry++) {
        rows[entry] = row;
      }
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

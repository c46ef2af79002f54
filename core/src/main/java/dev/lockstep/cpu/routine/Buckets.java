package dev.lockstep.cpu.routine;

import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Ranges of keys that hold about equal shares of a row, chosen from a sample. A table on the top
 * bits finds most keys' bucket at once. A cell in which keys crowd has a table of its own for the
 * next bits, and a key that is very common ends up with a bucket to itself.
 */
final class Buckets {
  /** Samples for each bucket. */
  static final int OVERSAMPLING = 12;

  private static final int CROWDED = 4 * OVERSAMPLING;
  private static final int INNER_BITS = 10;

  /**
   * The first is the top one. An entry is a bucket, or the complement of another table's number.
   */
  private final List<short[]> tables = new ArrayList<>();

  /** The least key of each bucket. */
  private final List<Long> lows = new ArrayList<>();

  private final long[] sample;
  private final Range keys;

  /** Keys beyond these go with the nearer one. */
  private final Range covered;

  private final int shift;

  // While the tables are built: the samples that have a bucket, and how many the last one has.
  private int taken;
  private int inLast;

  Buckets(long[] sample, Range keys, int topBits) {
    Arrays.sort(sample);
    this.sample = sample;
    this.keys = keys;
    this.covered =
        new Range(
            Math.max(sample[0], keys.min() + 1) - 1,
            Math.min(sample[sample.length - 1], keys.max() - 1) + 1);
    long span = covered.max() - covered.min();
    this.shift = Math.max(0, SmallSort.bits(span) - topBits);
    lows.add(keys.min());
    addTable(0, (int) (span >>> shift) + 1, shift);
  }

  /** For cells of 2^width keys, from an offset in the covered range. */
  private int addTable(long offset, int cells, int width) {
    int number = tables.size();
    short[] table = new short[cells];
    tables.add(table);
    for (int cell = 0; cell < cells; cell++) {
      long start = offset + ((long) cell << width);
      int count = 0;
      while (taken + count < sample.length
          && (sample[taken + count] - covered.min() - start) >>> width == 0) {
        count++;
      }
      int inner = Math.max(0, width - INNER_BITS);
      table[cell] =
          (short)
              (count > CROWDED && width > 0
                  ? ~addTable(start, 1 << (width - inner), inner)
                  : bucketFor(start, count));
    }
    return number;
  }

  private int bucketFor(long start, int count) {
    boolean isInside =
        start != 0 && Long.compareUnsigned(start, covered.max() - covered.min()) <= 0;
    if (isInside && (inLast >= OVERSAMPLING || count > CROWDED)) {
      lows.add(covered.min() + start);
      inLast = 0;
    }
    taken += count;
    inLast += count;
    return lows.size() - 1;
  }

  int count() {
    return lows.size();
  }

  long low(int bucket) {
    return lows.get(bucket);
  }

  long high(int bucket) {
    return bucket + 1 < lows.size() ? lows.get(bucket + 1) - 1 : keys.max();
  }

  /** Leaves the bucket of each of the tools' keys in their digits. */
  void classify(SortTools tools, int count) {
    tools.findDigits(tools.keys, 0, count, covered, shift, Integer.MAX_VALUE);
    int[] digits = tools.digits;
    short[] top = tables.getFirst();
    for (int i = 0; i < count; i++) {
      digits[i] = top[digits[i]];
    }
    if (tables.size() > 1) {
      descend(tools, count);
    }
  }

  /** Lists the keys that need another table, level by level, since a branch would go at random. */
  private void descend(SortTools tools, int count) {
    int[] digits = tools.digits;
    int[] crowded = tools.marked;
    int marked = 0;
    for (int i = 0; i < count; i++) {
      crowded[marked] = i;
      marked += digits[i] >>> 31;
    }
    for (int width = shift; marked > 0; ) {
      width = Math.max(0, width - INNER_BITS);
      int left = 0;
      for (int i = 0; i < marked; i++) {
        int at = crowded[i];
        short[] table = tables.get(~digits[at]);
        long offset =
            Math.min(Math.max(SortJob.itemAt(tools.keys, at), covered.min()), covered.max())
                - covered.min();
        digits[at] = table[(int) (offset >>> width) & (table.length - 1)];
        crowded[left] = at;
        left += digits[at] >>> 31;
      }
      marked = left;
    }
  }
}

package dev.lockstep.cpu.routine;

import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/**
 * Ranges of keys that hold about equal shares of a row, chosen from a sample. A table on the top
 * bits finds most keys' bucket at once. Where keys crowd, it narrows a bisection instead, and a key
 * that is very common has a bucket to itself.
 */
final class Buckets {
  /** Samples for each bucket. */
  static final int OVERSAMPLING = 12;

  /** How many shares a bucket may take before it is split inside a cell of the table. */
  private static final int CROWDED = 6;

  /** The least key of each. */
  private final long[] lows;

  /** For each cell, its first bucket; or the complement of that, if it has several. */
  private final short[] table;

  private final long origin;
  private final long last;
  private final int shift;

  Buckets(long[] sample, int cellBits) {
    Arrays.sort(sample);
    this.origin = sample[0];
    this.last = sample[sample.length - 1];
    this.shift = Math.max(0, RadixSort.bits(last - origin) - cellBits);
    this.lows = lows(sample);
    this.table = new short[cellOf(last) + 1];
    for (int bucket = 0, from = 0; bucket < lows.length; bucket++) {
      int to = bucket + 1 < lows.length ? cellOf(lows[bucket + 1]) : table.length;
      Arrays.fill(table, Math.min(from, to), to, (short) bucket);
      boolean inside = to < table.length && (to == 0 || lowOfCell(to) != lows[bucket + 1]);
      if (inside && from <= to) {
        table[to] = (short) ~bucket;
      }
      from = Math.max(from, inside ? to + 1 : to);
    }
  }

  private long[] lows(long[] sample) {
    TreeSet<Long> chosen = new TreeSet<>(List.of(Long.MIN_VALUE));
    for (int at = OVERSAMPLING; at < sample.length; at += OVERSAMPLING) {
      long key = sample[at];
      long earlier = sample[Math.max(0, at - CROWDED * OVERSAMPLING)];
      boolean crowded = at >= CROWDED * OVERSAMPLING && cellOf(earlier) == cellOf(key);
      chosen.add(crowded ? key : lowOfCell(cellOf(key)));
      if (crowded && key == sample[at - OVERSAMPLING] && key < Long.MAX_VALUE) {
        chosen.add(key + 1);
      }
    }
    return chosen.stream().mapToLong(Long::longValue).toArray();
  }

  private int cellOf(long key) {
    return (int) ((Math.min(Math.max(key, origin), last) - origin) >>> shift);
  }

  private long lowOfCell(int cell) {
    return origin + ((long) cell << shift);
  }

  int count() {
    return lows.length;
  }

  long low(int bucket) {
    return lows[bucket];
  }

  long high(int bucket) {
    return bucket + 1 < lows.length ? lows[bucket + 1] - 1 : Long.MAX_VALUE;
  }

  int of(long key) {
    int entry = table[cellOf(key)];
    return entry >= 0 ? entry : bisect(key, ~entry);
  }

  /** Gallops first, since a cell seldom has many buckets. */
  private int bisect(long key, int first) {
    int bucket = first;
    int step = 1;
    for (; bucket + step < lows.length && lows[bucket + step] <= key; step *= 4) {
      bucket += step;
    }
    for (step /= 2; step > 0; step /= 2) {
      bucket += bucket + step < lows.length && lows[bucket + step] <= key ? step : 0;
    }
    return bucket;
  }
}

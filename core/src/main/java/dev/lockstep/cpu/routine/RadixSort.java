package dev.lockstep.cpu.routine;

import java.util.Arrays;

/**
 * One thread's sort for longs that fit its cache. It sorts by as many of the top bits as tell most
 * items apart, lowest digit first, and then tidies the few that still tie.
 */
final class RadixSort {
  private static final int MAX_INSERTED = 24;
  private static final int MAX_DIGIT = 11;

  /** With this many bits more than the count of items has, few of them tie. */
  private static final int SPARE_BITS = 3;

  private final int[] low = new int[1 << MAX_DIGIT];
  private final int[] high = new int[1 << MAX_DIGIT];
  private long[] spare = new long[0];

  /** Items that differ only in their {@code ignored} low bits must already be in order. */
  void sort(long[] items, int from, int to, int ignored) {
    int count = to - from;
    if (count <= MAX_INSERTED) {
      insert(items, from, to);
      return;
    }
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      least = Math.min(least, items[i]);
      greatest = Math.max(greatest, items[i]);
    }
    least &= -1L << ignored;
    int top = bits(greatest - least);
    if (top <= ignored) {
      return;
    }
    if (spare.length < count) {
      spare = new long[count + count / 4];
    }
    int widest = Math.min(MAX_DIGIT, bits(count) + 1);
    int shift;
    if (top - ignored <= widest || bits(count) + 1 <= MAX_DIGIT) {
      shift = Math.max(ignored, top - widest);
      byOneDigit(items, from, count, least, shift, top - shift);
    } else {
      int used =
          top - ignored <= 2 * MAX_DIGIT
              ? top - ignored
              : Math.min(2 * MAX_DIGIT, bits(count) + 2 * SPARE_BITS);
      shift = top - used;
      byTwoDigits(items, from, count, least, shift, (used + 1) / 2);
    }
    if (shift > ignored) {
      tidy(items, from, to, least, shift, ignored);
    }
  }

  static int bits(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }

  private void byOneDigit(long[] items, int from, int count, long least, int shift, int width) {
    int[] starts = low;
    int mask = (1 << width) - 1;
    Arrays.fill(starts, 0, mask + 1, 0);
    System.arraycopy(items, from, spare, 0, count);
    for (int i = from; i < from + count; i++) {
      starts[(int) ((items[i] - least) >>> shift)]++;
    }
    accumulate(starts, mask, from);
    distribute(spare, 0, count, items, starts, least, shift, mask);
  }

  private void byTwoDigits(long[] items, int from, int count, long least, int shift, int width) {
    int[] first = low;
    int[] second = high;
    int mask = (1 << width) - 1;
    Arrays.fill(first, 0, mask + 1, 0);
    Arrays.fill(second, 0, mask + 1, 0);
    for (int i = from; i < from + count; i++) {
      int digits = (int) ((items[i] - least) >>> shift);
      first[digits & mask]++;
      second[digits >>> width]++;
    }
    accumulate(first, mask, 0);
    accumulate(second, mask, from);
    distribute(items, from, from + count, spare, first, least, shift, mask);
    distribute(spare, 0, count, items, second, least, shift + width, mask);
  }

  private static void accumulate(int[] counts, int last, int first) {
    for (int digit = 0, start = first; digit <= last; digit++) {
      int count = counts[digit];
      counts[digit] = start;
      start += count;
    }
  }

  private static void distribute(
      long[] source,
      int from,
      int to,
      long[] target,
      int[] starts,
      long least,
      int shift,
      int mask) {
    for (int i = from; i < to; i++) {
      long item = source[i];
      target[starts[(int) ((item - least) >>> shift) & mask]++] = item;
    }
  }

  /** An item that has to move far is in a long run of ties, which gets a sort of its own. */
  private void tidy(long[] items, int from, int to, long least, int shift, int ignored) {
    for (int i = from + 1; i < to; i++) {
      if (items[i] < items[i - 1]) {
        long tie = (items[i] - least) >>> shift;
        int start = sink(items, from, i);
        if (i - start > MAX_INSERTED / 2) {
          while (start > from && (items[start - 1] - least) >>> shift == tie) {
            start--;
          }
          while (i + 1 < to && (items[i + 1] - least) >>> shift == tie) {
            i++;
          }
          sort(items, start, i + 1, ignored);
        }
      }
    }
  }

  private static void insert(long[] items, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      sink(items, from, i);
    }
  }

  /** Moves an item down among the sorted ones before it, and tells where to. */
  private static int sink(long[] items, int from, int index) {
    long item = items[index];
    int at = index;
    for (; at > from && items[at - 1] > item; at--) {
      items[at] = items[at - 1];
    }
    items[at] = item;
    return at;
  }
}

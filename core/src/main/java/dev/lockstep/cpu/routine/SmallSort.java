package dev.lockstep.cpu.routine;

import java.util.Arrays;

/**
 * A sort for a few longs: one pass on the top bits tells most apart, and insertion does the rest.
 */
final class SmallSort {
  /** Above this, it takes more passes than {@link RadixSort} does. */
  static final int MAX_COUNT = 1024;

  private static final int MAX_INSERTED = 24;
  private static final int MAX_DIGIT = 11;

  private int[] starts = new int[0];
  private long[] spare = new long[0];

  /** Items that differ only in their {@code ignored} low bits must already be in order. */
  void sort(long[] items, int from, int to, int ignored) {
    if (to - from <= MAX_INSERTED) {
      for (int i = from + 1; i < to; i++) {
        sink(items, from, i);
      }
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
    int shift = Math.max(ignored, top - Math.min(MAX_DIGIT, bits(to - from) + 1));
    if (top > ignored) {
      distribute(items, from, to - from, least, shift, (1 << (top - shift)) - 1);
    }
    if (shift > ignored) {
      tidy(items, from, to, least, shift, ignored);
    }
  }

  static int bits(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }

  private void distribute(long[] items, int from, int count, long least, int shift, int last) {
    starts = starts.length > last ? starts : new int[last + 1];
    spare = spare.length >= count ? spare : new long[count];
    Arrays.fill(starts, 0, last + 1, 0);
    System.arraycopy(items, from, spare, 0, count);
    for (int i = 0; i < count; i++) {
      starts[(int) ((spare[i] - least) >>> shift)]++;
    }
    accumulate(starts, last, from);
    for (int i = 0; i < count; i++) {
      items[starts[(int) ((spare[i] - least) >>> shift)]++] = spare[i];
    }
  }

  /** Turns counts into where each digit's items start. */
  static void accumulate(int[] counts, int last, int first) {
    for (int digit = 0, start = first; digit <= last; digit++) {
      int count = counts[digit];
      counts[digit] = start;
      start += count;
    }
  }

  /**
   * Sorts items that are in order above a shift. An item that has to move far is in a long run of
   * ties, which gets a sort of its own.
   */
  void tidy(long[] items, int from, int to, long least, int shift, int ignored) {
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

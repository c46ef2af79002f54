package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.scalar.Range;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * One thread's sort for items that fit its cache: a pass for each digit, from the lowest. Of wide
 * keys it takes only the top digits, and then tidies the few items that still tie.
 */
final class RadixSort {
  private static final int DIGIT = 11;

  /** One pass on a digit of up to this many bits beats two. */
  private static final int WIDEST_DIGIT = 13;

  private static final int MAX_PASSES = 3;

  final SortTools tools;
  private final SortJob job;
  private final SmallSort small = new SmallSort();
  private int[] cursors = new int[0];
  private Object spare;

  RadixSort(SortTools tools) {
    this.tools = tools;
    this.job = tools.job;
    this.spare = job.itemType.newArray(0);
  }

  /** Sorts some items of a row, whose keys lie in a range. */
  void sort(Object items, int from, int count, int row, long low, long high) {
    int dropped = job.dropped(low, high);
    Range bounds =
        job.wantsIndices
            ? new Range(0, job.item(high - low, dropped, job.length - 1))
            : new Range(low, high);
    if (count <= SmallSort.MAX_COUNT && items instanceof long[] longs) {
      small.sort(longs, from, from + count, job.indexBits);
    } else {
      byDigits(items, from, count, bounds);
    }
    if (dropped > 0) {
      breakTies((long[]) items, from, from + count, row, low, dropped);
    }
  }

  private void byDigits(Object items, int from, int count, Range bounds) {
    int top = SmallSort.bits(bounds.max() - bounds.min());
    int bits = top - job.indexBits;
    int used = bits <= MAX_PASSES * DIGIT ? bits : 2 * DIGIT;
    if (used <= 0 || count <= 1) {
      return;
    }
    int passes =
        used <= Math.min(WIDEST_DIGIT, SmallSort.bits(count)) ? 1 : Math.ceilDiv(used, DIGIT);
    int width = Math.ceilDiv(used, passes);
    if (Array.getLength(spare) < count) {
      spare = job.itemType.newArray(count + count / 8);
    }
    // So that the last pass ends where the items came from.
    boolean inSpare = passes % 2 == 1;
    if (inSpare) {
      System.arraycopy(items, from, spare, 0, count);
    }
    for (int pass = 0; pass < passes; pass++, inSpare = !inSpare) {
      pass(
          inSpare ? spare : items,
          inSpare ? 0 : from,
          inSpare ? items : spare,
          inSpare ? from : 0,
          count,
          bounds,
          top - used + pass * width,
          (1 << width) - 1);
    }
    if (used < bits) {
      small.tidy((long[]) items, from, from + count, bounds.min(), top - used, job.indexBits);
    }
  }

  private void pass(
      Object source,
      int from,
      Object target,
      int to,
      int count,
      Range bounds,
      int shift,
      int mask) {
    cursors = cursors.length > mask ? cursors : new int[mask + 1];
    Arrays.fill(cursors, 0, mask + 1, 0);
    for (int done = 0; done < count; done += Bank.STRIP) {
      int strip = Math.min(Bank.STRIP, count - done);
      tools.findDigits(source, from + done, strip, bounds, shift, mask);
      tools.tally(strip, cursors);
    }
    SmallSort.accumulate(cursors, mask, to);
    for (int done = 0; done < count; done += Bank.STRIP) {
      int strip = Math.min(Bank.STRIP, count - done);
      tools.findDigits(source, from + done, strip, bounds, shift, mask);
      tools.deal(source, from + done, strip, cursors, target);
    }
  }

  /** Only I64 keys lose bits, and those are read again for the items that tie. */
  private void breakTies(long[] items, int from, int to, int row, long low, int dropped) {
    long[] keys = (long[]) tools.operand;
    for (int start = from, end; start < to; start = end) {
      end = start + 1;
      while (end < to && (items[end] ^ items[start]) >>> job.indexBits == 0) {
        end++;
      }
      for (int i = start; end - start > 1 && i < end; i++) {
        int index = (int) (items[i] & ((1L << job.indexBits) - 1));
        items[i] =
            job.item((keys[row * job.length + index] - low) & ((1L << dropped) - 1), 0, index);
      }
      small.sort(items, start, end, job.indexBits);
    }
  }
}

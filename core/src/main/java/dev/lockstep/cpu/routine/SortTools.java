package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.scalar.Range;

/** One thread's frames and strips for a {@link SortJob}: the steps that a sort is made of. */
final class SortTools {
  final SortJob job;
  final Object operand;
  final Object keys;

  /** The digits of a strip of items, and then their places. */
  final int[] digits;

  /** Room to list some elements of a strip. */
  final int[] marked;

  private final Object result;
  private final long[] parameters = new long[4];
  private final Frame encoding;
  private final Frame decoding;
  private final Frame digiting;
  private final Frame moving;

  SortTools(SortJob job, Object operand, Object result) {
    this.job = job;
    this.operand = operand;
    this.result = result;
    this.digits = new int[job.length <= SmallSort.MAX_COUNT ? 0 : Bank.STRIP];
    this.marked = new int[digits.length];
    this.keys = job.itemType.newArray(digits.length);
    this.encoding = job.encode.newFrame(0, Faults.unwatched());
    this.decoding = job.decode.newFrame(0, Faults.unwatched());
    this.digiting = job.digit.newFrame(0, Faults.unwatched());
    this.moving = job.move.newFrame(0, Faults.unwatched());
    decoding.set(2, new long[] {(1L << job.indexBits) - 1}, 0);
    digiting.set(2, parameters, 0);
    moving.set(2, digits, 0);
  }

  private static void call(
      Loop loop, Frame frame, Object source, int from, Object target, int to, int count) {
    frame.set(0, source, from);
    frame.set(1, target, to);
    loop.run(frame, count);
  }

  void encode(int position, int count, Object target, int at) {
    call(job.encode, encoding, operand, position, target, at, count);
  }

  void decode(Object items, int from, int count, int position) {
    call(job.decode, decoding, items, from, result, position, count);
  }

  /** Stores those of some sorted items whose ranks are wanted. */
  void deliver(Object items, int from, int count, int row, int rank) {
    int skipped = Math.max(0, job.first - rank);
    int end = Math.min(count, job.first + job.wanted - rank);
    if (skipped < end) {
      decode(items, from + skipped, end - skipped, row * job.wanted + rank + skipped - job.first);
    }
  }

  /** Fills {@link #digits} with some bits of each item's distance from the least. */
  void findDigits(Object items, int from, int count, Range bounds, int shift, int mask) {
    parameters[0] = bounds.min();
    parameters[1] = bounds.max();
    parameters[2] = shift;
    parameters[3] = mask;
    call(job.digit, digiting, items, from, digits, 0, count);
  }

  void tally(int count, int[] counts) {
    int[] own = digits;
    for (int i = 0; i < count; i++) {
      counts[own[i]]++;
    }
  }

  /** Moves each item to the cursor of its digit, which then advances. */
  void deal(Object items, int from, int count, int[] cursors, Object target) {
    int[] own = digits;
    for (int i = 0; i < count; i++) {
      own[i] = cursors[own[i]]++;
    }
    call(job.move, moving, items, from, target, 0, count);
  }
}

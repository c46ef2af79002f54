package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.SortKeys;
import java.util.List;

/**
 * What a sort is asked for, and the generated loops that take its operand to long keys and its
 * items back. So one sort serves every type.
 */
final class SortJob {
  final ScalarType type;
  final boolean wantsIndices;
  final int rows;
  final int length;

  /** The ranks that are wanted of each row. */
  final int first;

  final int wanted;

  /** An item of an argsort is a key above this many bits of index. */
  final int indexBits;

  private final Loop encode;
  private final Loop decode;

  SortJob(Kernel.Call call, Loops loops) {
    Shape result = call.results().getFirst().shape();
    this.type = call.operands().getFirst().type();
    this.wantsIndices = call.routine().name() == Routine.Name.ARGSORT;
    this.rows = (int) result.extent(0);
    this.length = (int) (call.operands().getFirst().shape().size() / rows);
    this.first = call.routine().attributes().getFirst().intValue();
    this.wanted = (int) result.extent(1);
    this.indexBits = wantsIndices ? RadixSort.bits(length - 1) : 0;
    List<Address> in = List.of(Address.stream(0), new Address(2, 0, true));
    List<Address> out = List.of(Address.stream(1));
    this.encode =
        loops.get(
            Formula.of(List.of(type), x -> List.of(SortKeys.of(x.getFirst()).to(ScalarType.I64))),
            in,
            out);
    this.decode =
        loops.get(
            Formula.of(
                List.of(ScalarType.I64, ScalarType.I64),
                x ->
                    List.of(
                        wantsIndices ? x.get(0).and(x.get(1)) : SortKeys.valueOf(x.get(0), type))),
            in,
            out);
  }

  /** One thread's means for the job. */
  final class Tools {
    final long[] strip = new long[Math.min(length, Bank.STRIP)];
    private final RadixSort radix = new RadixSort();
    private final Frame encoding = encode.newFrame(0, Faults.unwatched());
    private final Frame decoding = decode.newFrame(0, Faults.unwatched());
    private final Object operand;
    private final Object result;

    Tools(Object operand, Object result) {
      this.operand = operand;
      this.result = result;
      decoding.set(2, new long[] {(1L << indexBits) - 1}, 0);
    }

    void keys(int position, int count, long[] keys, int at) {
      encoding.set(0, operand, position);
      encoding.set(1, keys, at);
      encode.run(encoding, count);
    }

    /** Stores those of some sorted items whose ranks are wanted. */
    void deliver(long[] items, int from, int count, int row, int rank) {
      int skipped = Math.max(0, first - rank);
      int end = Math.min(count, first + wanted - rank);
      if (skipped < end) {
        store(items, from + skipped, end - skipped, row * wanted + rank + skipped - first);
      }
    }

    void store(long[] items, int from, int count, int position) {
      decoding.set(0, items, from);
      decoding.set(1, result, position);
      decode.run(decoding, count);
    }

    /** Sorts items whose keys, less {@code low}, have lost their last {@code dropped} bits. */
    void sort(long[] items, int from, int to, int row, long low, int dropped) {
      radix.sort(items, from, to, indexBits);
      for (int start = from, end; dropped > 0 && start < to; start = end) {
        end = start + 1;
        while (end < to && (items[end] ^ items[start]) >>> indexBits == 0) {
          end++;
        }
        // Only I64 keys lose bits, and those are read again for the items that tie.
        for (int i = start; end - start > 1 && i < end; i++) {
          int index = (int) (items[i] & ((1L << indexBits) - 1));
          items[i] =
              item(
                  (((long[]) operand)[row * length + index] - low) & ((1L << dropped) - 1),
                  0,
                  index);
        }
        radix.sort(items, start, end, indexBits);
      }
    }
  }

  /** How many bits keys must lose to leave room for an index, if they span this much. */
  int dropped(long low, long high) {
    return wantsIndices ? Math.max(0, RadixSort.bits(high - low) + indexBits - (Long.SIZE - 1)) : 0;
  }

  long item(long offset, int dropped, int index) {
    return offset >>> dropped << indexBits | index;
  }
}

package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Operand;
import java.util.ArrayList;
import java.util.List;

/**
 * Walks a body in strips. Strips stop at the ends of long rows, so that loops use those operands
 * where they lie. Short rows are gathered, many to a strip, so that an inner axis of three
 * vectorises as well as one of thousands.
 */
final class Strips {
  /** From this length, a loop call for each row beats gathering. */
  static final int LONG_ROW = 96;

  final Sources sources;

  /** No strip crosses a multiple of this position. */
  final long boundary;

  /** The longest strip that scratch can hold. */
  final int length;

  private final long size;

  /** Strips also stop at the long rows of {@code others}. */
  Strips(Fused body, Loops loops, Walk... others) {
    this.size = body.shape().size();
    List<Walk> walks = new ArrayList<>(List.of(others));
    for (Operand operand : body.operands()) {
      walks.add(new Walk(operand.layout(), loops.blocks(operand.type())));
    }
    long shortest = size;
    long repeat = 1;
    for (Walk walk : walks) {
      shortest = walk.row >= LONG_ROW ? Math.min(shortest, walk.row) : shortest;
      repeat =
          walk.row < LONG_ROW && walk.period <= Bank.STRIP ? Math.max(repeat, walk.period) : repeat;
    }
    this.boundary = shortest;
    this.sources = new Sources(body.operands(), boundary, true, loops);
    // Whole repeats, so that a broadcast row is gathered once; if possible, whole vectors too.
    long unit = repeat * (16 / Math.min(16, Long.lowestOneBit(repeat)));
    this.length =
        (int) Math.min(size, Bank.STRIP - Bank.STRIP % (unit <= Bank.STRIP ? unit : repeat));
  }

  /** The first slot after the sources'. */
  int slots() {
    return sources.list().size();
  }

  /** One thread's readers and frame for a loop whose first slots are the sources. */
  final class Cursor {
    final Frame frame;
    private final Reader[] readers;
    private final int longest;

    Cursor(Loop loop, Memory memory, int longest) {
      this.frame = loop.newFrame(longest, memory.faults());
      this.readers = sources.newReaders(memory, longest);
      this.longest = longest;
    }

    /** Points the frame at the strip that starts here, and gives its length. */
    int next(long at, long to) {
      long end = boundary == size ? to : Math.min(to, at - at % boundary + boundary);
      int count = (int) Math.min(longest, end - at);
      for (int slot = 0; slot < readers.length; slot++) {
        readers[slot].read(at, count, frame, slot);
      }
      return count;
    }

    void refresh() {
      for (Reader reader : readers) {
        reader.refresh();
      }
    }

    void release() {
      for (Reader reader : readers) {
        reader.release();
      }
      frame.clear();
    }
  }
}

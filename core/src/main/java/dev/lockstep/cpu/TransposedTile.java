package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Blocks;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Operand;
import dev.lockstep.plan.ScanOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A scan's tile with its runs as columns, so that one step of all runs is a vector. */
final class TransposedTile {
  private final ScanTemplate template;
  private final Memory memory;
  private final int runs;
  private final int length;

  /** For each operand that is not constant, and then for each result. */
  private final List<Column> columns = new ArrayList<>();

  private long start;

  private record Column(int slot, Buffer buffer, long offset, Object scratch, boolean isResult) {}

  TransposedTile(ScanTemplate template, Memory memory) {
    this.template = template;
    this.memory = memory;
    this.runs = template.chains;
    this.length = ScanOrder.TILE / runs;
    int slot = template.firstOperand();
    for (Operand operand : template.kernel.body().operands()) {
      if (!operand.layout().isConstant()) {
        columns.add(
            new Column(
                slot,
                Objects.requireNonNull(operand.buffer()),
                operand.layout().start(),
                operand.type().newArray(ScanOrder.TILE),
                false));
      }
      slot++;
    }
    for (Buffer result : template.kernel.results()) {
      columns.add(new Column(slot++, result, 0, result.type().newArray(ScanOrder.TILE), true));
    }
  }

  void read(long from) {
    start = from;
    for (Column column : columns) {
      if (!column.isResult()) {
        blocks(column)
            .copy(
                memory.array(column.buffer()),
                at(column),
                1,
                length,
                column.scratch(),
                0,
                runs,
                1,
                length,
                runs);
      }
    }
  }

  /** Points a frame at the row that has this position of the first run. */
  void point(Frame frame, int slots, long position) {
    for (Column column : columns) {
      if (column.slot() < slots) {
        frame.set(column.slot(), column.scratch(), (int) (position - start) * runs);
      }
    }
  }

  void write() {
    for (Column column : columns) {
      if (column.isResult()) {
        blocks(column)
            .copy(
                column.scratch(),
                0,
                1,
                runs,
                memory.array(column.buffer()),
                at(column),
                length,
                1,
                runs,
                length);
      }
    }
  }

  private int at(Column column) {
    return (int) (start + column.offset() - memory.origin(column.buffer()));
  }

  private Blocks blocks(Column column) {
    return template.loops.blocks(column.buffer().type());
  }
}

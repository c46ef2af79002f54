package dev.lockstep.cpu;

import dev.lockstep.plan.Operand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The operands of one body, in slot order. */
record Sources(List<Source> list) {

  /** Strips will never cross a multiple of {@code boundary}. */
  Sources(List<Operand> operands, long boundary) {
    this(new ArrayList<>());
    for (Operand operand : operands) {
      list.add(Source.of(operand, boundary));
    }
  }

  BitSet uniform() {
    BitSet uniform = new BitSet();
    for (int slot = 0; slot < list.size(); slot++) {
      uniform.set(slot, list.get(slot).uniform());
    }
    return uniform;
  }

  boolean areDirect(long boundary) {
    return gathered(boundary) == 0;
  }

  String remark(long boundary) {
    int gathered = gathered(boundary);
    return gathered == 0 ? "" : "; " + gathered + " of " + list.size() + " operands are gathered by scalar code";
  }

  private int gathered(long boundary) {
    int count = 0;
    for (Source source : list) {
      count += source.uniform() || (source.isDirect() && source.walk().row % boundary == 0) ? 0 : 1;
    }
    return count;
  }

  Reader[] newReaders(Memory memory, int capacity) {
    Reader[] readers = new Reader[list.size()];
    for (int slot = 0; slot < readers.length; slot++) {
      readers[slot] = new Reader(list.get(slot), memory, capacity);
    }
    return readers;
  }
}

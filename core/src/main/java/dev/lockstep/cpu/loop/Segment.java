package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one generated method computes. An argument's index is its slot in the frame.
 *
 * @param uniform the slots that hold one value for the whole strip
 * @param stores the slot of each result
 */
record Segment(Formula formula, BitSet uniform, List<Integer> stores) {

  List<Term> terms() {
    return formula.terms();
  }

  /** The terms that are the same for the whole strip, and so are computed before the loop. */
  BitSet invariants() {
    BitSet invariant = new BitSet();
    for (int i = 0; i < terms().size(); i++) {
      Term term = terms().get(i);
      boolean same = !(term.op() instanceof Op.Argument argument) || uniform.get(argument.index());
      for (int operand : term.operands()) {
        same &= invariant.get(operand);
      }
      invariant.set(i, same);
    }
    return invariant;
  }

  /** The element type of each slot that it reads or writes. */
  Map<Integer, ScalarType> slots() {
    Map<Integer, ScalarType> slots = new TreeMap<>();
    for (Term term : terms()) {
      if (term.op() instanceof Op.Argument argument) {
        slots.put(argument.index(), term.type());
      }
    }
    for (int i = 0; i < stores.size(); i++) {
      slots.put(stores.get(i), formula.resultType(i));
    }
    return slots;
  }
}

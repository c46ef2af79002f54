package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.MethodTypeDesc;
import java.util.BitSet;
import java.util.List;

/** Writes the loop of a segment. Its two forms differ only in what one turn does. */
final class LoopEmitter {
  private static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_int, Slots.FRAME, CD_int, CD_int);

  /** The code for one turn of the loop. */
  interface Turn {
    /** How many elements it advances by. */
    int lanes();

    /** How many elements must remain, which is more than the lanes if it reads ahead. */
    int reach();

    /** Computes a term. Jumping to {@code exit} leaves this turn to the scalar form. */
    void compute(int term, Label exit);

    void store(int term, int slot);
  }

  private LoopEmitter() {}

  static Body scalar(Segment segment) {
    return HiddenClasses.implement(Body.class, "ScalarLoop", RUN, code -> {
      ScalarCode scalars = prologue(code, segment);
      loop(code, segment, scalars);
    });
  }

  static Body vector(Segment segment, Lanes lanes) {
    return HiddenClasses.implement(Body.class, "VectorLoop", RUN, code -> {
      ScalarCode scalars = prologue(code, segment);
      loop(code, segment, new VectorCode(code, segment, lanes, scalars));
    });
  }

  private static ScalarCode prologue(CodeBuilder code, Segment segment) {
    ScalarCode scalars = new ScalarCode(code, segment, new Slots(code, segment));
    BitSet invariants = segment.invariants();
    for (int term = invariants.nextSetBit(0); term >= 0; term = invariants.nextSetBit(term + 1)) {
      scalars.compute(term);
    }
    return scalars;
  }

  private static void loop(CodeBuilder code, Segment segment, Turn turn) {
    Label exit = code.newLabel();
    code.iinc(Slots.END, 1 - turn.reach());
    Label top = code.newBoundLabel();
    code.iload(Slots.INDEX).iload(Slots.END).if_icmpge(exit);
    BitSet invariants = segment.invariants();
    for (int term = invariants.nextClearBit(0); term < segment.terms().size(); term = invariants.nextClearBit(term + 1)) {
      turn.compute(term, exit);
    }
    List<Integer> results = segment.formula().results();
    for (int i = 0; i < results.size(); i++) {
      turn.store(results.get(i), segment.stores().get(i));
    }
    code.iinc(Slots.INDEX, turn.lanes()).goto_(top);
    code.labelBinding(exit).iload(Slots.INDEX).ireturn();
  }
}

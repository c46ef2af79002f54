package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_int;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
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

    void store(int term, Address address);

    /** The kind of local variable that holds a term. */
    TypeKind kind(int term);

    /** Pushes a term in the form that {@link #rebind} takes. */
    void pushForKeeping(int term);

    /** From now on, finds a loaded term in another local variable. */
    void rebind(int term, int local);
  }

  private LoopEmitter() {}

  static Body scalar(Segment segment) {
    return HiddenClasses.implement(
        Body.class,
        "ScalarLoop",
        RUN,
        code -> {
          ScalarCode scalars = prologue(code, segment);
          loop(code, segment, scalars.slots(), scalars);
        });
  }

  static Body vector(Segment segment, Lanes lanes) {
    return HiddenClasses.implement(
        Body.class,
        "VectorLoop",
        RUN,
        code -> {
          // A branch of its own, so that empty calls stay out of the loop's profile.
          code.iload(Slots.END).ifThen(Opcode.IFEQ, empty -> empty.iconst_0().ireturn());
          ScalarCode scalars = prologue(code, segment);
          loop(code, segment, scalars.slots(), new VectorCode(code, segment, lanes, scalars));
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

  private static void loop(CodeBuilder code, Segment segment, Slots slots, Turn turn) {
    if (segment.folds()) {
      new FoldEmitter(code, segment, slots, turn).emit();
      return;
    }
    Label exit = code.newLabel();
    code.iinc(Slots.END, 1 - turn.reach());
    Label top = code.newBoundLabel();
    code.iload(Slots.INDEX).iload(Slots.END).if_icmpge(exit);
    computeAllBut(segment.invariants(), segment, turn, exit);
    List<Integer> results = segment.formula().results();
    for (int i = 0; i < results.size(); i++) {
      if (!segment.isInPlaceAlready(i)) {
        turn.store(results.get(i), segment.results().get(i));
      }
    }
    code.iinc(Slots.INDEX, turn.lanes()).goto_(top);
    code.labelBinding(exit).iload(Slots.INDEX).ireturn();
  }

  static void computeAllBut(BitSet skipped, Segment segment, Turn turn, Label exit) {
    for (int term = skipped.nextClearBit(0);
        term < segment.terms().size();
        term = skipped.nextClearBit(term + 1)) {
      turn.compute(term, exit);
    }
  }

  /**
   * Repeats the body, which must advance the counter, while that is below what {@code limit}
   * pushes.
   */
  static void whileBelow(CodeBuilder code, int counter, Runnable limit, Runnable body) {
    Label done = code.newLabel();
    Label top = code.newBoundLabel();
    code.iload(counter);
    limit.run();
    code.if_icmpge(done);
    body.run();
    code.goto_(top).labelBinding(done);
  }

  /** Replaces two ints on the stack by the lesser. */
  static void min(CodeBuilder code) {
    code.invokestatic(
        HiddenClasses.describe(Math.class), "min", MethodTypeDesc.of(CD_int, CD_int, CD_int));
  }
}

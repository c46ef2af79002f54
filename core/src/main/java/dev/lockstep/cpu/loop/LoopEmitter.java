package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_int;

import dev.lockstep.scalar.Term;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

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

    /** Stores the elements for which a bool holds, and after them anything. */
    void storePacked(int term, Address address, int mask);

    /** Pushes the number of elements for which a bool holds. */
    void pushCount(int mask);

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
    ScalarCode scalars = new ScalarCode(code, segment.formula(), new Slots(code, segment));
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
    boolean packs = segment.storing() instanceof Storing.Packed;
    int target = code.allocateLocal(TypeKind.INT);
    if (packs) {
      // A strip starts at zero, and a form that takes over carries on.
      code.aload(Slots.FRAME_LOCAL).getfield(Slots.FRAME, "packed", CD_int).iload(Slots.INDEX);
      min(code);
      code.istore(target);
    }
    code.iinc(Slots.END, 1 - turn.reach());
    Label top = code.newBoundLabel();
    code.iload(Slots.INDEX).iload(Slots.END).if_icmpge(exit);
    if (segment.storing() instanceof Storing.Scattered) {
      computeAtIndex(code, segment, slots, turn, target);
    } else {
      computeAllBut(segment.invariants(), segment, turn, exit);
    }
    storeResults(code, segment, slots, turn, target);
    code.iinc(Slots.INDEX, turn.lanes()).goto_(top).labelBinding(exit);
    if (packs) {
      code.aload(Slots.FRAME_LOCAL).iload(target).putfield(Slots.FRAME, "packed", CD_int);
    }
    code.iload(Slots.INDEX).ireturn();
  }

  /** Computes the index first, and then reads the state there. */
  private static void computeAtIndex(
      CodeBuilder code, Segment segment, Slots slots, Turn turn, int target) {
    Label never = code.newLabel();
    List<Term> state = segment.stateTerms().stream().map(segment.terms()::get).toList();
    BitSet early = segment.formula().dependingOnlyOn(term -> !state.contains(term));
    BitSet skipped = segment.invariants();
    IntStream.range(0, segment.terms().size())
        .filter(term -> !early.get(term))
        .forEach(skipped::set);
    computeAllBut(skipped, segment, turn, never);
    turn.pushForKeeping(segment.formula().results().getLast());
    code.istore(target);
    slots.seek(target, 0);
    computeAllBut(early, segment, turn, never);
  }

  /** The local variable {@code target} holds the index for results that do not stay in place. */
  private static void storeResults(
      CodeBuilder code, Segment segment, Slots slots, Turn turn, int target) {
    int extra = segment.formula().results().getLast();
    Storing storing = segment.storing();
    slots.seek(storing instanceof Storing.InPlace ? Slots.INDEX : target, 0);
    for (int i = 0; i < segment.results().size(); i++) {
      int term = segment.resultTerms().get(i);
      if (storing instanceof Storing.Packed) {
        turn.storePacked(term, segment.results().get(i), extra);
      } else if (storing instanceof Storing.Scattered || !segment.isInPlaceAlready(i)) {
        turn.store(term, segment.results().get(i));
      }
    }
    if (storing instanceof Storing.Packed) {
      turn.pushCount(extra);
      code.iload(target).iadd().istore(target);
    }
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

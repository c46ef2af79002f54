package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.BitSet;
import java.util.List;

/**
 * The shape of a segment's vector form. All its vectors have the same number of lanes, so the
 * widest type fills a register and narrower ones use part of one.
 *
 * @param vectors the terms that are needed as vectors
 */
record Lanes(int count, ScalarType widest, BitSet vectors) {
  /** The Vector API has no shape below this many bits. */
  static final int MIN_BITS = 64;

  static Lanes of(Segment segment, int registerBits) {
    List<Term> terms = segment.terms();
    BitSet invariants = segment.invariants();
    BitSet vectors = new BitSet();
    for (int result : segment.formula().results()) {
      vectors.set(result);
    }
    ScalarType widest =
        segment.storing() instanceof Storing.Packed ? ScalarType.I32 : ScalarType.I8;
    for (int i = terms.size() - 1; i >= 0; i = vectors.previousSetBit(i - 1)) {
      Term term = terms.get(i);
      if (!vectors.get(i)) {
        continue;
      }
      widest = term.type().bits() > widest.bits() ? term.type() : widest;
      if (!invariants.get(i)) {
        for (int operand : term.operands().subList(0, vectorOperands(term, invariants))) {
          vectors.set(operand);
        }
      }
    }
    int count = registerBits / widest.bits();
    count = segment.folds() ? Math.min(count, Integer.lowestOneBit(segment.foldLanes())) : count;
    return new Lanes(count, count * widest.bits() < MIN_BITS ? ScalarType.I32 : widest, vectors);
  }

  /**
   * How many leading operands are vectors. The rest are a shift count, or for scalar code alone.
   */
  static int vectorOperands(Term term, BitSet invariants) {
    if (term.op().isGuard()) {
      return 2;
    }
    boolean uniformShift =
        term.op() instanceof Primitive op && op.isShift() && invariants.get(term.operands().get(1));
    return uniformShift ? 1 : term.operands().size();
  }

  /** The lane type that holds values of {@code type}: its own, unless that vector is too short. */
  ScalarType carrier(ScalarType type) {
    return type == ScalarType.BOOL
        ? widest
        : type.bits() * count < MIN_BITS ? ScalarType.I32 : type;
  }

  @Override
  public String toString() {
    return count + " lanes of " + widest.bits() + " bits";
  }
}

package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Does integer arithmetic in the narrowest type that its range allows, so that a vector holds more
 * lanes: a 3×3 sum of bytes is an I64 to the user and 16 bits to the machine. Each narrowed term is
 * cast back to its own type, and the builder cancels those casts against the next term's.
 */
final class Narrowing {
  private static final Range SMALL = new Range(-(1 << 20), 1 << 20);

  private static final Set<Op> DIVISIONS =
      Set.of(
          MathFunction.FLOOR_DIV,
          MathFunction.FLOOR_MOD,
          MathFunction.QUOTIENT,
          MathFunction.REMAINDER);

  /** On floats, these give the same bits whether or not they pass through doubles. */
  private static final Set<Op> CORRECTLY_ROUNDED =
      Set.of(
          Primitive.ADD,
          Primitive.SUB,
          Primitive.MUL,
          Primitive.DIV,
          Primitive.SQRT,
          Primitive.NEG,
          Primitive.ABS,
          Primitive.MIN,
          Primitive.MAX,
          MathFunction.RINT,
          MathFunction.FLOOR,
          MathFunction.CEIL);

  private Narrowing() {}

  /**
   * Byte lanes are used only if all the work fits them, since converting costs more than it saves.
   */
  static Formula apply(Formula formula) {
    if (formula.resultTypes().stream().allMatch(type -> type.bits() <= Byte.SIZE)) {
      Formula inBytes = formula.rewrite((builder, term, x) -> narrow(builder, term, x, true));
      if (inBytes.terms().stream().allMatch(Narrowing::suitsBytes)) {
        return inBytes;
      }
    }
    return formula.rewrite((builder, term, x) -> narrow(builder, term, x, false));
  }

  private static boolean suitsBytes(Term term) {
    return term.operands().isEmpty()
        || (term.op() instanceof Primitive op
            && op != Primitive.MUL
            && term.type().bits() <= Byte.SIZE);
  }

  private static Expr narrow(
      FormulaBuilder builder, Term term, List<Expr> operands, boolean toBytes) {
    Expr plain = builder.add(term.op(), term.type(), operands);
    if (plain.op() == Primitive.CAST && plain.type().isInteger()) {
      Expr whole = roundedQuotient(plain.operand(0));
      return whole != null ? whole.to(plain.type()) : plain;
    }
    if (plain.op() == Primitive.CAST && plain.type() == ScalarType.F32) {
      Expr single = inSinglePrecision(plain.operand(0));
      return single != null ? single : plain;
    }
    return dependsOnValuesAlone(term.op())
        ? inNarrowLanes(plain, term.op(), operands, toBytes)
        : plain;
  }

  /** One operation on doubles that were all floats, as in {@code (float) Math.sqrt(x)}; or null. */
  private static @Nullable Expr inSinglePrecision(Expr wide) {
    if (wide.type() != ScalarType.F64 || !CORRECTLY_ROUNDED.contains(wide.op())) {
      return null;
    }
    List<Expr> floats = new ArrayList<>();
    for (Expr operand : wide.operands()) {
      Expr single = operand.to(ScalarType.F32);
      if (!single.to(ScalarType.F64).equals(operand)) {
        return null;
      }
      floats.add(single);
    }
    return wide.builder().add(wide.op(), ScalarType.F32, floats);
  }

  private static boolean dependsOnValuesAlone(Op op) {
    return op instanceof Primitive primitive
        ? !primitive.isShift() && primitive != Primitive.CAST && primitive != Primitive.BITCAST
        : DIVISIONS.contains(op);
  }

  private static Expr inNarrowLanes(Expr plain, Op op, List<Expr> operands, boolean toBytes) {
    ScalarType wide = operands.getLast().type();
    Range range = plain.range();
    for (Expr operand : operands) {
      range = range.union(operand.range());
    }
    ScalarType lanes = toBytes ? ScalarType.smallestHolding(range) : ScalarType.holding(range);
    if (!wide.isInteger() || lanes.bits() >= wide.bits()) {
      return plain;
    }
    List<Expr> narrowed = new ArrayList<>(operands);
    narrowed.replaceAll(operand -> operand.type() == wide ? operand.to(lanes) : operand);
    ScalarType result = plain.type() == wide ? lanes : plain.type();
    return plain.builder().add(op, result, narrowed).to(plain.type());
  }

  /**
   * For {@code rint(n / d)} with a small integer n and a whole literal d, the same value by integer
   * arithmetic; otherwise null. It is what rounding the mean of pixels comes to.
   */
  private static @Nullable Expr roundedQuotient(Expr rounded) {
    if (rounded.op() != MathFunction.RINT || rounded.operand(0).op() != Primitive.DIV) {
      return null;
    }
    Expr dividend = rounded.operand(0).operand(0);
    if (dividend.op() != Primitive.CAST
        || !SMALL.contains(dividend.operand(0).range())
        || !(rounded.operand(0).operand(1).op() instanceof Op.Literal literal)) {
      return null;
    }
    long divisor = (long) literal.asDouble();
    if (divisor != literal.asDouble() || divisor < 1 || !SMALL.contains(divisor)) {
      return null;
    }
    Expr n = dividend.operand(0).to(ScalarType.I64);
    Expr raised = narrowed(Primitive.ADD, n, n.constant((divisor - 1) / 2));
    if (divisor % 2 == 0) {
      // A tie goes up only from an odd quotient.
      Expr below = narrowed(MathFunction.FLOOR_DIV, n, n.constant(divisor));
      raised = narrowed(Primitive.ADD, raised, narrowed(Primitive.AND, below, n.constant(1)));
    }
    return narrowed(MathFunction.FLOOR_DIV, raised, n.constant(divisor));
  }

  private static Expr narrowed(Op op, Expr a, Expr b) {
    return inNarrowLanes(a.apply(op, b), op, List.of(a, b), false);
  }
}

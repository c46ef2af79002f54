package dev.lockstep.scalar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Simplifications that change no bit of any result, NaN and signed zero included. */
final class Identities {
  private Identities() {}

  /** A simpler expression for the operation, or null. */
  static @Nullable Expr apply(Primitive op, ScalarType type, List<Expr> operands) {
    Expr a = operands.getFirst();
    Expr b = operands.getLast();
    return switch (op) {
      case CAST -> cast(a, type);
      case BITCAST ->
          a.op() == op
              ? a.operand(0)
              : a.op() instanceof Op.Literal literal && literal.bits() == 0
                  ? a.builder().literal(type, 0)
                  : null;
      case NEG ->
          type.isFloat() && a.op() instanceof Op.Literal literal
              ? a.constant(-literal.asDouble())
              : null;
      case SELECT -> a.is(1) ? operands.get(1) : a.is(0) ? b : null;
      case ADD -> type.isInteger() ? sum(a, b) : null;
      case MUL -> type.isInteger() ? without(1, a, b) : null;
      case OR, XOR -> without(0, a, b);
      case AND -> type == ScalarType.BOOL ? without(1, a, b) : null;
      case SHL, SHR, USHR -> b.is(0) ? a : null;
      case MIN -> a.isHighest() ? b : null;
      case MAX -> a.isLowest() ? b : null;
      case LT ->
          a.type().isFloat()
              ? null
              : decided(a, a.range().max() < b.range().min(), a.range().min() >= b.range().max());
      case LE ->
          a.type().isFloat()
              ? null
              : decided(a, a.range().max() <= b.range().min(), a.range().min() > b.range().max());
      default -> null;
    };
  }

  /** Integer addition regroups freely, so two literals in a row are one. */
  private static @Nullable Expr sum(Expr a, Expr b) {
    if (a.op() == Primitive.ADD
        && a.operand(1).op() instanceof Op.Literal first
        && b.op() instanceof Op.Literal second) {
      return a.operand(0).plus(a.constant(first.bits() + second.bits()));
    }
    return without(0, a, b);
  }

  private static @Nullable Expr without(long neutral, Expr a, Expr b) {
    return a.is(neutral) ? b : b.is(neutral) ? a : null;
  }

  private static @Nullable Expr decided(Expr any, boolean always, boolean never) {
    return always || never ? any.builder().literal(ScalarType.BOOL, always ? 1 : 0) : null;
  }

  private static @Nullable Expr cast(Expr value, ScalarType type) {
    if (value.type() == type) {
      return value;
    }
    if (value.op() instanceof Op.Literal literal && !value.type().isFloat()) {
      return value.builder().literal(type, literal.bits());
    }
    boolean keptItsValue =
        value.op() == Primitive.CAST
            && value.type().isInteger()
            && !value.operand(0).type().isFloat()
            && value.type().range().contains(value.operand(0).range());
    // Narrow integers convert to floats more cheaply than wide ones.
    boolean narrowedForIt =
        keptItsValue && type.isFloat() && value.type().bits() < value.operand(0).type().bits();
    return keptItsValue && !narrowedForIt ? value.operand(0).to(type) : null;
  }
}

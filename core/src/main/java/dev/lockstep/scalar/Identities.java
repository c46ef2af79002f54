package dev.lockstep.scalar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Simplifications that change no bit of any result, NaN and signed zero included. */
final class Identities {
  private Identities() {}

  /** A simpler expression for the operation, or null. */
  static @Nullable Expr apply(Primitive op, ScalarType type, List<Expr> operands) {
    Expr folded = Constants.fold(op, type, operands);
    if (folded != null) {
      return folded;
    }
    Expr a = operands.getFirst();
    Expr b = operands.getLast();
    return switch (op) {
      case CAST -> cast(a, type);
      case BITCAST -> a.op() == op ? a.operand(0) : bitsOfZero(a, type);
      case NOT -> a.op() == op ? a.operand(0) : null;
      case SELECT -> select(a, operands.get(1), b);
      case ADD -> type.isInteger() ? sum(a, b) : withoutFloat(-0.0, a, b);
      case MUL -> type.isInteger() ? without(1, a, b) : withoutFloat(1, a, b);
      case DIV ->
          b.op() instanceof Op.Literal divisor && ScalarType.hasExactReciprocal(divisor.asDouble())
              ? a.times(1 / divisor.asDouble())
              : null;
      case AND, OR, XOR -> logic(op, a, b);
      case SUB -> (type.isInteger() ? b.is(0) : isFloat(b, 0.0)) ? a : null;
      case SHL, SHR, USHR -> b.is(0) ? a : null;
      case ABS -> type.isInteger() && a.range().min() >= 0 ? a : null;
      case MIN -> a.isHighest() ? b : null;
      case MAX -> a.isLowest() ? b : null;
      case EQ, NE, LT, LE -> a.type().isFloat() ? null : comparison(op, a, b);
      default -> null;
    };
  }

  private static @Nullable Expr bitsOfZero(Expr a, ScalarType type) {
    return a.op() instanceof Op.Literal literal && literal.bits() == 0
        ? a.builder().literal(type, 0)
        : null;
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

  private static @Nullable Expr withoutFloat(double neutral, Expr a, Expr b) {
    return isFloat(a, neutral) ? b : isFloat(b, neutral) ? a : null;
  }

  private static boolean isFloat(Expr x, double value) {
    return x.op() instanceof Op.Literal literal
        && literal.bits() == Double.doubleToRawLongBits(value);
  }

  private static @Nullable Expr select(Expr condition, Expr yes, Expr no) {
    if (condition.is(1) || condition.is(0) || yes.equals(no)) {
      return condition.is(1) ? yes : no;
    }
    if (condition.op() == Primitive.NOT) {
      return condition.operand(0).select(no, yes);
    }
    Expr ifYes = asBool(yes);
    Expr ifNo = asBool(no);
    return ifYes == null || ifNo == null ? null : condition.select(ifYes, ifNo).to(yes.type());
  }

  /** The bool behind an integer that is 0 or 1, as Java's booleans are; or null. */
  private static @Nullable Expr asBool(Expr x) {
    if (x.is(0) || x.is(1)) {
      return x.builder().literal(ScalarType.BOOL, x.is(1) ? 1 : 0);
    }
    return x.type().isInteger() && x.op() == Primitive.CAST && x.operand(0).isBool()
        ? x.operand(0)
        : null;
  }

  private static @Nullable Expr logic(Primitive op, Expr a, Expr b) {
    if (op != Primitive.XOR && a.equals(b)) {
      return a;
    }
    if (a.isBool()) {
      long decisive = op == Primitive.AND ? 0 : 1;
      boolean decided = a.is(decisive) || b.is(decisive) || a.isOppositeOf(b);
      return decided && op != Primitive.XOR ? a.constant(decisive) : without(1 - decisive, a, b);
    }
    Expr left = asBool(a);
    Expr right = asBool(b);
    if (left != null && right != null) {
      return left.apply(op, right).to(a.type());
    }
    return op == Primitive.AND ? null : without(0, a, b);
  }

  private static @Nullable Expr comparison(Primitive op, Expr a, Expr b) {
    Range x = a.range();
    Range y = b.range();
    if (op == Primitive.LT) {
      return decided(a, x.max() < y.min(), x.min() >= y.max());
    }
    if (op == Primitive.LE) {
      return decided(a, x.max() <= y.min(), x.min() > y.max());
    }
    Expr bool = b.is(0) ? asBool(a) : null;
    if (bool != null) {
      return op == Primitive.NE ? bool : bool.not();
    }
    boolean apart = x.max() < y.min() || y.max() < x.min();
    return decided(a, apart && op == Primitive.NE, apart);
  }

  private static @Nullable Expr decided(Expr any, boolean always, boolean never) {
    return always || never ? any.builder().literal(ScalarType.BOOL, always ? 1 : 0) : null;
  }

  private static @Nullable Expr cast(Expr value, ScalarType type) {
    if (value.type() == type) {
      return value;
    }
    if (value.op() != Primitive.CAST) {
      return null;
    }
    Expr source = value.operand(0);
    if (value.type() == ScalarType.F64) {
      // A double holds a float or an int exactly, so it makes no difference on the way.
      return source.type().bits() <= 32 ? source.to(type) : null;
    }
    boolean keptItsValue =
        value.type().isInteger()
            && !source.type().isFloat()
            && value.type().range().contains(source.range());
    // Narrow integers convert to floats more cheaply than wide ones.
    boolean narrowedForIt = type.isFloat() && value.type().bits() < source.type().bits();
    return keptItsValue && !narrowedForIt ? source.to(type) : null;
  }
}

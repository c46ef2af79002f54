package dev.lockstep.scalar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Primitives on literals, worked out at once. It is what lets a loop with fixed bounds unroll. */
final class Constants {
  private Constants() {}

  /** The literal result, or null if an operand is no literal or the operation is left to run. */
  static @Nullable Expr fold(Primitive op, ScalarType type, List<Expr> operands) {
    for (Expr operand : operands) {
      if (!(operand.op() instanceof Op.Literal)) {
        return null;
      }
    }
    Expr first = operands.getFirst();
    Op.Literal a = (Op.Literal) first.op();
    Op.Literal b = (Op.Literal) operands.getLast().op();
    Number result =
        first.type().isFloat()
            ? ofFloats(op, type, a.asDouble(), b.asDouble())
            : ofIntegers(op, type, a.bits(), b.bits());
    return switch (result) {
      case null -> null;
      case Double real -> first.builder().literal(type, real.doubleValue());
      default -> first.builder().literal(type, result.longValue());
    };
  }

  /** A double has enough digits that rounding its result again gives the float operation's. */
  private static @Nullable Number ofFloats(Primitive op, ScalarType type, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case NEG -> -a;
      case ABS -> Math.abs(a);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case SQRT -> Math.sqrt(a);
      case EQ -> bit(a == b);
      case NE -> bit(a != b);
      case LT -> bit(a < b);
      case LE -> bit(a <= b);
      case CAST -> type.isFloat() || type == ScalarType.I64 ? a : (double) (int) a;
      default -> null;
    };
  }

  private static @Nullable Long ofIntegers(Primitive op, ScalarType type, long a, long b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case NEG -> -a;
      case ABS -> Math.abs(a);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case NOT -> type == ScalarType.BOOL ? 1 - a : ~a;
      case SHL -> a << b;
      case SHR -> a >> b;
      case USHR -> type == ScalarType.I32 ? (int) a >>> b : a >>> b;
      case EQ -> bit(a == b);
      case NE -> bit(a != b);
      case LT -> bit(a < b);
      case LE -> bit(a <= b);
      case CAST -> a;
      default -> null;
    };
  }

  private static long bit(boolean holds) {
    return holds ? 1 : 0;
  }
}

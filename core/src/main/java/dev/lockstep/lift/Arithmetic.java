package dev.lockstep.lift;

import dev.lockstep.math.MathFunction;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.util.function.Consumer;

/** The JVM's operators and comparisons, with exactly their meaning. */
final class Arithmetic {
  private Arithmetic() {}

  /** Opcodes are named by a type's initial and an operation. */
  static void execute(OperatorInstruction operator, State state, Consumer<Expr> throwsIf) {
    String operation = operator.opcode().name().substring(1);
    TypeKind kind = operator.typeKind();
    if (operation.equals("NEG")) {
      state.push(state.popNumber(kind).neg());
      return;
    }
    Expr y = state.popNumber(operation.contains("SH") ? TypeKind.INT : kind);
    Expr x = state.popNumber(kind);
    switch (operation) {
      case "CMP", "CMPL", "CMPG" ->
          state.push(new Symbol.Comparison(x, y, operation.equals("CMPG")));
      case "SHL", "SHR", "USHR" ->
          state.push(
              x.apply(Primitive.valueOf(operation), y.and(x.type().bits() - 1).to(x.type())));
      case "DIV" ->
          state.push(x.type().isFloat() ? x.div(y) : divide(MathFunction.QUOTIENT, x, y, throwsIf));
      case "REM" -> state.push(divide(MathFunction.REMAINDER, x, y, throwsIf));
      default -> state.push(x.apply(Primitive.valueOf(operation), y));
    }
  }

  static Expr divide(MathFunction division, Expr x, Expr y, Consumer<Expr> throwsIf) {
    if (x.type().isFloat()) {
      return x.apply(division, y);
    }
    throwsIf.accept(y.eq(0));
    if (!(x.op() instanceof Op.Literal(long a) && y.op() instanceof Op.Literal(long b))) {
      return x.apply(division, y);
    }
    return x.constant(
        switch (division) {
          case QUOTIENT -> a / b;
          case REMAINDER -> a % b;
          case FLOOR_DIV -> Math.floorDiv(a, b);
          default -> Math.floorMod(a, b);
        });
  }

  /** Whether the comparison's result stands in a relation, such as {@code LE}, to zero. */
  static Expr holds(String relation, Symbol.Comparison comparison) {
    Expr x = comparison.left();
    Expr y = comparison.right();
    return switch (relation) {
      case "EQ" -> x.eq(y);
      case "NE" -> x.eq(y).not();
      case "LT" -> comparison.nanIsGreater() || !x.type().isFloat() ? x.lt(y) : y.le(x).not();
      case "GT" -> comparison.nanIsGreater() && x.type().isFloat() ? x.le(y).not() : y.lt(x);
      case "LE" -> holds("GT", comparison).not();
      default -> holds("LT", comparison).not();
    };
  }

  static Expr signum(Symbol.Comparison comparison) {
    return holds("GT", comparison)
        .to(ScalarType.I32)
        .minus(holds("LT", comparison).to(ScalarType.I32));
  }
}

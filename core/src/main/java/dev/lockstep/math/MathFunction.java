package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Range;
import java.util.List;
import java.util.Locale;

/**
 * The table of functions that are defined by primitive arithmetic. Expanding them, instead of
 * calling a library, gives scalar code, vector code and every engine the same bits. Only an {@link
 * Op.Escape} on a device, which calls the driver's library, may differ.
 */
public enum MathFunction implements Op.Function {
  RINT(6),
  FLOOR(9),
  CEIL(9),
  TRUNC(9),
  FLOOR_DIV(25),
  FLOOR_MOD(25),
  /** Java's division of integers, which rounds towards zero. A zero divisor gives any value. */
  QUOTIENT(25),
  /** Java's {@code %}. */
  REMAINDER(25),
  POW(90),
  /** Differs from IEEE 754 on powers of one, and gives every whole power that a double can. */
  JAVA_POW(90),
  EXP(25),
  EXPM1(30),
  LOG(40),
  LOG1P(55),
  LOG2(40),
  LOG10(40),
  SIN(35),
  COS(35),
  TAN(50),
  ASIN(40),
  ACOS(40),
  ATAN(60),
  ATAN2(70),
  SINH(50),
  COSH(40),
  TANH(55),
  ASINH(80),
  ACOSH(80),
  ATANH(70),
  HYPOT(25),
  NEXTAFTER(12);

  private final int cost;

  MathFunction(int cost) {
    this.cost = cost;
  }

  @Override
  public Expr expand(List<Expr> operands) {
    Expr x = operands.getFirst();
    Expr y = operands.getLast();
    return switch (this) {
      case RINT -> Rounding.rint(x);
      case FLOOR -> Rounding.floor(x);
      case CEIL -> Rounding.floor(x.neg()).neg();
      case TRUNC -> Rounding.floor(x.abs()).flipSign(x);
      case FLOOR_DIV -> Division.floorDiv(x, y);
      case FLOOR_MOD -> Division.floorMod(x, y);
      case QUOTIENT -> Division.quotient(x, y);
      case REMAINDER -> Division.remainder(x, y);
      case POW -> Powers.pow(x, y, false);
      case JAVA_POW -> Powers.pow(x, y, true);
      case EXP -> Exponentials.exp(x);
      case EXPM1 -> Exponentials.expm1(x);
      case LOG -> Logarithms.log(x);
      case LOG1P -> Logarithms.log1p(x);
      case LOG2 -> Logarithms.log2(x);
      case LOG10 -> Logarithms.log10(x);
      case SIN -> Circular.sin(x);
      case COS -> Circular.cos(x);
      case TAN -> Circular.tan(x);
      case ASIN -> InverseCircular.asin(x);
      case ACOS -> InverseCircular.acos(x);
      case ATAN -> InverseCircular.atan(x);
      case ATAN2 -> InverseCircular.atan2(x, y);
      case SINH -> Exponentials.sinh(x);
      case COSH -> Exponentials.cosh(x);
      case TANH -> Exponentials.tanh(x);
      case ASINH -> Logarithms.asinh(x);
      case ACOSH -> Logarithms.acosh(x);
      case ATANH -> Logarithms.atanh(x);
      case HYPOT -> Powers.hypot(x, y);
      case NEXTAFTER -> Rounding.nextAfter(x, y);
    };
  }

  @Override
  public int cost() {
    return cost;
  }

  @Override
  public Range range(List<Range> operands) {
    Range x = operands.getFirst();
    Range divisor = operands.getLast();
    if (divisor.min() <= 0) {
      return Range.ALL;
    }
    return switch (this) {
      case FLOOR_DIV ->
          new Range(
              Math.floorDiv(Math.min(x.min(), 0), divisor.min()),
              Math.max(x.max(), 0) / divisor.min());
      case FLOOR_MOD -> new Range(0, divisor.max() - 1);
      case QUOTIENT ->
          new Range(Math.min(x.min(), 0) / divisor.min(), Math.max(x.max(), 0) / divisor.min());
      case REMAINDER -> new Range(x.min() < 0 ? 1 - divisor.max() : 0, divisor.max() - 1);
      default -> Range.ALL;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

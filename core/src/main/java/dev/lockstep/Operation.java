package dev.lockstep;

import dev.lockstep.math.MathFunction;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** The elementwise operations that are not simply a {@link MathFunction} of floats. */
enum Operation {
  PLUS("plus", Domain.ANY),
  MINUS("minus", Domain.NUMBERS),
  TIMES("times", Domain.ANY),
  DIV("div", Domain.QUOTIENTS),
  FLOOR_DIV("floorDiv", Domain.COUNTS),
  REM("rem", Domain.COUNTS),
  POW("pow", Domain.COUNTS),
  NEGATIVE("negative", Domain.NUMBERS),
  POSITIVE("positive", Domain.NUMBERS),
  ABS("abs", Domain.ANY),
  SIGN("sign", Domain.NUMBERS),
  SQUARE("square", Domain.COUNTS),
  SQRT("sqrt", Domain.FLOATS),
  MINIMUM("minimum", Domain.ANY),
  MAXIMUM("maximum", Domain.ANY),
  COPYSIGN("copysign", Domain.FLOATS),
  LOGADDEXP("logaddexp", Domain.FLOATS),
  ROUND("round", Domain.ANY),
  FLOOR("floor", Domain.ANY),
  CEIL("ceil", Domain.ANY),
  TRUNC("trunc", Domain.ANY),
  EQ("eq", Domain.COMPARED),
  NE("ne", Domain.COMPARED),
  LT("lt", Domain.COMPARED),
  LE("le", Domain.COMPARED),
  GT("gt", Domain.COMPARED),
  GE("ge", Domain.COMPARED),
  ISNAN("isnan", Domain.ANY),
  ISINF("isinf", Domain.ANY),
  ISFINITE("isfinite", Domain.ANY),
  SIGNBIT("signbit", Domain.ANY),
  AND("and", Domain.BITS),
  OR("or", Domain.BITS),
  XOR("xor", Domain.BITS),
  NOT("not", Domain.BITS),
  SHL("shl", Domain.INTEGERS),
  SHR("shr", Domain.INTEGERS);

  /** Which types an operation takes, and what it turns the others into. */
  enum Domain {
    ANY,
    /** Any, and a number outside an integer array's range still compares truly. */
    COMPARED,
    /** No bools. */
    NUMBERS,
    /** Bools become I8. */
    COUNTS,
    /** No floats. */
    BITS,
    /** No floats, and bools become I8. */
    INTEGERS,
    /** Others become the smallest float that holds them. */
    FLOATS,
    /** Others become F64. */
    QUOTIENTS;

    ScalarType typeFor(String operation, List<NdArray> operands) {
      ScalarType type = Promotion.common(operands);
      if ((this == NUMBERS && type == ScalarType.BOOL)
          || ((this == BITS || this == INTEGERS) && type.isFloat())) {
        throw Errors.argument(
            operation, "is not defined for " + type + " arrays; convert them with astype");
      }
      return switch (this) {
        case ANY, NUMBERS, BITS -> type;
        case COMPARED ->
            Promotion.mayOverflow(operands.getFirst(), type)
                    || Promotion.mayOverflow(operands.getLast(), type)
                ? ScalarType.I64
                : type;
        case COUNTS, INTEGERS -> type == ScalarType.BOOL ? ScalarType.I8 : type;
        case FLOATS ->
            type.bits() == 32 && operands.stream().allMatch(x -> x.type().bits() < 32)
                ? ScalarType.F32
                : Promotion.floatFor(type);
        case QUOTIENTS -> type.isFloat() ? type : ScalarType.F64;
      };
    }
  }

  final String label;
  final Domain domain;

  Operation(String label, Domain domain) {
    this.label = label;
    this.domain = domain;
  }

  NdArray of(NdArray... operands) {
    return Elementwise.apply(this, List.of(operands));
  }

  /** Whether a constant integer as the second operand allows much better code. */
  boolean likesLiteral() {
    return this == FLOOR_DIV || this == REM || this == POW;
  }

  /** The result for operands of the domain's type; {@code y} is {@code x} if there is only one. */
  Expr body(Expr x, Expr y) {
    return switch (this) {
      case PLUS -> x.plus(y);
      case MINUS -> x.minus(y);
      case TIMES, SQUARE -> x.times(y);
      case DIV -> x.div(y);
      case FLOOR_DIV -> x.apply(MathFunction.FLOOR_DIV, y);
      case REM -> x.apply(MathFunction.FLOOR_MOD, y);
      case POW -> x.apply(MathFunction.POW, y);
      case NEGATIVE -> x.neg();
      case POSITIVE -> x;
      case ABS -> x.abs();
      case SIGN -> x.gt(0).select(x.constant(1), x.lt(0).select(x.constant(-1), x.plus(0)));
      case SQRT -> x.sqrt();
      case MINIMUM -> x.min(y);
      case MAXIMUM -> x.max(y);
      case COPYSIGN -> isNegative(y).select(x.abs().neg(), x.abs());
      case LOGADDEXP -> {
        Expr gap = x.eq(y).select(x.constant(0), x.minus(y).abs().neg());
        yield x.max(y).plus(gap.apply(MathFunction.EXP).apply(MathFunction.LOG1P));
      }
      case ROUND -> whole(MathFunction.RINT, x);
      case FLOOR -> whole(MathFunction.FLOOR, x);
      case CEIL -> whole(MathFunction.CEIL, x);
      case TRUNC -> whole(MathFunction.TRUNC, x);
      case EQ -> x.eq(y);
      case NE -> x.ne(y);
      case LT -> x.lt(y);
      case LE -> x.le(y);
      case GT -> y.lt(x);
      case GE -> y.le(x);
      case ISNAN -> x.isNaN();
      case ISINF -> x.isInfinite();
      case ISFINITE -> x.type().isFloat() ? x.abs().lt(x.highest()) : x.isNaN().not();
      case SIGNBIT -> isNegative(x);
      case AND -> x.and(y);
      case OR -> x.or(y);
      case XOR -> x.xor(y);
      case NOT -> x.not();
      case SHL -> shift(Primitive.SHL, x, y, x.constant(0));
      case SHR ->
          shift(
              Primitive.SHR,
              x,
              y,
              x.type().isUnsigned() ? x.constant(0) : x.shr(x.type().bits() - 1));
    };
  }

  /** The second operand of an integer operation, checked for values that have no answer. */
  Expr checked(Expr y, Expr position) {
    return this == POW
        ? y.failing(y.lt(0), label + ": an integer to a negative power", position)
        : y.failing(y.eq(0), label + ": integer division by zero", position);
  }

  /** The JVM does not fix the sign of a computed NaN, so no result may depend on it. */
  private static Expr isNegative(Expr x) {
    return x.hasSignBit().and(x.isNaN().not());
  }

  private static Expr whole(MathFunction rounding, Expr x) {
    return x.type().isFloat() ? x.apply(rounding) : x;
  }

  /**
   * A count outside the type's width shifts every bit out, where Java would take it modulo that.
   */
  private static Expr shift(Primitive op, Expr x, Expr count, Expr emptied) {
    int bits = x.type().bits();
    return count.lt(0).not().and(count.lt(bits)).select(x.apply(op, count.and(bits - 1)), emptied);
  }
}

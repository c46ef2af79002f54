package dev.lockstep.conformance;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** An exact elementwise operation, beside its meaning in plain Java. Null means not defined. */
record ScalarRule(
    String name,
    BinaryOperator<NdArray> lockstep,
    Kind kind,
    LongBinaryOperator onLongs,
    DoubleBinaryOperator onDoubles) {

  enum Kind {
    ANY,
    NO_BOOLS,
    TEST,
    /** The second operand must be positive. */
    COUNTING,
    /** The second operand must not be zero. */
    DIVIDING
  }

  /** NumPy's result_type, in the order of {@link DType}. */
  private static final List<String> PROMOTIONS =
      List.of(
          "BOOL I8 U8 I16 U16 I32 I64 F32 F64",
          "I8 I8 I16 I16 I32 I32 I64 F32 F64",
          "U8 I16 U8 I16 U16 I32 I64 F32 F64",
          "I16 I16 I16 I16 I32 I32 I64 F32 F64",
          "U16 I32 U16 I32 U16 I32 I64 F32 F64",
          "I32 I32 I32 I32 I32 I32 I64 F64 F64",
          "I64 I64 I64 I64 I64 I64 I64 F64 F64",
          "F32 F32 F32 F32 F32 F64 F64 F32 F64",
          "F64 F64 F64 F64 F64 F64 F64 F64 F64");

  static final List<ScalarRule> ALL =
      List.of(
          new ScalarRule("plus", NdArray::plus, Kind.ANY, (a, b) -> a + b, (a, b) -> a + b),
          new ScalarRule("minus", NdArray::minus, Kind.NO_BOOLS, (a, b) -> a - b, (a, b) -> a - b),
          new ScalarRule("times", NdArray::times, Kind.ANY, (a, b) -> a * b, (a, b) -> a * b),
          new ScalarRule("div", NdArray::div, Kind.ANY, null, (a, b) -> a / b),
          new ScalarRule("floorDiv", NdArray::floorDiv, Kind.DIVIDING, Math::floorDiv, null),
          new ScalarRule("rem", NdArray::rem, Kind.DIVIDING, Math::floorMod, ScalarRule::floorMod),
          new ScalarRule("pow", NdArray::pow, Kind.COUNTING, ScalarRule::power, null),
          new ScalarRule("minimum", Lockstep::minimum, Kind.ANY, Math::min, Math::min),
          new ScalarRule("maximum", Lockstep::maximum, Kind.ANY, Math::max, Math::max),
          new ScalarRule("and", NdArray::and, Kind.ANY, (a, b) -> a & b, null),
          new ScalarRule("or", NdArray::or, Kind.ANY, (a, b) -> a | b, null),
          new ScalarRule("xor", NdArray::xor, Kind.ANY, (a, b) -> a ^ b, null),
          new ScalarRule(
              "shl", NdArray::shl, Kind.NO_BOOLS, (a, b) -> b < 0 || b > 63 ? 0 : a << b, null),
          new ScalarRule(
              "shr", NdArray::shr, Kind.NO_BOOLS, (a, b) -> a >> (b < 0 || b > 63 ? 63 : b), null),
          new ScalarRule(
              "eq", NdArray::eq, Kind.TEST, (a, b) -> a == b ? 1 : 0, (a, b) -> a == b ? 1 : 0),
          new ScalarRule(
              "ne", NdArray::ne, Kind.TEST, (a, b) -> a != b ? 1 : 0, (a, b) -> a != b ? 1 : 0),
          new ScalarRule(
              "lt", NdArray::lt, Kind.TEST, (a, b) -> a < b ? 1 : 0, (a, b) -> a < b ? 1 : 0),
          new ScalarRule(
              "ge", NdArray::ge, Kind.TEST, (a, b) -> a >= b ? 1 : 0, (a, b) -> a >= b ? 1 : 0),
          new ScalarRule(
              "abs, plus",
              (a, b) -> Lockstep.abs(same(a, b)).plus(b),
              Kind.ANY,
              (a, b) -> Math.abs(a) + b,
              (a, b) -> Math.abs(a) + b),
          new ScalarRule(
              "negative, minus",
              (a, b) -> same(a, b).unaryMinus().minus(b),
              Kind.NO_BOOLS,
              (a, b) -> -a - b,
              (a, b) -> -a - b),
          new ScalarRule(
              "not, xor", (a, b) -> same(a, b).not().xor(b), Kind.NO_BOOLS, (a, b) -> ~a ^ b, null),
          new ScalarRule(
              "sign, times",
              (a, b) -> Lockstep.sign(same(a, b)).times(b),
              Kind.NO_BOOLS,
              (a, b) -> Long.signum(a) * b,
              (a, b) -> (Math.signum(a) + 0.0) * b),
          new ScalarRule(
              "round, maximum",
              (a, b) -> Lockstep.maximum(Lockstep.round(same(a, b)), b),
              Kind.ANY,
              Math::max,
              (a, b) -> Math.max(Math.rint(a), b)),
          new ScalarRule(
              "floor, ceil",
              (a, b) -> Lockstep.floor(a).times(Lockstep.ceil(b)),
              Kind.ANY,
              (a, b) -> a * b,
              (a, b) -> Math.floor(a) * Math.ceil(b)),
          new ScalarRule(
              "where",
              (a, b) -> Lockstep.where(a.gt(1), a, b),
              Kind.ANY,
              (a, b) -> a > 1 ? a : b,
              (a, b) -> a > 1 ? a : b));

  private static NdArray same(NdArray a, NdArray b) {
    // The type of a sum, so that a weak scalar counts as it does in the operation itself.
    return a.astype(a.plus(b).dtype());
  }

  private static double floorMod(double a, double b) {
    double rest = a % b;
    return rest == 0 ? Math.copySign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
  }

  private static long power(long base, long exponent) {
    return BigInteger.valueOf(base)
        .modPow(BigInteger.valueOf(exponent), BigInteger.ONE.shiftLeft(64))
        .longValue();
  }

  static DType common(DType a, DType b) {
    List<DType> types = List.of(DType.values());
    return DType.valueOf(PROMOTIONS.get(types.indexOf(a)).split(" ", -1)[types.indexOf(b)]);
  }

  boolean accepts(DType type) {
    return (type.isFloat() ? onDoubles != null : onLongs != null)
        && (type != DType.BOOL || kind == Kind.ANY || kind == Kind.TEST);
  }

  boolean accepts(DType type, Number second) {
    return type.isFloat()
        || (kind == Kind.COUNTING
            ? second.longValue() >= 0
            : kind != Kind.DIVIDING || second.longValue() != 0);
  }

  Plain apply(Plain a, Plain b, long[] shape) {
    DType type = common(a.type(), b.type());
    return Plain.tabulate(
        kind == Kind.TEST ? DType.BOOL : type,
        shape,
        at -> {
          Number x = Plain.cast(a.at(at), type);
          Number y = Plain.cast(b.at(at), type);
          return type.isFloat()
              ? (Number) onDoubles.applyAsDouble(x.doubleValue(), y.doubleValue())
              : (Number) onLongs.applyAsLong(x.longValue(), y.longValue());
        });
  }
}

package dev.lockstep.scalar;

/** Integers that compare as the values of any type sort, with NaN last. */
public final class SortKeys {
  private SortKeys() {}

  /** A key of the value's width, in which -0.0 is below 0.0. */
  public static Expr of(Expr value) {
    if (!value.type().isFloat()) {
      return value.type() == ScalarType.BOOL ? value.to(ScalarType.U8) : value;
    }
    return turned(value.isNaN().select(value.constant(Double.NaN), value).bits());
  }

  /** For floats: the same, with NaN at either end. */
  public static Expr of(Expr value, boolean nanIsGreatest) {
    Expr key = turned(value.bits());
    return value.isNaN().select(nanIsGreatest ? key.highest() : key.lowest(), key);
  }

  /** The same, except that the two zeros are equal, as they must be for a stable order. */
  public static Expr forEquality(Expr value) {
    return of(value.type().isFloat() ? value.plus(0) : value);
  }

  /** The value that has this key. */
  public static Expr valueOf(Expr key, ScalarType type) {
    return type.isFloat()
        ? turned(key.to(type == ScalarType.F32 ? ScalarType.I32 : ScalarType.I64)).asFloat()
        : key.to(type);
  }

  /** The bits of negative floats run backwards. */
  private static Expr turned(Expr bits) {
    return bits.lt(0).select(bits.xor(bits.highest()), bits);
  }
}

package dev.lockstep.scalar;

import java.lang.reflect.Array;
import java.util.Locale;

/** The type of one element, and the Java primitive that stores it. */
public enum ScalarType {
  BOOL(boolean.class, 8, new Range(0, 1)),
  I8(byte.class, 8, new Range(Byte.MIN_VALUE, Byte.MAX_VALUE)),
  U8(byte.class, 8, new Range(0, 0xFF)),
  I16(short.class, 16, new Range(Short.MIN_VALUE, Short.MAX_VALUE)),
  U16(short.class, 16, new Range(0, 0xFFFF)),
  I32(int.class, 32, new Range(Integer.MIN_VALUE, Integer.MAX_VALUE)),
  I64(long.class, 64, Range.ALL),
  F32(float.class, 32, Range.ALL),
  F64(double.class, 64, Range.ALL),
  /** A whole table or a function. It is the same for every element, and only ever an argument. */
  REFERENCE(Object.class, 64, Range.ALL);

  private final Class<?> primitive;
  private final int bits;
  private final Range range;

  ScalarType(Class<?> primitive, int bits, Range range) {
    this.primitive = primitive;
    this.bits = bits;
    this.range = range;
  }

  /** The first of I16, I32 and I64 that holds the range. Byte lanes lack too many instructions. */
  public static ScalarType holding(Range range) {
    return I16.range.contains(range) ? I16 : I32.range.contains(range) ? I32 : I64;
  }

  /** The same, or a byte where that is enough. */
  public static ScalarType smallestHolding(Range range) {
    return I8.range.contains(range) ? I8 : U8.range.contains(range) ? U8 : holding(range);
  }

  /** The type that a Java primitive means: the signed one, where two share it. */
  public static ScalarType storedAs(Class<?> primitive) {
    for (ScalarType type : values()) {
      if (type.primitive == primitive) {
        return type;
      }
    }
    throw new IllegalArgumentException(
        "arrays hold boolean, byte, short, int, long, float or double, not "
            + primitive.getSimpleName());
  }

  /** Whether multiplying by its reciprocal is the same as dividing by it, in both float types. */
  public static boolean hasExactReciprocal(double divisor) {
    int exponent = Math.getExponent(divisor);
    return Math.abs(exponent) < Float.MAX_EXPONENT
        && Math.abs(divisor) == Math.scalb(1.0, exponent);
  }

  public Class<?> primitive() {
    return primitive;
  }

  public int bits() {
    return bits;
  }

  public int bytes() {
    return bits / 8;
  }

  public Range range() {
    return range;
  }

  public boolean isFloat() {
    return this == F32 || this == F64;
  }

  public boolean isInteger() {
    return this != BOOL && this != REFERENCE && !isFloat();
  }

  public boolean isUnsigned() {
    return this == U8 || this == U16;
  }

  /** The stored fraction bits of a float type. */
  public int fractionBits() {
    return this == F32 ? 23 : 52;
  }

  /** What a float type adds to an exponent before storing it. */
  public int exponentBias() {
    return this == F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
  }

  /** The value of this integer type that has the same low bits. */
  public long wrap(long value) {
    return isUnsigned() ? value & range.max() : value << (64 - bits) >> (64 - bits);
  }

  public Object newArray(int length) {
    return Array.newInstance(primitive, length);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

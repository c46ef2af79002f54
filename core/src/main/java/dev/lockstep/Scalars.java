package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.math.BigInteger;
import java.util.List;

/** Java numbers as 0-d arrays. They are a kernel's data, so a new value needs no new code. */
final class Scalars {
  /** A kernel is told only which of these holds an integer, which is enough to narrow its lanes. */
  private static final List<Range> CLASSES =
      List.of(
          new Range(0, 15),
          new Range(0, 255),
          new Range(-256, 255),
          new Range(-65536, 65535),
          ScalarType.I32.range());

  private Scalars() {}

  /** I64 for Java's whole numbers, and F64 for any other. */
  static ScalarType typeOf(Number number) {
    boolean whole =
        number instanceof Integer
            || number instanceof Long
            || number instanceof Short
            || number instanceof Byte
            || (number instanceof BigInteger big && big.bitLength() < Long.SIZE);
    return whole ? ScalarType.I64 : ScalarType.F64;
  }

  /** The number in the given type: rounded for a float, and otherwise exact or an error. */
  static NdArray exactly(String operation, Number number, ScalarType type) {
    return new NdArray(
        value(type.isFloat() ? number : (Number) whole(operation, number, type), type));
  }

  /** The number as a value of an integer type, or an error if it is none. */
  static long whole(String operation, Number number, ScalarType type) {
    double value = number.doubleValue();
    boolean whole =
        typeOf(number) == ScalarType.I64
            || (value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63);
    if (!whole || !type.range().contains(number.longValue())) {
      throw Errors.argument(operation, number + " does not fit in " + type);
    }
    return number.longValue();
  }

  static Value value(Number number, ScalarType type) {
    Object array =
        switch (type) {
          case BOOL -> new boolean[] {number.longValue() != 0};
          case I8, U8 -> new byte[] {number.byteValue()};
          case I16, U16 -> new short[] {number.shortValue()};
          case I32 -> new int[] {number.intValue()};
          case I64 -> new long[] {number.longValue()};
          case F32 -> new float[] {number.floatValue()};
          case F64 -> new double[] {number.doubleValue()};
          case REFERENCE -> throw new IllegalArgumentException("a number is no reference");
        };
    return Value.stored(Shape.SCALAR, type, new HeapStorage(array), rangeClass(number, type));
  }

  private static Range rangeClass(Number number, ScalarType type) {
    for (Range range : CLASSES) {
      if (type.isInteger() && range.contains(number.longValue()) && type.range().contains(range)) {
        return range;
      }
    }
    return type.range();
  }
}

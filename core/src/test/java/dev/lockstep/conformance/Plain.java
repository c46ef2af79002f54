package dev.lockstep.conformance;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.function.Function;

/**
 * The oracle's array: eager, boxed and indexed one element at a time. It shares nothing with the
 * product. Floats are Doubles, and everything else is a Long.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared as a record.
record Plain(DType type, long[] shape, Number[] elements) {

  static Plain tabulate(DType type, long[] shape, Function<long[], Number> element) {
    Number[] elements = new Number[size(shape)];
    Arrays.setAll(elements, i -> cast(element.apply(index(i, shape)), type));
    return new Plain(type, shape, elements);
  }

  static Plain of(NdArray x) {
    Number[] elements =
        x.dtype().isFloat()
            ? Arrays.stream(x.toDoubleArray()).boxed().toArray(Number[]::new)
            : Arrays.stream(x.toLongArray()).boxed().toArray(Number[]::new);
    return new Plain(x.dtype(), x.shape(), elements);
  }

  static int size(long[] shape) {
    return (int) Arrays.stream(shape).reduce(1, (a, b) -> a * b);
  }

  static long[] index(long position, long[] shape) {
    long[] index = new long[shape.length];
    long rest = position;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      index[axis] = rest % shape[axis];
      rest /= shape[axis];
    }
    return index;
  }

  static Number cast(Number value, DType type) {
    long whole =
        value instanceof Double && type != DType.I64 ? value.intValue() : value.longValue();
    return switch (type) {
      case F64 -> Double.valueOf(value.doubleValue());
      case F32 -> Double.valueOf(value.floatValue());
      case BOOL -> Long.valueOf(value.doubleValue() != 0 ? 1 : 0);
      case I8 -> Long.valueOf((byte) whole);
      case U8 -> Long.valueOf(whole & 0xFF);
      case I16 -> Long.valueOf((short) whole);
      case U16 -> Long.valueOf(whole & 0xFFFF);
      case I32 -> Long.valueOf(whole << 32 >> 32);
      case I64 -> Long.valueOf(whole);
    };
  }

  int rank() {
    return shape.length;
  }

  /** An index with more axes, or longer ones, broadcasts. */
  Number at(long... index) {
    long position = 0;
    for (int axis = 0; axis < rank(); axis++) {
      position =
          position * shape[axis] + (shape[axis] == 1 ? 0 : index[index.length - rank() + axis]);
    }
    return elements[(int) position];
  }

  /** A fresh, stored array with these elements. */
  NdArray toArray() {
    NdArray flat =
        type.isFloat()
            ? Lockstep.wrap(Arrays.stream(elements).mapToDouble(Number::doubleValue).toArray())
            : Lockstep.wrap(Arrays.stream(elements).mapToLong(Number::longValue).toArray());
    return flat.astype(type).eval().reshape(shape);
  }

  /** The first difference, or null. */
  String differenceFrom(Plain expected) {
    if (type != expected.type || !Arrays.equals(shape, expected.shape)) {
      return "%s %s, expected %s %s"
          .formatted(type, Arrays.toString(shape), expected.type, Arrays.toString(expected.shape));
    }
    int at = Arrays.mismatch(elements, expected.elements);
    return at < 0
        ? null
        : "%s at %d, expected %s".formatted(elements[at], at, expected.elements[at]);
  }
}

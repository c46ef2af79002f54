package dev.lockstep.p3l;

import dev.lockstep.DType;
import java.util.Locale;

/** The type of an element, in the order that values widen. */
enum Type {
  BOOL(DType.BOOL, boolean.class),
  /** Java's own byte has a sign, so a body sees an int. */
  BYTE(DType.U8, int.class),
  INT(DType.I32, int.class),
  LONG(DType.I64, long.class),
  FLOAT(DType.F32, float.class),
  DOUBLE(DType.F64, double.class);

  final DType dtype;
  final Class<?> java;

  Type(DType dtype, Class<?> java) {
    this.dtype = dtype;
    this.java = java;
  }

  /** As Java converts without a cast. */
  boolean widensTo(Type other) {
    return this == other || (this != BOOL && compareTo(other) < 0);
  }

  /** As a body holds it. */
  DType held() {
    return this == BYTE ? DType.I32 : dtype;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package dev.lockstep;

import dev.lockstep.scalar.ScalarType;

/**
 * The type of an array's elements. In Java arrays, {@link #U8} and {@link #U16} use the bits of
 * {@code byte} and {@code short}.
 */
public enum DType {
  BOOL(ScalarType.BOOL),
  I8(ScalarType.I8),
  U8(ScalarType.U8),
  I16(ScalarType.I16),
  U16(ScalarType.U16),
  I32(ScalarType.I32),
  I64(ScalarType.I64),
  F32(ScalarType.F32),
  F64(ScalarType.F64);

  final ScalarType scalar;

  DType(ScalarType scalar) {
    this.scalar = scalar;
  }

  static DType of(ScalarType scalar) {
    return valueOf(scalar.name());
  }

  /** The size of one element. */
  public int bytes() {
    return scalar.bytes();
  }

  /** The Java primitive that stores an element, such as {@code byte.class}. */
  public Class<?> primitive() {
    return scalar.primitive();
  }

  public boolean isFloat() {
    return scalar.isFloat();
  }

  @Override
  public String toString() {
    return scalar.toString();
  }
}

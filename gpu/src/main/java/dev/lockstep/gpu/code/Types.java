package dev.lockstep.gpu.code;

import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** How OpenCL C spells the scalar types and their values. */
final class Types {
  private Types() {}

  /** A bool is a byte of 0 or 1. */
  static String name(ScalarType type) {
    return switch (type) {
      case BOOL, U8 -> "uchar";
      case I8 -> "char";
      case I16 -> "short";
      case U16 -> "ushort";
      case I32 -> "int";
      case I64 -> "long";
      case F32 -> "float";
      case F64 -> "double";
      case REFERENCE -> throw new IllegalStateException("a reference is no value");
    };
  }

  /** The type in which its arithmetic wraps, and which has a float's bits. */
  static String unsigned(ScalarType type) {
    return type.bits() == Long.SIZE ? "ulong" : "uint";
  }

  static String literal(ScalarType type, Op.Literal literal) {
    return switch (type) {
      case F32 ->
          "as_float(0x"
              + Integer.toHexString(Float.floatToRawIntBits((float) literal.asDouble()))
              + "u)";
      case F64 -> "as_double(0x" + Long.toHexString(literal.bits()) + "ul)";
      case I64 -> "((long) 0x" + Long.toHexString(literal.bits()) + "ul)";
      default -> "((" + name(type) + ") " + literal.bits() + ")";
    };
  }

  static int bytes(List<ScalarType> types) {
    return types.stream().mapToInt(ScalarType::bytes).sum();
  }
}

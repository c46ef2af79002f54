package dev.lockstep;

import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** NumPy 2's rules for mixing types, under which a plain number takes the type of the array. */
final class Promotion {
  private Promotion() {}

  /** The smallest type that holds both. */
  static ScalarType common(ScalarType a, ScalarType b) {
    if (a == b) {
      return a;
    }
    if (a.isFloat() || b.isFloat()) {
      return floatFor(a) == ScalarType.F32 && floatFor(b) == ScalarType.F32
          ? ScalarType.F32
          : ScalarType.F64;
    }
    if (a.range().contains(b.range())) {
      return a;
    }
    return b.range().contains(a.range()) ? b : ScalarType.holding(a.range().union(b.range()));
  }

  /** The smallest float type for values of {@code type}. */
  static ScalarType floatFor(ScalarType type) {
    return type == ScalarType.F32 || type.bits() < 32 ? ScalarType.F32 : ScalarType.F64;
  }

  /**
   * Weak operands count only if they are of a higher kind: integers above bools, floats above both.
   */
  static ScalarType common(List<NdArray> operands) {
    ScalarType strong = null;
    ScalarType weak = ScalarType.BOOL;
    for (NdArray operand : operands) {
      if (operand.isWeak()) {
        weak = common(weak, operand.type());
      } else {
        strong = strong == null ? operand.type() : common(strong, operand.type());
      }
    }
    return strong == null || kind(weak) > kind(strong) ? weak : strong;
  }

  private static int kind(ScalarType type) {
    return type.isFloat() ? 2 : type.isInteger() ? 1 : 0;
  }

  /** Sums and products of integers and bools are I64. */
  static NdArray widened(NdArray values) {
    return values.type().isFloat() ? values : values.astype(DType.I64);
  }

  /** Their means are F64. */
  static NdArray asFloats(NdArray values) {
    return values.type().isFloat() ? values : values.astype(DType.F64);
  }

  /** Whether it is a weak integer that may lie outside the integer {@code type}. */
  static boolean mayOverflow(NdArray x, ScalarType type) {
    Number known = x.number();
    return x.isWeak()
        && x.type().isInteger()
        && type.isInteger()
        && type != ScalarType.I64
        && (known == null || !type.range().contains(known.longValue()));
  }

  /** Converts as storing into an array of {@code type} does. A weak number must fit. */
  static NdArray assigned(String operation, NdArray x, ScalarType type) {
    Number known = x.number();
    if (known != null) {
      return Scalars.exactly(operation, known, type);
    }
    return x.isWeak() && !type.isFloat()
        ? Elementwise.castExactly(operation, x, type)
        : Elementwise.cast(x, type);
  }
}

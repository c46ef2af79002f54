package dev.lockstep.io;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.function.IntFunction;

/** The shortest decimals that read back exactly. */
final class Decimals {
  private Decimals() {}

  /**
   * For each element, in row-major order. F32 is widened first, since its own shortest decimal
   * would be read as another double.
   */
  static IntFunction<String> of(NdArray array) {
    if (array.dtype().isFloat()) {
      double[] values = array.astype(DType.F64).toDoubleArray();
      return i -> text(values[i]);
    }
    long[] values = array.astype(DType.I64).toLongArray();
    return i -> Long.toString(values[i]);
  }

  static String text(double value) {
    if (Double.isFinite(value)) {
      return Double.toString(value);
    }
    return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }
}

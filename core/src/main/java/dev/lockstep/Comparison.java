package dev.lockstep;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.isfinite;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.signbit;

import java.util.List;

/** Exact and approximate equality of arrays. */
final class Comparison {
  private Comparison() {}

  static boolean same(NdArray a, NdArray b) {
    if (a.type() != b.type() || !a.extents().equals(b.extents())) {
      return false;
    }
    NdArray equal = a.eq(b).and(signbit(a).eq(signbit(b)));
    return equal.or(isnan(a).and(isnan(b))).all().getBoolean();
  }

  static NdArray close(NdArray a, NdArray b, double relative, double absolute) {
    Elementwise.broadcast("isclose", List.of(a, b));
    // As floats, so that a difference of integers cannot wrap.
    NdArray reference = b.dtype().isFloat() ? b : b.astype(DType.F64);
    NdArray near = abs(a.minus(reference)).le(abs(reference).times(relative).plus(absolute));
    return near.and(isfinite(reference)).or(a.eq(b));
  }
}

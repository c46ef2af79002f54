package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;

/** Moves between floats and whole numbers with instructions that every vector unit has. */
final class Rounding {
  private Rounding() {}

  /**
   * Adding this to a float of less than a third its size rounds that float to a whole number, and
   * leaves the number in the low bits of the sum.
   */
  static double rounder(Expr like) {
    return Math.scalb(1.5, like.type().fractionBits());
  }

  /** The float whose value is the small integer {@code n}, of the same width. */
  static Expr toFloat(Expr n) {
    Expr rounder = n.asFloat().constant(rounder(n.asFloat()));
    return n.plus(rounder.bits()).asFloat().minus(rounder);
  }

  static Expr rint(Expr x) {
    double allWhole = Math.scalb(1.0, x.type().fractionBits());
    Expr size = x.abs();
    return size.lt(allWhole).select(size.plus(allWhole).minus(allWhole).flipSign(x), x);
  }

  static Expr floor(Expr x) {
    Expr nearest = rint(x);
    return nearest.gt(x).select(nearest.minus(1), nearest);
  }

  static Expr nextAfter(Expr x, Expr towards) {
    Expr bits = x.bits();
    Expr away = x.lt(towards).xor(x.lt(0));
    Expr next = bits.plus(away.select(bits.constant(1), bits.constant(-1))).asFloat();
    Expr fromZero = bits.constant(1).asFloat().flipSign(towards);
    Expr moved = x.eq(towards).select(towards, x.eq(0).select(fromZero, next));
    return x.isNaN().or(towards.isNaN()).select(x.constant(Double.NaN), moved);
  }

  /** Converts I64 to a float type. Before AVX-512, x86 has no vector instruction for it. */
  static Expr fromLong(Expr n, ScalarType type) {
    Expr small = n.plus(n.constant(1L << 51)).ushr(52).eq(0);
    if (type == ScalarType.F32) {
      return toFloat(n).to(type).unless(small.not(), "toFloat", n);
    }
    // Both halves convert exactly, so the sum rounds once.
    return toFloat(n.shr(32)).fma(0x1p32, toFloat(n.and(0xFFFF_FFFFL)));
  }

  /** Converts a float to I64, truncating as Java does. */
  static Expr toLong(Expr value) {
    Expr x = value.to(ScalarType.F64);
    return nearestLong(floor(x.abs()).flipSign(x)).unless(x.abs().lt(0x1p50).not(), "toLong", x);
  }

  /** The I64 nearest to a double of at most 2^51. */
  static Expr nearestLong(Expr x) {
    Expr rounder = x.constant(rounder(x));
    return x.plus(rounder).bits().minus(rounder.bits());
  }
}

package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Division that rounds down or towards zero, and the remainders, with no integer division
 * instruction.
 */
final class Division {
  private Division() {}

  static Expr floorDiv(Expr x, Expr y) {
    if (x.type().isFloat()) {
      // The rounded quotient can only be one too high, which the exact remainder shows.
      Expr guess = Rounding.floor(x.div(y));
      Expr rest = guess.eq(0).select(x, guess.neg().fma(y, x));
      Expr whole = wraps(rest, y).select(guess.minus(1), guess);
      return x.isInfinite().and(y.ne(y.constant(0))).select(x.constant(Double.NaN), whole);
    }
    Expr multiplied =
        y.op() instanceof Op.Literal literal && literal.bits() > 0
            ? byConstant(x, literal.bits())
            : null;
    if (multiplied != null) {
      return multiplied.to(x.type());
    }
    return x.type() == ScalarType.I64 ? ofLongs(x, y) : throughFloats(x, y, Rounding::floor);
  }

  static Expr floorMod(Expr x, Expr y) {
    if (x.type().isInteger()) {
      return x.minus(floorDiv(x, y).times(y));
    }
    Expr truncated = truncatedRemainder(x, y);
    return wraps(truncated, y).select(truncated.plus(y), truncated.copySign(y));
  }

  static Expr quotient(Expr x, Expr y) {
    if (y.op() instanceof Op.Literal literal && literal.bits() > 0) {
      // Raising a negative dividend by just under the divisor turns one rounding into the other.
      Expr raised = x.lt(0).select(x.plus(y.constant(literal.bits() - 1)), x);
      return floorDiv(raised, y);
    }
    if (x.type() != ScalarType.I64) {
      return throughFloats(x, y, quotient -> quotient);
    }
    Expr below = floorDiv(x, y);
    return below.lt(0).and(below.times(y).ne(x)).select(below.plus(1), below);
  }

  static Expr remainder(Expr x, Expr y) {
    return x.type().isFloat() ? truncatedRemainder(x, y) : x.minus(quotient(x, y).times(y));
  }

  private static Expr wraps(Expr remainder, Expr y) {
    return remainder.ne(y.constant(0)).and(remainder.lt(0).xor(y.lt(0)));
  }

  /** Java's {@code %}, which is exact. */
  private static Expr truncatedRemainder(Expr x, Expr y) {
    Expr a = x.abs();
    Expr b = y.abs();
    Expr guess = Rounding.rint(a.div(b));
    Expr quotient = guess.neg().fma(b, a).lt(0).select(guess.minus(1), guess);
    Expr rare = guess.gt(Math.scalb(1.0, x.type().fractionBits())).or(y.isInfinite());
    return quotient.neg().fma(b, a).flipSign(x).unless(rare, "remainder", x, y);
  }

  /** A rounded quotient of small enough whole numbers never reaches the next whole number. */
  private static Expr throughFloats(Expr x, Expr y, UnaryOperator<Expr> rounding) {
    Range both = x.range().union(y.range());
    ScalarType through =
        new Range(-0xFFFF, 0xFFFF).contains(both) ? ScalarType.F32 : ScalarType.F64;
    Expr quotient = rounding.apply(x.to(through).div(y.to(through)));
    // Only the lowest I32 over -1 leaves the type: it must wrap, where a cast would saturate.
    return quotient.gt(Integer.MAX_VALUE).select(quotient.neg(), quotient).to(x.type());
  }

  /**
   * A double lacks the digits, so the quotient is estimated in two steps: its high part, and then
   * that of the exact rest. The sum is right or one too high.
   */
  private static Expr ofLongs(Expr x, Expr y) {
    Expr reciprocal = x.builder().literal(ScalarType.F64, 1).div(y.to(ScalarType.F64));
    Expr high = Rounding.nearestLong(x.to(ScalarType.F64).times(reciprocal.times(0x1p-16))).shl(16);
    Expr rest = x.minus(high.times(y));
    Expr low = Rounding.nearestLong(rest.to(ScalarType.F64).times(reciprocal));
    Expr guess = high.plus(low);
    return wraps(rest.minus(low.times(y)), y).select(guess.minus(1), guess);
  }

  /** Multiplies by a reciprocal in the narrowest lanes that can, or gives null. */
  private static @Nullable Expr byConstant(Expr x, long divisor) {
    if (Long.bitCount(divisor) == 1) {
      return x.shr(Long.numberOfTrailingZeros(divisor));
    }
    // For negative x, floor(x / d) = ~(~x / d), and an xor with the sign does both inversions.
    Range range = x.range();
    Expr sign = range.min() < 0 ? x.shr(x.type().bits() - 1) : x.constant(0);
    long largest = Math.max(range.max(), ~range.min());
    Reciprocal reciprocal = Reciprocal.of(divisor, largest);
    return reciprocal == null ? null : reciprocal.apply(x.xor(sign)).xor(sign);
  }
}

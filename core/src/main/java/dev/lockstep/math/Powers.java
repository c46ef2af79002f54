package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;

/** Powers of floats and integers, and the hypotenuse. */
final class Powers {
  /** Integer exponents of this many bits are done in line. */
  private static final int EXPONENT_BITS = 6;

  /** An exponent up to this does little to magnify the error of the logarithm. */
  private static final double MODEST = 4;

  private Powers() {}

  static Expr pow(Expr x, Expr y, boolean asJava) {
    if (x.type().isInteger()) {
      return integerPower(x, y);
    }
    Expr base = x.abs();
    Expr size = x.type() == ScalarType.F32 ? throughDouble(base, y) : throughWide(base, y);
    Expr whole = Rounding.rint(y).eq(y);
    Expr half = y.times(0.5);
    Expr odd = whole.and(Rounding.rint(half).ne(half));
    Expr noRealRoot = x.lt(0).and(x.gt(x.lowest())).and(whole.not());
    Expr one = y.eq(0).or(x.eq(1)).or(base.eq(1).and(y.isInfinite()));
    // A power of whole numbers is whole, which mends the last digits: 10^3 must not be 999.99...
    Expr counts = isWhole(base).and(isWhole(y.abs())).and(y.gt(0));
    Expr exact = counts.select(Rounding.rint(size), size);
    Expr signed = odd.select(exact.flipSign(x), exact);
    Expr general = one.select(x.constant(1), noRealRoot.select(x.constant(Double.NaN), signed));
    if (asJava) {
      Expr undefined = y.abs().lt(y.highest()).not().and(base.eq(1));
      Expr pastMending = size.gt(0x1p50).and(size.lt(x.highest()));
      general = general.unless(undefined.or(counts.and(pastMending)), "power", x, y);
    }
    Expr ordinary = x.gt(0).and(x.lt(x.highest())).and(y.abs().lt(x.highest()));
    return general.usually(size, ordinary.not().or(counts));
  }

  /** For a value that is not negative. It may miss one that is so large that all are whole. */
  private static Expr isWhole(Expr x) {
    double allWhole = Math.scalb(1.0, x.type().fractionBits());
    return x.plus(allWhole).minus(allWhole).eq(x);
  }

  private static Expr throughDouble(Expr base, Expr y) {
    Expr log = Logarithms.log(base.to(ScalarType.F64));
    return Exponentials.exp(log.times(y.to(ScalarType.F64))).to(base.type());
  }

  private static Expr throughWide(Expr base, Expr y) {
    boolean modest = y.op() instanceof Op.Literal literal && Math.abs(literal.asDouble()) <= MODEST;
    Wide log = modest ? Logarithms.fairLog(base) : Logarithms.preciseLog(base);
    return Exponentials.exp(new Wide(Logarithms.withEdges(base, log.high()), log.low()).times(y));
  }

  /** Squares and multiplies. The exponent is not negative. */
  private static Expr integerPower(Expr x, Expr y) {
    Expr result = x.constant(1);
    Expr square = x;
    if (y.op() instanceof Op.Literal literal) {
      for (long rest = literal.bits(); rest != 0; rest >>>= 1) {
        result = (rest & 1) == 0 ? result : result.times(square);
        square = square.times(square);
      }
      return result;
    }
    for (int bit = 0; bit < EXPONENT_BITS; bit++) {
      result = y.and(1L << bit).eq(0).select(result, result.times(square));
      square = square.times(square);
    }
    Expr large = y.gt((1 << EXPONENT_BITS) - 1);
    return result.unless(large, "pow", x.to(ScalarType.I64), y.to(ScalarType.I64));
  }

  static Expr hypot(Expr x, Expr y) {
    // Powers of two bring the operands to where their squares neither overflow nor vanish.
    int bias = x.type().exponentBias();
    double limit = Math.scalb(1.0, bias / 3);
    double factor = Math.scalb(1.0, 3 * bias / 4);
    Expr size = x.abs().plus(y.abs());
    Expr huge = size.gt(limit);
    Expr tiny = size.lt(1 / limit);
    Expr up = x.constant(factor);
    Expr down = x.constant(1 / factor);
    Expr scale = huge.select(down, tiny.select(up, x.constant(1)));
    Expr a = x.times(scale);
    Expr b = y.times(scale);
    Expr root =
        a.fma(a, b.times(b)).sqrt().times(huge.select(up, tiny.select(down, x.constant(1))));
    return x.isInfinite().or(y.isInfinite()).select(x.highest(), root);
  }
}

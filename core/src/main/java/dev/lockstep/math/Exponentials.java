package dev.lockstep.math;

import dev.lockstep.scalar.Expr;

/** The exponential and the hyperbolic functions, from x = k ln 2 + r and e^x = 2^k e^r. */
final class Exponentials {
  static final double LN2 = 0.6931471805599453;
  static final double LN2_REST = 2.3190468138462996e-17;

  /** (e^r - 1 - r) / r². */
  private static final Series EXP =
      new Series(n -> Series.inverseFactorial(n + 2), -0.35, 0.35, 0.17);

  /** (sinh x - x) / x³, in x². */
  private static final Series SINH = new Series(n -> Series.inverseFactorial(2 * n + 3), 0, 1, 1);

  /** (tanh x - x) / x³, in x². */
  private static final Series TANH =
      new Series(n -> -Series.alternating(n) * Series.tangent(n + 1), 0, 0.49, 0.6);

  private Exponentials() {}

  static Wide ln2(Expr like) {
    return Wide.constant(like, LN2, LN2_REST);
  }

  /**
   * An argument as {@code k ln 2 + r}.
   *
   * @param rounded holds k in its low bits
   * @param exact r without the low part of ln 2
   */
  private record Reduced(Expr x, Expr rounded, Expr k, Expr exact, Expr r) {
    static Reduced of(Expr x) {
      double rounder = Rounding.rounder(x);
      Expr rounded = x.fma(1 / LN2, x.constant(rounder));
      Expr k = rounded.minus(rounder);
      Expr exact = k.fma(ln2(x).high().neg(), x);
      return new Reduced(x, rounded.bits(), k, exact, k.fma(ln2(x).low().neg(), exact));
    }

    /** 2^(k + shift) e^r. Two factors make the power, so that it may overflow or be subnormal. */
    Expr power(Expr r, int shift) {
      Expr one = r.constant(1);
      Expr exponent = rounded.plus(shift + 2 * x.type().exponentBias());
      Expr half = exponent.ushr(1);
      int fraction = r.type().fractionBits();
      Expr ofR = EXP.at(r).fma(r, one).fma(r, one);
      Expr scaled =
          ofR.times(half.shl(fraction).asFloat())
              .times(exponent.minus(half).shl(fraction).asFloat());
      // Past this the result is surely zero or infinite, and the exponent's bits are nonsense.
      int bias = x.type().exponentBias();
      Expr beyond = x.abs().gt((bias + fraction + 3) * LN2);
      Expr general = beyond.select(x.gt(0).select(x.highest(), x.constant(0)), scaled);
      // Well inside the range, k can simply be added to the exponent.
      Expr usual = ofR.bits().plus(rounded.plus(shift).shl(fraction)).asFloat();
      return general.usually(usual, x.abs().lt((bias - 3) * LN2).not());
    }
  }

  static Expr exp(Expr x) {
    Reduced reduced = Reduced.of(x);
    return reduced.power(reduced.r(), 0);
  }

  static Expr exp(Wide x) {
    Reduced reduced = Reduced.of(x.high());
    return reduced.power(reduced.r().plus(x.low()), 0);
  }

  static Expr expm1(Expr x) {
    int bias = x.type().exponentBias();
    Reduced reduced = Reduced.of(x);
    Expr r = reduced.r();
    Expr tail = r.times(r).fma(EXP.at(r), reduced.k().times(ln2(x).low().neg()));
    // Half of 2^k, which is finite even where 2^k is not.
    Expr scale = reduced.rounded().plus(bias - 1).shl(x.type().fractionBits()).asFloat();
    Expr half = scale.fma(tail, scale.fma(reduced.exact(), scale.minus(0.5)));
    Expr usual = x.abs().lt(0x1p-60).select(x, half.plus(half));
    return x.lt(-40).select(x.constant(-1), x.gt((bias + 1.25) * LN2).select(x.highest(), usual));
  }

  static Expr sinh(Expr x) {
    Expr a = x.abs();
    Expr half = halfExp(a);
    Expr far = half.minus(a.constant(0.25).div(half));
    return a.lt(1).select(odd(SINH, a), far).flipSign(x);
  }

  static Expr cosh(Expr x) {
    Expr half = halfExp(x.abs());
    return half.plus(x.constant(0.25).div(half));
  }

  static Expr tanh(Expr x) {
    Expr a = x.abs();
    Expr far = a.constant(1).minus(a.constant(2).div(exp(a.plus(a)).plus(1)));
    return a.lt(0.7).select(odd(TANH, a), far).flipSign(x);
  }

  private static Expr halfExp(Expr x) {
    Reduced reduced = Reduced.of(x);
    return reduced.power(reduced.r(), -1);
  }

  private static Expr odd(Series series, Expr x) {
    Expr square = x.times(x);
    return x.times(square).fma(series.at(square), x);
  }
}

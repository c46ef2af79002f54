package dev.lockstep.math;

import dev.lockstep.scalar.Expr;

/**
 * Logarithms and the inverse hyperbolic functions. With x = 2^k m and m near 1, ln x = k ln 2 + 2
 * atanh s, where s = (m - 1) / (m + 1) is small.
 */
final class Logarithms {
  private static final double S_SQUARED = 0.0295;

  /** (2 atanh s - 2s) / s³, in s². */
  private static final Series CUBIC = new Series(n -> 2.0 / (2 * n + 3), 0, S_SQUARED, 0.03);

  /** The same less its first term, and precise enough to be multiplied by any exponent. */
  private static final Series QUINTIC = new Series(n -> 2.0 / (2 * n + 5), 0, S_SQUARED, 0.5);

  private Logarithms() {}

  /** A positive argument as k and s. */
  private record Reduced(Expr k, Wide s) {
    static Reduced of(Expr x) {
      int fraction = x.type().fractionBits();
      int bias = x.type().exponentBias();
      Expr subnormal = x.lt(Math.scalb(1.0, 1 - bias));
      Expr bits =
          subnormal.select(x.times(Math.scalb(1.0, fraction)), x).usually(x, subnormal).bits();
      // Moves the step between exponents from 1 down to the root of a half.
      Expr one = x.constant(1).bits();
      Expr exponent = bits.plus(one.minus(x.constant(Math.sqrt(0.5)).bits())).ushr(fraction);
      Expr m = bits.minus(exponent.shl(fraction)).plus(one).asFloat();
      Expr k =
          Rounding.toFloat(exponent)
              .minus(
                  subnormal
                      .select(x.constant(bias + fraction), x.constant(bias))
                      .usually(x.constant(bias), subnormal));
      Expr f = m.minus(1);
      Expr s = f.div(m.plus(1));
      Expr residue = s.neg().fma(f, s.fma(-2, f));
      return new Reduced(k, new Wide(s, residue.times(s.fma(-0.5, s.constant(0.5)))));
    }

    /** ln m. */
    Wide log() {
      Expr square = s.high().times(s.high());
      Expr tail = s.high().times(square).fma(CUBIC.at(square), s.low().plus(s.low()));
      return new Wide(s.high().plus(s.high()), tail);
    }

    /** ln x + {@code doublings} ln 2 + {@code small}. */
    Expr naturalLog(Expr doublings, Expr small) {
      return combine(doublings, Exponentials.ln2(k), log().plusSmall(small));
    }

    /** The logarithm to the base in which 2 and e have the given logarithms. */
    Expr logIn(Wide ofTwo, Wide ofE) {
      return combine(k, ofTwo, log().times(ofE));
    }

    private static Expr combine(Expr k, Wide ofTwo, Wide ofM) {
      return k.fma(ofTwo.high(), ofM.high().plus(k.fma(ofTwo.low(), ofM.low())));
    }
  }

  static Expr log(Expr x) {
    Reduced reduced = Reduced.of(x);
    return withEdges(x, Reduced.combine(reduced.k(), Exponentials.ln2(x), reduced.log()));
  }

  static Expr log2(Expr x) {
    Wide ofE = Wide.constant(x, 1.4426950408889634, 2.0355273740931033e-17);
    return withEdges(x, Reduced.of(x).logIn(Wide.constant(x, 1, 0), ofE));
  }

  static Expr log10(Expr x) {
    Wide ofTwo = Wide.constant(x, 0.3010299956639812, -2.8037281277851704e-18);
    Wide ofE = Wide.constant(x, 0.4342944819032518, 1.098319650216765e-17);
    return withEdges(x, Reduced.of(x).logIn(ofTwo, ofE));
  }

  static Expr log1p(Expr x) {
    Wide sum = Wide.sum(x.constant(1), x);
    return x.eq(0).select(x, withEdges(sum.high(), log(sum, x.constant(0))));
  }

  static Expr asinh(Expr x) {
    Expr a = x.abs();
    return isTiny(a).select(a, logOfSumWithRoot(a, 1)).flipSign(x);
  }

  static Expr acosh(Expr x) {
    Expr edge = x.eq(1).select(x.constant(0), x.constant(Double.NaN));
    return x.gt(1).select(logOfSumWithRoot(x, -1), edge);
  }

  static Expr atanh(Expr x) {
    Expr a = x.abs();
    Expr one = a.constant(1);
    Wide ratio = Wide.orderedSum(one, a).div(Wide.orderedSum(one, a.neg()));
    Expr inside = isTiny(a).select(a, log(ratio, a.constant(0)).times(0.5));
    Expr edge = a.eq(1).select(a.highest(), a.constant(Double.NaN));
    return a.lt(1).select(inside, edge).flipSign(x);
  }

  /** ln x for a positive finite double, to about 64 bits. */
  static Wide preciseLog(Expr x) {
    Reduced reduced = Reduced.of(x);
    Expr s = reduced.s().high();
    Wide square = Wide.product(s, s);
    Expr z = square.high();
    Wide twoThirds = Wide.constant(x, 2.0 / 3, 3.700743415417188e-17);
    Wide factor =
        Wide.orderedSum(twoThirds.high(), z.times(QUINTIC.at(z))).plusSmall(twoThirds.low());
    Wide cubic = square.times(s).times(factor);
    // The slope of 2 atanh s carries the low part of s into the sum.
    Expr slope = z.fma(z, z).fma(2, z.constant(2));
    Wide ofM =
        Wide.orderedSum(s.plus(s), cubic.high())
            .plusSmall(reduced.s().low().fma(slope, cubic.low()));
    Wide ofPower = Exponentials.ln2(x).times(reduced.k());
    return Wide.orderedSum(ofPower.high(), ofM.high()).plusSmall(ofPower.low().plus(ofM.low()));
  }

  /** The same to about 58 bits, for much less work. */
  static Wide fairLog(Expr x) {
    Reduced reduced = Reduced.of(x);
    Wide ofM = reduced.log();
    // With its last bits cut off, ln 2 times any exponent is exact.
    double ln2 = Math.scalb(Math.floor(Math.scalb(Exponentials.LN2, 40)), -40);
    Expr small = reduced.k().fma(Exponentials.LN2 - ln2 + Exponentials.LN2_REST, ofM.low());
    Wide large = Wide.orderedSum(reduced.k().times(ln2), ofM.high());
    return large.plusSmall(small).normalised();
  }

  /** The logarithm {@code usual} where x is positive and finite, and IEEE's answer elsewhere. */
  static Expr withEdges(Expr x, Expr usual) {
    Expr edge = x.eq(0).select(x.lowest(), x.lt(0).select(x.constant(Double.NaN), x));
    Expr ordinary = x.gt(0).and(x.lt(x.highest()));
    return ordinary.select(usual, edge).usually(usual, ordinary.not());
  }

  /** ln(a + sqrt(a² + offset)), which is ln 2a long before the square can overflow. */
  private static Expr logOfSumWithRoot(Expr a, int offset) {
    Wide sum = Wide.product(a, a).plus(a.constant(offset)).normalised().sqrt().plus(a);
    Expr large = a.gt(0x1p30);
    Wide argument = new Wide(large.select(a, sum.high()), large.select(a.constant(0), sum.low()));
    return a.lt(a.highest()).select(log(argument, large.to(a.type())), a);
  }

  private static Expr log(Wide x, Expr doublings) {
    Reduced reduced = Reduced.of(x.high());
    return reduced.naturalLog(reduced.k().plus(doublings), x.low().div(x.high()));
  }

  /** Whether a² is lost beside 1. */
  private static Expr isTiny(Expr a) {
    return a.lt(Math.scalb(1.0, -a.type().fractionBits() / 2 - 2));
  }
}

package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;

/** Sine, cosine and tangent, from |x| = k π/2 + r with |r| at most about π/4. */
final class Circular {
  private static final double HALF_PI_LOW = 6.123233995736766e-17;
  private static final double HALF_PI_LOWEST = -1.4973849048591698e-33;
  private static final double R_SQUARED = 0.63;

  /** (sin r - r) / r³, in r². */
  private static final Series SIN =
      new Series(
          n -> -Series.alternating(n) * Series.inverseFactorial(2 * n + 3), 0, R_SQUARED, 0.7);

  /** (cos r - 1 + r²/2) / r⁴, in r². */
  private static final Series COS =
      new Series(
          n -> Series.alternating(n) * Series.inverseFactorial(2 * n + 4), 0, R_SQUARED, 0.6);

  /** (tan r - r) / r³, in r². */
  private static final Series TAN = new Series(n -> Series.tangent(n + 1), 0, R_SQUARED, 0.6);

  private Circular() {}

  static Wide halfPi(Expr like) {
    return Wide.constant(like, Math.PI / 2, HALF_PI_LOW);
  }

  /**
   * An angle as k and r.
   *
   * @param quadrant holds k in its low bits
   * @param beyond whether the angle is too large for three parts of π/2 to reduce
   */
  private record Reduced(Expr quadrant, Wide r, Expr beyond) {
    static Reduced of(Expr x) {
      boolean single = x.type() == ScalarType.F32;
      Expr a = x.abs();
      Expr biased = a.fma(2 / Math.PI, a.constant(Rounding.rounder(a)));
      Expr k = biased.minus(Rounding.rounder(a));
      Wide halfPi = halfPi(x);
      double remainder = Math.PI / 2 - (float) (Math.PI / 2) + HALF_PI_LOW;
      double third = single ? remainder - (float) remainder : HALF_PI_LOWEST;
      Wide second = Wide.product(k, halfPi.low().neg());
      Wide r = Wide.orderedSum(k.fma(halfPi.high().neg(), a), second.high());
      Expr beyond = a.gt(single ? 0x1p16 : 0x1p30);
      return new Reduced(biased.bits(), r.plusSmall(k.fma(-third, second.low())), beyond);
    }

    Expr square() {
      return r.high().times(r.high());
    }

    /** The sine of the angle advanced by some quarter turns, times the sign of {@code sign}. */
    Expr sine(int quarters, Expr sign) {
      Expr z = square();
      Expr sin = r.high().plus(r.high().times(z).fma(SIN.at(z), r.low()));
      Expr cos = z.fma(z.fma(COS.at(z), z.constant(-0.5)), z.constant(1));
      Expr turned = quadrant.plus(quarters);
      int bits = z.type().bits();
      Expr negated = turned.shl(bits - 2).xor(sign.bits()).asFloat();
      return turned.shl(bits - 1).lt(0).select(cos, sin).flipSign(negated);
    }

    Expr orLibrary(Expr usual, String routine, Expr x) {
      return usual.unless(beyond, routine, x);
    }
  }

  static Expr sin(Expr x) {
    Reduced angle = Reduced.of(x);
    return angle.orLibrary(angle.sine(0, x), "sin", x);
  }

  static Expr cos(Expr x) {
    Reduced angle = Reduced.of(x);
    return angle.orLibrary(angle.sine(1, x.constant(0)), "cos", x);
  }

  static Expr tan(Expr x) {
    Reduced angle = Reduced.of(x);
    Wide r = angle.r();
    Expr z = angle.square();
    Wide cube = Wide.product(r.high(), r.high()).times(r.high());
    Expr small = r.low().fma(z, cube.low().fma(1.0 / 3, r.low()));
    Wide tan = Wide.orderedSum(r.high(), cube.high().fma(TAN.at(z), small));
    Expr inverse = x.constant(-1).div(tan.high());
    Expr error = inverse.fma(tan.low(), inverse.fma(tan.high(), x.constant(1)));
    Expr usual = angle.quadrant().and(1).eq(0).select(tan.high(), inverse.fma(error, inverse));
    return angle.orLibrary(usual.flipSign(x), "tan", x);
  }
}

package dev.lockstep.math;

import dev.lockstep.scalar.Expr;

/** Arcsine, arccosine and arctangent, each reduced to a series on [0, 1/2]. */
final class InverseCircular {
  /** (asin x - x) / x³, in x². */
  private static final Series ASIN = new Series(InverseCircular::arcsineTerm, 0, 0.25, 0.5);

  /** (atan x - x) / x³, in x². */
  private static final Series ATAN =
      new Series(n -> -Series.alternating(n) / (2.0 * n + 3), 0, 0.25, 0.3);

  private InverseCircular() {}

  private static double arcsineTerm(int n) {
    double product = 1;
    for (int i = 1; i <= n + 1; i++) {
      product *= (2 * i - 1) / (2.0 * i);
    }
    return product / (2 * n + 3);
  }

  /**
   * The arcsine, as {@code head + tail}, of |x| if that is small, and otherwise of sqrt((1 - |x|) /
   * 2), which is half the arccosine of |x|.
   */
  private record Arc(Expr small, Expr head, Expr tail) {
    static Arc of(Expr x) {
      Expr a = x.abs();
      Expr small = a.lt(0.5);
      Expr z = small.select(a.times(a), a.fma(-0.5, a.constant(0.5)));
      Expr head = small.select(a, z.sqrt());
      return new Arc(small, head, head.times(z).times(ASIN.at(z)));
    }

    /** {@code quarterTurns} π/2 + {@code factor} times this arc. */
    Expr from(Expr quarterTurns, Expr factor) {
      Wide halfPi = Circular.halfPi(head);
      return head.fma(factor, quarterTurns.times(halfPi.high()))
          .plus(tail.fma(factor, quarterTurns.times(halfPi.low())));
    }
  }

  static Expr asin(Expr x) {
    Arc arc = Arc.of(x);
    Expr far = arc.from(x.constant(1), x.constant(-2));
    return arc.small().select(arc.head().plus(arc.tail()), far).flipSign(x);
  }

  static Expr acos(Expr x) {
    Arc arc = Arc.of(x);
    Expr quarterTurns =
        arc.small().select(x.constant(1), x.lt(0).select(x.constant(2), x.constant(0)));
    return arc.from(quarterTurns, arc.small().select(x.constant(-1), x.constant(2)).flipSign(x));
  }

  static Expr atan(Expr x) {
    Expr a = x.abs();
    Expr steep = a.gt(1);
    Expr ratio = steep.select(a.constant(1).div(a), a);
    return angle(ratio, steep.select(a.constant(2), a.constant(0)), unit(steep, a)).flipSign(x);
  }

  static Expr atan2(Expr y, Expr x) {
    Expr rise = y.abs();
    Expr run = x.abs();
    Expr steep = rise.gt(run);
    Expr quotient = steep.select(run, rise).div(steep.select(rise, run));
    // Two zeros and two infinities have no quotient, but do have an angle.
    Expr ratio = rise.eq(run).select(rise.gt(0).to(x.type()), quotient);
    Expr left = x.hasSignBit();
    Expr eighths = steep.select(x.constant(2), left.select(x.constant(4), x.constant(0)));
    return angle(ratio, eighths, unit(steep.xor(left), x)).flipSign(y);
  }

  private static Expr unit(Expr negative, Expr like) {
    return negative.select(like.constant(-1), like.constant(1));
  }

  /** {@code eighths} π/4 + {@code sign} atan t, for t in [0, 1]. */
  private static Expr angle(Expr t, Expr eighths, Expr sign) {
    // Above a half, atan t = π/4 + atan((t - 1) / (t + 1)).
    Expr far = t.gt(0.5);
    Expr below = t.minus(1);
    Expr quotient = below.div(t.plus(1));
    Expr residue = quotient.neg().fma(t, below.minus(quotient));
    Expr low = far.select(residue.times(quotient.fma(-0.5, t.constant(0.5))), t.constant(0));
    Expr u = far.select(quotient, t);
    Expr z = u.times(u);
    Expr tail = u.times(z).fma(ATAN.at(z), low);
    Wide offset = Circular.halfPi(t).times(far.select(eighths.plus(sign), eighths).times(0.5));
    Wide sum = Wide.orderedSum(offset.high(), u.times(sign));
    return sum.plusSmall(tail.fma(sign, offset.low())).rounded();
  }
}

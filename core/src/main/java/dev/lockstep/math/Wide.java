package dev.lockstep.math;

import dev.lockstep.scalar.Expr;

/** The unevaluated sum of two floats, which carries about twice their precision. */
record Wide(Expr high, Expr low) {

  /** The constant {@code high + low}, split anew for the type of {@code like}. */
  static Wide constant(Expr like, double high, double low) {
    double head = like.type().bits() == 32 ? (float) high : high;
    return new Wide(like.constant(head), like.constant(high - head + low));
  }

  static Wide sum(Expr a, Expr b) {
    Expr sum = a.plus(b);
    Expr fromB = sum.minus(a);
    return new Wide(sum, a.minus(sum.minus(fromB)).plus(b.minus(fromB)));
  }

  /** As {@link #sum}, in half the steps, when {@code large} is zero or at least {@code small}. */
  static Wide orderedSum(Expr large, Expr small) {
    Expr sum = large.plus(small);
    return new Wide(sum, large.minus(sum).plus(small));
  }

  static Wide product(Expr a, Expr b) {
    Expr product = a.times(b);
    return new Wide(product, a.fma(b, product.neg()));
  }

  Wide plus(Expr other) {
    return sum(high, other).plusSmall(low);
  }

  Wide plusSmall(Expr small) {
    return new Wide(high, low.plus(small));
  }

  Wide times(Expr other) {
    Wide product = product(high, other);
    return new Wide(product.high, low.fma(other, product.low));
  }

  Wide times(Wide other) {
    Wide product = times(other.high);
    return new Wide(product.high, high.fma(other.low, product.low));
  }

  Wide div(Wide other) {
    Expr quotient = high.div(other.high);
    Expr rest = quotient.neg().fma(other.low, quotient.neg().fma(other.high, high).plus(low));
    return new Wide(quotient, rest.div(other.high));
  }

  Wide sqrt() {
    Expr root = high.sqrt();
    return new Wide(root, root.neg().fma(root, high).plus(low).div(root.plus(root)));
  }

  /** The same value with as much as possible in the high part. */
  Wide normalised() {
    return orderedSum(high, low);
  }

  Expr rounded() {
    return high.plus(low);
  }
}

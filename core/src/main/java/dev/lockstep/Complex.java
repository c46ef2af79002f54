package dev.lockstep;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * A complex array, as a pair of real ones. The parts are broadcast to one shape and promoted to one
 * float type. To slice, reshape or sum it, use {@link #map}.
 */
public record Complex(NdArray re, NdArray im) {
  public Complex {
    Shape shape = Elementwise.broadcast("complex", List.of(re, im));
    ScalarType common = Promotion.common(List.of(re, im));
    ScalarType type = common.isFloat() ? common : ScalarType.F64;
    re = Views.broadcastTo("complex", Elementwise.cast(re, type), shape);
    im = Views.broadcastTo("complex", Elementwise.cast(im, type), shape);
  }

  /** With no imaginary part. */
  public static Complex of(NdArray re) {
    return new Complex(re, Lockstep.scalar(0));
  }

  public static Complex polar(NdArray magnitude, NdArray angle) {
    return new Complex(magnitude.times(Lockstep.cos(angle)), magnitude.times(Lockstep.sin(angle)));
  }

  /** The same operation on both parts: {@code z.map(part -> part.get("::2"))}. */
  public Complex map(UnaryOperator<NdArray> operation) {
    return new Complex(operation.apply(re), operation.apply(im));
  }

  public Complex plus(Complex other) {
    return new Complex(re.plus(other.re), im.plus(other.im));
  }

  public Complex minus(Complex other) {
    return new Complex(re.minus(other.re), im.minus(other.im));
  }

  public Complex times(Complex other) {
    return new Complex(
        re.times(other.re).minus(im.times(other.im)), re.times(other.im).plus(im.times(other.re)));
  }

  /** By Smith's method, which squares nothing and so seldom overflows. */
  public Complex div(Complex other) {
    NdArray steep = Lockstep.abs(other.im).gt(Lockstep.abs(other.re));
    NdArray large = Lockstep.where(steep, other.im, other.re);
    NdArray small = Lockstep.where(steep, other.re, other.im);
    NdArray ratio = Lockstep.where(small.eq(0), small, small.div(large));
    NdArray length = large.plus(small.times(ratio));
    return new Complex(
        Lockstep.where(steep, re.times(ratio).plus(im), re.plus(im.times(ratio))).div(length),
        Lockstep.where(steep, im.times(ratio).minus(re), im.minus(re.times(ratio))).div(length));
  }

  public Complex conj() {
    return new Complex(re, im.unaryMinus());
  }

  /** The conjugate, with the last two axes exchanged. */
  public Complex conjTranspose() {
    if (re.ndim() < 2) {
      throw Errors.argument("conjTranspose", "shape " + re.extents() + " is no matrix; use conj");
    }
    return conj().map(part -> part.moveaxis(-1, -2));
  }

  /** As {@link NdArray#matmul}. */
  public Complex matmul(Complex other) {
    return new Complex(
        re.matmul(other.re).minus(im.matmul(other.im)),
        re.matmul(other.im).plus(im.matmul(other.re)));
  }

  /**
   * For each vector {@code s} along the last axis, {@code sᴴ m s} with a square matrix {@code m}.
   */
  public Complex quadraticForms(Complex m) {
    if (re.ndim() == 0 || !Arrays.equals(m.re.shape(), new long[] {re.shape(-1), re.shape(-1)})) {
      throw Errors.argument(
          "quadraticForms",
          "vectors of shape %s need a square matrix of their length, not %s"
              .formatted(re.extents(), m.re.extents()));
    }
    // The real part for m = a + ib, in which the two mixed terms take one product between them.
    BinaryOperator<NdArray> form =
        (a, b) ->
            re.matmul(a)
                .plus(im.matmul(b.minus(b.transpose())))
                .times(re)
                .plus(im.matmul(a).times(im))
                .sum(-1);
    return new Complex(form.apply(m.re, m.im), form.apply(m.im, m.re.unaryMinus()));
  }

  public NdArray abs() {
    return Lockstep.hypot(re, im);
  }

  public NdArray angle() {
    return Lockstep.atan2(im, re);
  }

  /** Computes both parts in one plan. */
  public Complex eval() {
    Lockstep.eval(re, im);
    return this;
  }

  /** A transform of this is an inverse transform, swapped again. */
  Complex swapped() {
    return new Complex(im, re);
  }
}

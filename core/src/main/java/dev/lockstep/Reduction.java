package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One call of a reduction: an array, the axes, and NumPy's rules for types and for empty input. */
final class Reduction {
  private final String name;
  private final NdArray x;
  private final List<Integer> axes;
  private final Shape shape;

  /** How many elements go into each result. */
  private final long length;

  Reduction(String name, NdArray x, Axes axes) {
    this.name = name;
    this.x = x;
    this.axes = axes.resolve(name, x.extents());
    this.shape = axes.resultShape(name, x.extents());
    Collections.sort(this.axes);
    this.length = x.extents().select(this.axes).size();
  }

  NdArray sum(boolean skipNaN) {
    NdArray product =
        skips(skipNaN) || (x.type().bits() < Long.SIZE && !x.type().isFloat())
            ? null
            : Contraction.recognised(x, axes);
    if (product != null) {
      return Views.reshape(product, shape);
    }
    return withIdentity(Monoids.SUM, Promotion.widened(replacingNaN(skipNaN, 0)), 0);
  }

  NdArray prod(boolean skipNaN) {
    return withIdentity(Monoids.PROD, Promotion.widened(replacingNaN(skipNaN, 1)), 1);
  }

  NdArray any() {
    return withIdentity(Monoids.MAX, x.astype(DType.BOOL), 0);
  }

  NdArray all() {
    return withIdentity(Monoids.MIN, x.astype(DType.BOOL), 1);
  }

  NdArray by(Combiner combiner) {
    if (combiner.is(Monoids.SUM) || combiner.is(Monoids.PROD)) {
      return combiner.is(Monoids.SUM) ? sum(false) : prod(false);
    }
    if (combiner.is(Monoids.FIRST) || combiner.is(Monoids.LAST)) {
      NdArray end = x;
      for (int axis : axes) {
        end =
            length == 0
                ? end
                : Views.along(end, axis, combiner.is(Monoids.FIRST) ? 0 : x.shape(axis) - 1, 1, 1);
      }
      return length == 0 ? Creation.full(0, x.type(), shape) : Views.reshape(end, shape);
    }
    NdArray product = combiner.isSumOf(x.type()) ? Contraction.recognised(x, axes) : null;
    return product != null ? Views.reshape(product, shape) : by(combiner.on(name, List.of(x)));
  }

  NdArray by(Combination combination) {
    return length == 0
        ? Views.broadcastTo(name, combination.ofNothing(), shape)
        : reduce(combination.monoid(), combination.operandsAfter());
  }

  /** The least or greatest value, by the second monoid where there can be a NaN. */
  NdArray extreme(Monoids exact, Monoids forFloats) {
    requireElements();
    return reduce((x.type().isFloat() ? forFloats : exact).over(x.type()), x);
  }

  /** Its position among the reduced elements, in row-major order. */
  NdArray position(Monoids exact, Monoids forFloats) {
    requireElements();
    Shape reduced = x.extents().select(axes);
    List<Affine.Move> moves = new ArrayList<>();
    for (int axis = 0; axis < x.ndim(); axis++) {
      moves.add(axes.contains(axis) ? new Affine.Move(axes.indexOf(axis), 1) : Affine.Move.NONE);
    }
    ScalarType index = length < Integer.MAX_VALUE ? ScalarType.I32 : ScalarType.I64;
    NdArray positions =
        Views.view(
            Elementwise.cast(Creation.positions(reduced), index),
            Affine.of(axes.size(), moves),
            x.extents());
    Monoids monoid = x.type().isFloat() ? forFloats : exact;
    NdArray found = reduce(monoid.over(x.type(), index), x, positions);
    if (monoid == exact) {
      return found;
    }
    return Elementwise.map(
        name,
        List.of(found, Creation.positions(found.extents())),
        e -> e.get(0).failing(e.get(0).lt(0), name + ": only NaN to choose from", e.get(1)));
  }

  NdArray mean(boolean skipNaN) {
    NdArray floats = Promotion.asFloats(replacingNaN(skipNaN, 0));
    return perElement(withIdentity(Monoids.SUM, floats, 0), skipNaN, 0);
  }

  NdArray variance(boolean skipNaN, int ddof) {
    NdArray floats = Promotion.asFloats(x);
    NdArray deviations =
        withIdentity(skips(skipNaN) ? Monoids.NANDEVIATIONS : Monoids.DEVIATIONS, floats, 0);
    return perElement(deviations, skipNaN, ddof);
  }

  /** Divides by the number of elements that counted, less {@code ddof}. */
  private NdArray perElement(NdArray total, boolean skipNaN, int ddof) {
    if (!skips(skipNaN)) {
      return total.div((double) Math.max(length - ddof, 0));
    }
    NdArray counted =
        withIdentity(
            Monoids.SUM, x.eq(x).astype(length > Integer.MAX_VALUE ? DType.I64 : DType.I32), 0);
    NdArray freedom = counted.astype(total.dtype()).minus(ddof);
    return Lockstep.where(freedom.gt(0), total.div(freedom), Double.NaN);
  }

  private boolean skips(boolean skipNaN) {
    return skipNaN && x.type().isFloat();
  }

  private NdArray replacingNaN(boolean skipNaN, int neutral) {
    return skips(skipNaN) ? Lockstep.where(Lockstep.isnan(x), neutral, x) : x;
  }

  private void requireElements() {
    if (length == 0) {
      throw Errors.argument(
          name, "axes " + axes + " of shape " + x.extents() + " have no elements to choose from");
    }
  }

  private NdArray withIdentity(Monoids monoid, NdArray values, int identity) {
    return length == 0
        ? Creation.full(identity, values.type(), shape)
        : reduce(monoid.over(values.type()), values);
  }

  private NdArray reduce(Monoid monoid, NdArray... operands) {
    NdArray result =
        NdArray.of(
            new Node.Reduce(monoid, List.copyOf(axes)),
            x.extents().select(x.extents().axesOtherThan(axes)),
            monoid.finish().resultType(0),
            operands);
    return Views.reshape(result, shape);
  }
}

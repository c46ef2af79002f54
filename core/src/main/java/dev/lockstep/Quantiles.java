package dev.lockstep;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import java.util.Arrays;
import java.util.List;

/** Quantiles by NumPy's default method, which interpolates between the two nearest ranks. */
final class Quantiles {
  private Quantiles() {}

  /** One result for each fraction, along a new first axis. */
  static NdArray of(String name, NdArray x, double[] fractions, Axes axes) {
    List<Integer> reduced = axes.resolve(name, x.extents());
    long length = x.extents().select(reduced).size();
    for (double fraction : fractions) {
      if (!(fraction >= 0 && fraction <= 1)) {
        throw Errors.argument(name, fraction + " is not between 0 and 1");
      }
    }
    if (length == 0 || fractions.length == 0) {
      throw Errors.argument(
          name,
          length == 0
              ? "axes " + reduced + " of shape " + x.extents() + " have no elements"
              : "no fraction is given");
    }
    List<Integer> order = x.extents().axesOtherThan(reduced);
    order.addAll(reduced);
    NdArray rows = Views.permute(x, order).reshape(x.size() / length, length);
    double[] places =
        Arrays.stream(fractions).map(fraction -> fraction * (double) (length - 1)).toArray();
    long first = (long) Arrays.stream(places).min().orElseThrow();
    long last = (long) Math.ceil(Arrays.stream(places).max().orElseThrow());
    NdArray sorted = Promotion.asFloats(Sorting.ranks(rows, 1, first, last - first + 1));
    NdArray below =
        sorted.take(
            Lockstep.array(
                Arrays.stream(places).mapToLong(place -> (long) place - first).toArray()),
            1);
    NdArray above =
        sorted.take(
            Lockstep.array(
                Arrays.stream(places)
                    .mapToLong(place -> (long) Math.ceil(place) - first)
                    .toArray()),
            1);
    NdArray weights =
        Lockstep.array(Arrays.stream(places).map(place -> place - Math.floor(place)).toArray())
            .astype(sorted.dtype());
    NdArray between =
        Elementwise.map(
            name, List.of(below, above, weights), e -> between(e.get(0), e.get(1), e.get(2)));
    if (x.type().isFloat()) {
      between =
          Lockstep.where(Lockstep.isnan(rows).any(Axes.of(1).keepdims()), Double.NaN, between);
    }
    List<Long> shape = axes.resultShape(name, x.extents()).toList();
    shape.addFirst((long) fractions.length);
    return Views.reshape(between.transpose(), Shape.of(shape));
  }

  /** Measured from the nearer end, so that it is exact at both and never leaves them. */
  static Expr between(Expr low, Expr high, Expr weight) {
    Expr gap = high.minus(low);
    Expr rest = weight.constant(1).minus(weight);
    Expr usual = weight.lt(0.5).select(low.plus(gap.times(weight)), high.minus(gap.times(rest)));
    Expr extreme = low.times(rest).plus(high.times(weight));
    Expr value = weight.eq(0.5).select(low.plus(high).times(0.5), usual);
    return low.eq(high).select(low, value.abs().lt(value.highest()).select(value, extreme));
  }
}

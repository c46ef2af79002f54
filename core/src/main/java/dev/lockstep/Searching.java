package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.Repeats;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.function.UnaryOperator;

/** Bisection, as a loop inside a formula, and interpolation on top of it. */
final class Searching {
  private Searching() {}

  /** How many of the sorted elements are below each value, or also equal to it; as I32. */
  static NdArray countBefore(String name, NdArray sorted, NdArray sought, boolean orEqual) {
    // A plain number must not be rounded to the elements' type.
    NdArray values = new NdArray(sought.value());
    if (sorted.ndim() != 1) {
      throw Errors.argument(name, "the sorted array must be a vector, not " + sorted.extents());
    }
    if (sorted.size() == 0) {
      return Lockstep.zeros(DType.I32, values.shape());
    }
    ScalarType own = sorted.type();
    ScalarType type = Promotion.common(own, values.type());
    NdArray length = Parameters.of(HeapStorage.length(sorted.extents()));
    return Elementwise.cached(
        name,
        List.of("search", own, orEqual),
        type,
        List.of(Parameters.table(sorted), length, values),
        e -> {
          Expr value = e.get(2).to(type);
          return bisect(
              e.get(1),
              index -> {
                Expr element = e.get(0).lookup(own, index).to(type);
                return orEqual ? isBefore(value, element).not() : isBefore(element, value);
              });
        });
  }

  private static Expr isBefore(Expr a, Expr b) {
    return a.lt(b).or(b.isNaN().and(a.isNaN().not()));
  }

  /** The span halves alike for every value, so all elements take the same turns. */
  private static Expr bisect(Expr length, UnaryOperator<Expr> comesBefore) {
    Expr start = length.builder().variable(ScalarType.I32);
    Expr span = length.builder().variable(ScalarType.I32);
    Expr half = span.shr(1);
    Expr middle = start.plus(half);
    Expr last =
        Repeats.whileHolds(
                span.gt(1),
                List.of(
                    new Repeats.Carried(
                        length.constant(0), start, comesBefore.apply(middle).select(middle, start)),
                    new Repeats.Carried(length, span, span.minus(half))))
            .getFirst();
    return last.plus(comesBefore.apply(last).to(ScalarType.I32));
  }

  static NdArray interp(NdArray given, NdArray points, NdArray values) {
    String name = "interp";
    if (points.ndim() != 1 || points.size() == 0 || !points.extents().equals(values.extents())) {
      throw Errors.argument(
          name,
          "the points and values must be vectors of one length, not %s and %s"
              .formatted(points.extents(), values.extents()));
    }
    NdArray x = given.astype(DType.F64);
    NdArray xp = rising(name + ": the points", points.astype(DType.F64));
    NdArray fp = values.astype(DType.F64);
    NdArray count = countBefore(name, xp, x, true);
    NdArray left = Lockstep.maximum(count.minus(1), 0);
    NdArray right = Lockstep.minimum(count, points.size() - 1);
    List<NdArray> operands =
        List.of(
            x,
            Gathering.lookup(xp, left),
            Gathering.lookup(xp, right),
            Gathering.lookup(fp, left),
            Gathering.lookup(fp, right));
    return Elementwise.cached(
        name,
        name,
        ScalarType.F64,
        operands,
        e -> line(e.get(0), e.get(1), e.get(2), e.get(3), e.get(4)));
  }

  /** Outside the points, both ends are the same point. An infinite end is tried from the other. */
  private static Expr line(Expr x, Expr x0, Expr x1, Expr y0, Expr y1) {
    Expr slope = y1.minus(y0).div(x1.minus(x0));
    Expr fromLeft = slope.times(x.minus(x0)).plus(y0);
    Expr inside = fromLeft.isNaN().select(slope.times(x.minus(x1)).plus(y1), fromLeft);
    return x.isNaN().select(x, x0.eq(x1).or(x.eq(x0)).or(y0.eq(y1)).select(y0, inside));
  }

  /** The vector, which fails where it falls or is NaN. */
  static NdArray rising(String subject, NdArray points) {
    return Checks.failing(
        points,
        points.ge(points.shift(1, 0, Border.NEAREST)).not(),
        Problem.ARGUMENT,
        subject + " must rise, but do not");
  }
}

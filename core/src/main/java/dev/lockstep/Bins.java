package dev.lockstep;

import dev.lockstep.scalar.Problem;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The bins of a {@link Lockstep#histogram}, with NumPy's edges. */
public final class Bins {
  private static final String NAME = "histogram";

  /** Zero if the edges are given. */
  private final int count;

  private final UnaryOperator<NdArray> edgesFor;

  private Bins(int count, UnaryOperator<NdArray> edgesFor) {
    this.count = count;
    this.edgesFor = edgesFor;
  }

  /** Equal bins from the least element to the greatest, which must be finite. */
  public static Bins of(int count) {
    return new Bins(
        positive(count),
        x -> {
          if (x.size() == 0) {
            return even(count, Lockstep.full(0.0), Lockstep.full(1.0), x.dtype());
          }
          NdArray low = x.min();
          NdArray high = x.max();
          NdArray bad = Lockstep.isfinite(high.minus(low)).not();
          return even(
              count,
              Checks.failing(
                  low,
                  bad,
                  Problem.ARGUMENT,
                  NAME + ": the elements' range is not finite; give the bins one"),
              high,
              x.dtype());
        });
  }

  /** Equal bins over a range. Elements outside it, and NaN, are left out. */
  public static Bins of(int count, double low, double high) {
    if (!(low <= high) || !Double.isFinite(high - low)) {
      throw Errors.argument(
          NAME, "the range must be finite and rise, not go from %s to %s".formatted(low, high));
    }
    return new Bins(
        positive(count), x -> even(count, Lockstep.full(low), Lockstep.full(high), x.dtype()));
  }

  /** Bins between the given edges, which never fall. */
  public static Bins ofEdges(NdArray edges) {
    if (edges.ndim() != 1 || edges.size() < 2) {
      throw Errors.argument(
          NAME, "the edges must be a vector of at least two, not " + edges.extents());
    }
    return new Bins(0, _ -> Searching.rising(NAME + ": the edges", edges));
  }

  private static int positive(int count) {
    if (count < 1) {
      throw Errors.argument(NAME, "needs at least one bin, not " + count);
    }
    return count;
  }

  private static NdArray even(int count, NdArray least, NdArray greatest, DType type) {
    NdArray margin = least.eq(greatest).astype(least.dtype()).times(0.5);
    NdArray low = least.minus(margin);
    NdArray high = greatest.plus(margin);
    NdArray steps = Lockstep.arange(count + 1L);
    NdArray edges =
        Lockstep.where(
                steps.eq(count),
                high,
                steps.astype(low.dtype()).times(high.minus(low).div(count)).plus(low))
            .astype(type);
    NdArray flat = edges.le(edges.shift(1, 0, Border.constant(Double.NEGATIVE_INFINITY)));
    return Checks.failing(
        edges,
        flat,
        Problem.ARGUMENT,
        NAME + ": " + type + " cannot keep so many edges apart over this range,");
  }

  Histogram of(NdArray given, @Nullable NdArray weights) {
    NdArray x = count == 0 ? given : Promotion.asFloats(given);
    NdArray edges = edgesFor.apply(x);
    long bins = edges.size() - 1;
    NdArray first = edges.get(0);
    NdArray last = edges.get(-1);
    NdArray bin =
        count == 0
            ? Lockstep.minimum(Searching.countBefore(NAME, edges, x, true).minus(1), bins - 1)
            : evenBin(x, edges, first, last);
    // One more bin takes what is left out.
    NdArray totals =
        Counting.totals(
            NAME, Lockstep.where(x.ge(first).and(x.le(last)), bin, bins), weights, bins + 1);
    return new Histogram(Views.along(totals, 0, 0, 1, bins), edges);
  }

  /** Scaling can be off by one beside an edge, so the edges themselves have the last word. */
  private NdArray evenBin(NdArray x, NdArray edges, NdArray first, NdArray last) {
    NdArray low = first.astype(DType.F64);
    NdArray scaled = x.minus(low).div(last.minus(low)).times(count);
    NdArray guess = Lockstep.clip(scaled.astype(DType.I32), 0, count - 1);
    NdArray under = x.lt(Gathering.lookup(edges, guess));
    NdArray over = x.ge(Gathering.lookup(edges, guess.plus(1))).and(guess.lt(count - 1));
    return guess.minus(under.astype(DType.I32)).plus(over.astype(DType.I32));
  }
}

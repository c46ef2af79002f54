package dev.lockstep;

import dev.lockstep.graph.Windowing;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Spread;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A box that slides over an array, from {@link NdArray#window}. Without a border it takes only the
 * positions where it fits. A NaN or a huge value affects only the windows that hold it.
 */
public final class Window {
  /** How a reduction is worked out. The first five are Maniatty, Szymanski and Caraco's. */
  public enum Method {
    /** Every element of the box in turn. */
    SEQUENTIAL,
    /** Every element of a line in turn, one axis after another, as all that follow do. */
    COMMUTATIVE,
    /** Repeated doubling, for extents that are powers of two. */
    PREFIX,
    /** A power of two and the rest. It subtracts only in sums of integers. */
    INTERSECT,
    /** An addition chain to one side of the site, which passes the other side's length. */
    SPLIT,
    /** The shortest addition chain. */
    SHORTEST,
    /** A longer chain by the digits of the extent in some base, which takes fewer passes. */
    DIGITS,
    /** Van Herk, Gil and Werman's two scans of each block: three operations at any size. */
    BLOCKS
  }

  private final NdArray source;
  private final Placement placement;
  private final @Nullable Windowing method;

  Window(NdArray source, Placement placement) {
    this(source, placement, null);
  }

  private Window(NdArray source, Placement placement, @Nullable Windowing method) {
    this.source = source;
    this.placement = placement;
    this.method = method;
  }

  /**
   * Centres the window on every element, so that the result keeps the array's shape. An even window
   * has one more element before its centre than after, as in SciPy's ndimage.
   */
  public Window border(Border outside) {
    return new Window(source, placement.with(outside), method);
  }

  /**
   * Instead of a border, Siegel's rule: where the window does not fit, elements keep their values.
   */
  public Window keepEdges() {
    return new Window(source, placement.keepingEdges(), method);
  }

  /**
   * Starts the window this many elements before its site, along the leading axes. So 0 looks only
   * ahead, and the extent less one only behind.
   */
  public Window offset(long... before) {
    return new Window(source, placement.offsetBy(before), method);
  }

  /** Overrules the cost model. Only the rounding of floats can differ. */
  public Window method(Method forced) {
    return new Window(
        source,
        placement,
        Windowing.valueOf(Objects.requireNonNull(forced, "the method is null").name()));
  }

  /** I64 for integers and bools. */
  public NdArray sum() {
    return framed(Promotion.widened(total(source.type(), false)));
  }

  /** F64 for integers and bools. */
  public NdArray mean() {
    NdArray sum = total(source.type() == ScalarType.I64 ? ScalarType.F64 : source.type(), false);
    ScalarType type = floatType();
    long count = placement.size().size();
    return framed(
        Elementwise.map(
            "mean",
            List.of(sum),
            x -> x.getFirst().to(type).div(x.getFirst().builder().literal(type, count))));
  }

  public NdArray min() {
    return extreme(true, false);
  }

  public NdArray max() {
    return extreme(false, false);
  }

  public NdArray any() {
    return truth(false);
  }

  public NdArray all() {
    return truth(true);
  }

  /** F64 for integers and bools. It is never negative, and exactly zero where all are equal. */
  public NdArray var() {
    return var(0);
  }

  /** Divides by the count less {@code ddof}. */
  public NdArray var(int ddof) {
    return framed(variance(false, ddof));
  }

  public NdArray std() {
    return std(0);
  }

  public NdArray std(int ddof) {
    return framed(Lockstep.sqrt(variance(false, ddof)));
  }

  // The nan forms skip NaN. Where a window holds nothing else, the sum is 0 and the others are NaN.

  public NdArray nansum() {
    return framed(Promotion.widened(total(source.type(), true)));
  }

  public NdArray nanmean() {
    return source.type().isFloat()
        ? framed(total(source.type(), true).div(states(WindowOperator.count()).getFirst()))
        : mean();
  }

  public NdArray nanmin() {
    return extreme(true, true);
  }

  public NdArray nanmax() {
    return extreme(false, true);
  }

  public NdArray nanvar() {
    return nanvar(0);
  }

  public NdArray nanvar(int ddof) {
    return framed(variance(source.type().isFloat(), ddof));
  }

  public NdArray nanstd() {
    return nanstd(0);
  }

  public NdArray nanstd(int ddof) {
    return framed(Lockstep.sqrt(variance(source.type().isFloat(), ddof)));
  }

  /** Your own associative operator. It sees each window's elements in row-major order. */
  public NdArray reduce(double identity, Lambda.Double2 operator) {
    return reduce(Combiner.of(identity, operator));
  }

  public NdArray reduce(Combiner combiner) {
    if (combiner.is(Monoids.SUM)) {
      return sum();
    }
    Combination combination = combiner.running("window", List.of(source));
    Monoid monoid = combination.monoid();
    WindowOperator operator =
        WindowOperator.of(monoid, combination.values().getFirst().type(), combination.parameters());
    return framed(Elementwise.node("window", states(operator), monoid.finish()));
  }

  /** The element at this place, from 0, if the window were sorted with NaN last. */
  public NdArray rank(long place) {
    return framed(Ranking.select(placement, source, place));
  }

  /** As {@link NdArray#median}: F64 for integers, and NaN where the window holds one. */
  public NdArray median() {
    return framed(Ranking.median(placement, source));
  }

  /**
   * A stencil: {@code u.window(3, 3).keepEdges().map(n -> (n.at(-1, 0) + n.at(1, 0)) / 2)}. The
   * lambda is lifted as by {@link Lockstep#map(NdArray, Lambda.Double1)}.
   */
  public NdArray map(Lambda.Stencil f) {
    return framed(Stencils.map(placement, source, ScalarType.F64, Lambda.Stencil.class, f));
  }

  public NdArray mapFloat(Lambda.FloatStencil f) {
    return framed(Stencils.map(placement, source, ScalarType.F32, Lambda.FloatStencil.class, f));
  }

  public NdArray mapInt(Lambda.IntStencil f) {
    return framed(Stencils.map(placement, source, ScalarType.I32, Lambda.IntStencil.class, f));
  }

  public NdArray mapLong(Lambda.LongStencil f) {
    return framed(Stencils.map(placement, source, ScalarType.I64, Lambda.LongStencil.class, f));
  }

  private ScalarType floatType() {
    return source.type().isFloat() ? source.type() : ScalarType.F64;
  }

  private NdArray total(ScalarType type, boolean skipsNaN) {
    return states(WindowOperator.sum(type, skipsNaN)).getFirst();
  }

  private NdArray extreme(boolean least, boolean skipsNaN) {
    WindowOperator operator = WindowOperator.extreme(least, skipsNaN, placement.size().size());
    return framed(Keys.values(states(operator).getFirst(), source.type()));
  }

  private NdArray truth(boolean ofAll) {
    return framed(states(WindowOperator.truth(ofAll, x -> x.astype(DType.BOOL))).getFirst());
  }

  private NdArray variance(boolean skipsNaN, int ddof) {
    List<NdArray> spread = states(WindowOperator.deviations(floatType(), skipsNaN));
    NdArray pivot = spread.get(Spread.PIVOT);
    NdArray distance = spread.get(Spread.DISTANCE);
    // An infinity leaves one of those two infinite, and must make the variance NaN.
    NdArray squares =
        spread.get(Spread.SQUARES).plus(pivot.minus(pivot).plus(distance.minus(distance)));
    NdArray freedom = spread.get(Spread.COUNT).minus(ddof);
    return skipsNaN
        ? Lockstep.where(freedom.gt(0), squares.div(freedom), Double.NaN)
        : squares.div((double) Math.max(placement.size().size() - ddof, 0));
  }

  private List<NdArray> states(WindowOperator operator) {
    return new Sliding(placement, method).reduce(source, operator);
  }

  private NdArray framed(NdArray results) {
    return placement.framed(source, results);
  }

  /** The windows themselves, uncopied: the positions' axes, and then a window's. */
  public NdArray view() {
    int rank = source.ndim();
    return placement
        .sliding(placement.padded(source))
        .transpose(IntStream.range(0, 2 * rank).map(axis -> (axis + rank) % (2 * rank)).toArray());
  }
}

package dev.lockstep.scalar;

import java.util.List;

/**
 * The state of a one-pass variance: a count, and the sums of differences and of squared differences
 * from a pivot. The first steps and every merge move the pivot to the mean. After that it is near
 * enough for the sums not to cancel, even past an outlier, so later steps leave it and need no
 * division.
 */
record Moments(Expr count, Expr pivot, Expr sum, Expr squares) {

  static Monoid deviations(String name, List<ScalarType> element, boolean skipNaN) {
    Monoid monoid =
        Monoid.of(
            name,
            element,
            x -> {
              Expr zero = x.getFirst().constant(0);
              return List.of(zero, zero, zero, zero);
            },
            (state, x) -> of(state).with(x.getFirst(), skipNaN).tuple(),
            (a, b) -> of(a).merge(of(b)).tuple(),
            state -> List.of(of(state).aboutMean()));
    return skipNaN
        ? monoid
        : monoid.withLaterStep(
            element, (state, x) -> of(state).plus(x.getFirst(), x.getFirst().constant(1)).tuple());
  }

  private static Moments of(List<Expr> state) {
    return new Moments(state.get(0), state.get(1), state.get(2), state.get(3));
  }

  private List<Expr> tuple() {
    return List.of(count, pivot, sum, squares);
  }

  private Moments with(Expr element, boolean skipNaN) {
    Expr x = skipNaN ? element.isNaN().select(pivot, element) : element;
    Expr weight = skipNaN ? element.eq(element).to(x.type()) : x.constant(1);
    Expr total = count.plus(weight);
    Expr share = skipNaN ? mean(weight, total) : weight.div(total);
    return movedTo(pivot.plus(x.minus(pivot).times(share))).plus(x, weight);
  }

  private Moments plus(Expr x, Expr weight) {
    Expr difference = x.minus(pivot);
    return new Moments(
        count.plus(weight),
        pivot,
        sum.plus(difference),
        squares.plus(difference.times(difference)));
  }

  private Moments merge(Moments other) {
    Expr total = count.plus(other.count);
    Expr start = count.eq(0).select(other.pivot, pivot);
    Expr mean = start.plus(mean(sum.plus(other.movedTo(start).sum), total));
    Moments a = movedTo(mean);
    Moments b = other.movedTo(mean);
    return new Moments(total, mean, a.sum.plus(b.sum), a.squares.plus(b.squares));
  }

  private Moments movedTo(Expr centre) {
    Expr shift = pivot.minus(centre);
    Expr moved = sum.plus(count.times(shift));
    return new Moments(count, centre, moved, corrected(shift.times(sum.plus(moved))));
  }

  private Expr aboutMean() {
    return corrected(sum.times(mean(sum, count)).neg()).max(sum.constant(0));
  }

  /** Squares that overflowed stay infinite, unless an infinite element makes the answer NaN. */
  private Expr corrected(Expr correction) {
    return squares.isInfinite().select(squares.plus(sum.minus(sum)), squares.plus(correction));
  }

  private static Expr mean(Expr sum, Expr count) {
    return sum.div(count.eq(0).select(count.constant(1), count));
  }
}

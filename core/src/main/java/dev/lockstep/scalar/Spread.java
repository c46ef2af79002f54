package dev.lockstep.scalar;

import java.util.Collections;
import java.util.List;

/**
 * The variance of a run of elements, in a form that merges without cancellation. Where {@link
 * Moments} is built for many steps, this is built for merges alone. The mean is kept as a distance
 * from one of the elements, so a large common offset costs no digits.
 *
 * @param squares the sum of squared deviations from the mean
 */
public record Spread(Expr count, Expr pivot, Expr distance, Expr squares) {
  // Positions among the parts.
  public static final int COUNT = 0;
  public static final int PIVOT = 1;
  public static final int DISTANCE = 2;
  public static final int SQUARES = 3;

  public static Spread of(Expr x, boolean skipsNaN) {
    // The one zero that can be left out of a sum.
    Expr zero = x.constant(-0.0);
    return skipsNaN
        ? new Spread(x.eq(x).to(x.type()), x.isNaN().select(zero, x), zero, zero)
        : new Spread(x.constant(1), x, zero, zero);
  }

  public static Formula merge(ScalarType type) {
    return Formula.of(Collections.nCopies(8, type), x -> at(x, 0).and(at(x, 4)).parts());
  }

  /** From the parts that start at a place in a list. */
  public static Spread at(List<Expr> x, int first) {
    return new Spread(x.get(first), x.get(first + 1), x.get(first + 2), x.get(first + 3));
  }

  public List<Expr> parts() {
    return List.of(count, pivot, distance, squares);
  }

  public Expr mean() {
    return pivot.plus(distance);
  }

  /** The sum of the elements' squares. */
  public Expr energy() {
    return squares.plus(count.times(mean()).times(mean()));
  }

  /** From this mean to another's. */
  public Expr gapTo(Spread other) {
    return other.pivot.minus(pivot).plus(other.distance.minus(distance));
  }

  /** Chan, Golub and LeVeque's update. An empty run borrows the other's pivot. */
  private Spread and(Spread later) {
    Expr own = count.eq(0).select(later.pivot, pivot);
    Expr other = later.count.eq(0).select(own, later.pivot);
    Expr total = count.plus(later.count);
    Expr share = later.count.div(total.max(total.constant(1)));
    Expr gap = other.minus(own).minus(distance.minus(later.distance));
    Expr moved = gap.times(share);
    return new Spread(
        total,
        own,
        distance.plus(moved),
        squares.plus(later.squares).plus(moved.times(count).times(gap)));
  }
}

package dev.lockstep;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Monoids;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * For each position of a window, a sum with a term for each of its elements. Neighbours along a row
 * are written out in one formula, and a reduction adds those up, so that the running sum is loaded
 * and stored once for many terms.
 *
 * @param weights in the window's shape, and if they vary with axes for the positions too; or null
 * @param own arrays with a value for each position
 */
record TapSum(Placement placement, NdArray padded, @Nullable NdArray weights, List<NdArray> own) {
  private static final int MAX_WRITTEN_OUT = 12;

  /** A window up to this size is all one formula. */
  private static final int MAX_AT_ONCE = 49;

  /** Adds one element's term. Without weights, it is given the element again in their place. */
  @FunctionalInterface
  interface Term {
    Expr addedTo(@Nullable Expr sum, Expr tap, Expr weight, List<Expr> own);
  }

  NdArray of(Term term) {
    List<Integer> wide = placement.wideAxes();
    if (placement.size().size() <= MAX_AT_ONCE) {
      return atOnce(term);
    }
    int axis = wide.getLast();
    long width = placement.size().extent(axis);
    // Equal groups need only one loop.
    int group =
        IntStream.iterate(MAX_WRITTEN_OUT, size -> size >= MAX_WRITTEN_OUT / 2, size -> size - 1)
            .filter(size -> width % size == 0)
            .findFirst()
            .orElse((int) Math.ceilDiv(width, Math.ceilDiv(width, MAX_WRITTEN_OUT)));
    NdArray sum = groups(axis, 0, group, width / group, term);
    int rest = (int) (width % group);
    return rest == 0 ? sum : sum.plus(groups(axis, width - rest, rest, 1, term));
  }

  private NdArray atOnce(Term term) {
    int taps = (int) placement.size().size();
    List<NdArray> operands = new ArrayList<>();
    for (int tap = 0; tap < taps; tap++) {
      NdArray element = placement.tap(padded, tap);
      operands.add(element);
      operands.add(
          weights == null
              ? element
              : weights.get(
                  placement.corner(tap).origin().stream().map(Slice::at).toArray(Slice[]::new)));
    }
    operands.addAll(own);
    return Elementwise.map(placement.name(), operands, x -> written(taps, x, term));
  }

  /** The sum over {@code count} groups of neighbours along an axis, from {@code first} on. */
  private NdArray groups(int axis, long first, int group, long count, Term term) {
    NdArray windows = placement.sliding(padded);
    int rank = padded.ndim();
    NdArray factors =
        weights == null
            ? windows
            : weights.reshape(
                LongStream.concat(
                        Arrays.stream(weights.shape()),
                        LongStream.generate(() -> 1).limit(2L * rank - weights.ndim()))
                    .toArray());
    List<NdArray> operands = new ArrayList<>();
    for (int tap = 0; tap < group; tap++) {
      operands.add(Views.along(windows, axis, first + tap, group, count));
      operands.add(Views.along(factors, axis, first + tap, group, count));
    }
    operands.addAll(own);
    NdArray terms = Elementwise.map(placement.name(), operands, x -> written(group, x, term));
    return new Reduction(placement.name(), terms, Axes.of(IntStream.range(0, rank).toArray()))
        .by(Combination.of(Monoids.SUM, terms));
  }

  /** In two chains, so that an addition need not wait for the one before. */
  private static Expr written(int taps, List<Expr> x, Term term) {
    @Nullable Expr[] sums = new Expr[2];
    for (int tap = 0; tap < taps; tap++) {
      sums[tap % 2] =
          term.addedTo(
              sums[tap % 2], x.get(2 * tap), x.get(2 * tap + 1), x.subList(2 * taps, x.size()));
    }
    Expr even = Objects.requireNonNull(sums[0]);
    Expr odd = sums[1];
    return odd == null ? even : even.plus(odd);
  }
}

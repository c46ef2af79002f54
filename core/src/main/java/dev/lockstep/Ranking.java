package dev.lockstep;

import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.SortingNetwork;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Picks an element of each window by its rank, without a branch and without sorting a copy. */
final class Ranking {
  /** A larger window is counted through instead, once for each bit of its type. */
  private static final int MAX_NETWORK = 81;

  private Ranking() {}

  static NdArray select(Placement placement, NdArray x, long place) {
    long count = placement.size().size();
    if (place < 0 || place >= count) {
      throw Errors.argument(
          placement.name(),
          "rank %d is none among the %d of size %s".formatted(place, count, placement.size()));
    }
    NdArray keys = Keys.of(placement.padded(x));
    NdArray found =
        count <= MAX_NETWORK
            ? Elementwise.map("rank", placement.taps(keys), taps -> sorted(taps).get((int) place))
            : placement.wideAxes().size() == 1 && keys.size() > 0
                ? alongLines(placement, keys, place)
                : bitByBit(placement, keys, place);
    return Keys.values(found, x.type());
  }

  static NdArray median(Placement placement, NdArray x) {
    long count = placement.size().size();
    NdArray middle = Promotion.asFloats(select(placement, x, count / 2));
    if (count % 2 == 0) {
      NdArray below = Promotion.asFloats(select(placement, x, count / 2 - 1));
      middle =
          Elementwise.map(
              "median",
              List.of(below, middle),
              e -> Quantiles.between(e.get(0), e.get(1), e.get(0).constant(0.5)));
    }
    if (!x.type().isFloat()) {
      return middle;
    }
    WindowOperator anyNaN = WindowOperator.truth(false, Lockstep::isnan);
    return Lockstep.where(
        new Sliding(placement, null).reduce(x, anyNaN).getFirst(), Double.NaN, middle);
  }

  /** Only the comparisons that lead to the wanted place stay in the formula. */
  private static List<Expr> sorted(List<Expr> values) {
    List<Expr> sorted = new ArrayList<>(values);
    SortingNetwork.sort(
        sorted.size(),
        (low, high) -> {
          Expr lesser = sorted.get(low).min(sorted.get(high));
          sorted.set(high, sorted.get(low).max(sorted.get(high)));
          sorted.set(low, lesser);
        });
    return sorted;
  }

  private static NdArray alongLines(Placement placement, NdArray keys, long place) {
    int axis = placement.wideAxes().getFirst();
    NdArray rows = keys.moveaxis(axis, -1).astype(DType.I64);
    long width = placement.size().size();
    long[] size =
        LongStream.range(0, keys.ndim()).map(i -> i == keys.ndim() - 1 ? width : 1).toArray();
    Placement alongRows = Placement.of(placement.name(), rows.extents(), size);
    Shape shape =
        rows.extents().with(keys.ndim() - 1, placement.positions(keys.extents()).extent(axis));
    NdArray found =
        Routines.call(
            Routine.Name.RANK_WINDOWS,
            rows,
            shape,
            ScalarType.I64,
            x -> bitByBit(alongRows, x, place),
            width,
            place);
    return Elementwise.cast(found.moveaxis(-1, axis), keys.type());
  }

  /** Bisects for the greatest key that has at most {@code place} elements below it. */
  private static NdArray bitByBit(Placement placement, NdArray keys, long place) {
    ScalarType type = keys.type();
    ScalarType counter = ScalarType.smallestHolding(new Range(0, placement.size().size()));
    NdArray found = Scalars.exactly("rank", type.range().min(), type);
    for (int bit = type.bits() - 1; bit >= 0; bit--) {
      NdArray candidate = found.plus(Scalars.exactly("rank", type.wrap(1L << bit), type));
      NdArray below =
          new TapSum(placement, keys, null, List.of(candidate))
              .of((sum, tap, _, own) -> {
                Expr one = tap.lt(own.getFirst()).to(counter);
                return sum == null ? one : sum.plus(one);
              });
      found = Lockstep.where(below.le(place), candidate, found);
    }
    return found;
  }
}

package dev.lockstep;

import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Sorting along an axis. Only some of the ranks may be wanted, which can spare most of the work.
 */
final class Sorting {
  private Sorting() {}

  static NdArray sort(NdArray x, int axis) {
    return ranks(x, axis, 0, x.shape(axis));
  }

  /** The values with {@code count} ranks from {@code first} on. */
  static NdArray ranks(NdArray x, int axis, long first, long count) {
    if (x.shape(axis) == 1 && count == 1) {
      return x;
    }
    return byRows(
        x,
        axis,
        count,
        x.type(),
        rows ->
            Routines.call(
                Routine.Name.SORT,
                rows,
                Shape.of(rows.shape(0), count),
                rows.type(),
                all -> portableSort(all, first, count),
                first));
  }

  static NdArray argsort(NdArray x, int axis) {
    return x.shape(axis) == 1
        ? Creation.full(0, ScalarType.I64, x.extents())
        : order(Keys.forEquality(x), axis, x.shape(axis));
  }

  /** Complements of keys rise as the keys fall, and keep equals in their order. */
  static NdArray argTopK(String name, NdArray x, long k, int axis) {
    long length = x.shape(Axes.resolve(name, axis, x.extents()));
    if (k < 0 || k > length) {
      throw Errors.argument(name, "cannot take %d of %d elements".formatted(k, length));
    }
    return order(Keys.forEquality(x).not(), axis, k);
  }

  private static NdArray order(NdArray keys, int axis, long count) {
    return byRows(
        keys,
        axis,
        count,
        ScalarType.I64,
        rows ->
            Routines.call(
                Routine.Name.ARGSORT,
                rows,
                Shape.of(rows.shape(0), count),
                ScalarType.I64,
                all -> Views.along(splitSort(all), 1, 0, 1, count).astype(DType.I64),
                0L));
  }

  private static NdArray byRows(
      NdArray x, int axis, long count, ScalarType type, UnaryOperator<NdArray> sort) {
    NdArray moved = x.moveaxis(axis, -1);
    Shape shape = moved.extents().with(x.ndim() - 1, count);
    NdArray sorted =
        shape.size() == 0
            ? Lockstep.zeros(DType.of(type), 0)
            : sort.apply(moved.reshape(-1, x.shape(axis)));
    return Views.reshape(sorted, shape).moveaxis(-1, axis);
  }

  private static NdArray portableSort(NdArray rows, long first, long count) {
    NdArray keys = Keys.of(rows);
    return Keys.values(
        keys.takeAlongAxis(Views.along(splitSort(keys), 1, first, 1, count), 1), rows.type());
  }

  /** The portable sort: a stable partition, by enumeration, for each bit from the lowest. */
  private static NdArray splitSort(NdArray keys) {
    // Counted from the least value of their type, signed keys need no special last bit.
    NdArray unsigned = keys.astype(DType.I64).minus(keys.type().range().min());
    NdArray indices = Creation.indices(keys.extents(), 1, ScalarType.I32).broadcastTo(keys.shape());
    return Lockstep.iterate(indices, Lockstep.full(0))
        .times(keys.type().bits())
        .applyAll(state -> {
          NdArray isZero = unsigned.takeAlongAxis(state.get(0), 1).shr(state.get(1)).and(1).eq(0);
          return List.of(state.get(0).partitionBy(isZero, 1).values(), state.get(1).plus(1));
        })
        .getFirst();
  }
}

package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Reading at indices that are data. Each form comes down to valid flat positions, and a lookup. */
final class Gathering {
  private Gathering() {}

  static NdArray take(String name, NdArray x, NdArray indices, int given) {
    int axis = Axes.resolve(name, given, x.extents());
    return takeValid(x, checked(name, indices, x.shape(axis)), axis);
  }

  static NdArray takeValid(NdArray x, NdArray indices, int axis) {
    return lookup(x, positions(x.extents(), indices, axis));
  }

  static NdArray takeAlongAxis(String name, NdArray x, NdArray indices, int axis) {
    return lookup(x, positionsAlongAxis(name, x.extents(), indices, axis));
  }

  /** The elements at valid I32 positions in row-major order. */
  static NdArray lookup(NdArray x, NdArray positions) {
    if (positions.size() == 0) {
      return Lockstep.zeros(x.dtype(), positions.shape());
    }
    return Elementwise.cached(
        "take",
        "take",
        x.type(),
        List.of(Parameters.table(x), positions),
        e -> e.get(0).lookup(x.type(), e.get(1)));
  }

  /** The positions of whole slices, with the indices' axes in place of the one that they index. */
  static NdArray positions(Shape shape, NdArray indices, int axis) {
    List<Long> around = shape.toList();
    around.remove(axis);
    around.addAll(axis, Collections.nCopies(indices.ndim(), 1L));
    List<Long> own = indices.extents().toList();
    own.addAll(Collections.nCopies(shape.rank() - axis - 1, 1L));
    return offset(shape, axis, Views.reshape(indices, Shape.of(own)), Shape.of(around));
  }

  static NdArray positionsAlongAxis(String name, Shape shape, NdArray indices, int given) {
    int axis = Axes.resolve(name, given, shape);
    if (indices.ndim() != shape.rank()
        || indices.extents().broadcast(shape.with(axis, 1)) == null) {
      throw Errors.argument(
          name,
          "indices of shape %s do not match shape %s outside axis %d"
              .formatted(indices.extents(), shape, axis));
    }
    return offset(shape, axis, checked(name, indices, shape.extent(axis)), shape.with(axis, 1));
  }

  /**
   * The indices times their stride, plus the positions at index zero, laid out as {@code around}.
   */
  private static NdArray offset(Shape shape, int axis, NdArray indices, Shape around) {
    HeapStorage.length(shape);
    if (shape.size() == 0) {
      return Lockstep.zeros(
          DType.I32, Objects.requireNonNull(around.broadcast(indices.extents())).toArray());
    }
    long stride = shape.strides()[axis];
    NdArray scaled = stride == 1 ? indices : indices.times(stride);
    NdArray starts =
        Views.reshape(
            Views.along(Creation.positions(shape, ScalarType.I32), axis, 0, 1, 1), around);
    return shape.rank() == 1 ? scaled : scaled.plus(starts);
  }

  /** Indices as I32, counting from the end if negative. One that is out of range is an error. */
  static NdArray checked(String name, NdArray indices, long extent) {
    requireIntegers(name, indices);
    if (extent == 0 && indices.size() > 0) {
      throw new IndexOutOfBoundsException(name + ": no index is in range for length 0");
    }
    ScalarType type = indices.type() == ScalarType.I64 ? ScalarType.I64 : ScalarType.I32;
    NdArray length = Parameters.of(HeapStorage.length(Shape.of(extent)));
    return Elementwise.cached(
        name,
        List.of(name, "index"),
        type,
        List.of(indices, length, Creation.positions(indices.extents())),
        e -> {
          Expr index = e.get(0).to(type);
          Expr count = e.get(1).to(type);
          Expr counted = index.lt(0).select(index.plus(count), index);
          Expr bad = counted.lt(0).or(count.le(counted));
          Expr safe = bad.select(counted.constant(0), counted).to(ScalarType.I32);
          return safe.failing(
              bad,
              Problem.INDEX,
              name + ": index %d is out of range for length %d,",
              List.of(e.get(2), index, count));
        });
  }

  static void requireIntegers(String name, NdArray indices) {
    if (!indices.type().isInteger()) {
      throw Errors.argument(
          name, "needs integers, not " + indices.type() + "; convert them with astype");
    }
  }
}

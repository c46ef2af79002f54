package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.math.BigInteger;
import java.util.Arrays;

/** Arrays that are defined by a rule, and so take no memory until they are evaluated. */
final class Creation {
  private Creation() {}

  /** Each element's position in row-major order, as I64. */
  static NdArray positions(Shape shape) {
    return positions(shape, ScalarType.I64);
  }

  static NdArray positions(Shape shape, ScalarType type) {
    return NdArray.of(new Node.Index(), shape, type);
  }

  /** Each element's index along one axis, in a shape that broadcasts to the whole. */
  static NdArray indices(Shape shape, int axis, ScalarType type) {
    long[] extents = new long[shape.rank() - axis];
    Arrays.fill(extents, 1);
    extents[0] = shape.extent(axis);
    return positions(Shape.of(extents), type);
  }

  static NdArray full(Number value, ScalarType type, Shape shape) {
    return Views.broadcastTo("full", Scalars.exactly("full", value, type), shape);
  }

  static NdArray arange(long start, long stop, long step) {
    if (step == 0) {
      throw Errors.argument("arange", "the step cannot be zero");
    }
    BigInteger span = BigInteger.valueOf(stop).subtract(BigInteger.valueOf(start));
    BigInteger count =
        span.add(BigInteger.valueOf(step - Long.signum(step)))
            .divide(BigInteger.valueOf(step))
            .max(BigInteger.ZERO);
    if (count.bitLength() >= Long.SIZE) {
      throw Errors.argument("arange", count + " elements are too many");
    }
    NdArray positions = positions(Shape.of(count.longValue()));
    NdArray scaled = step == 1 ? positions : positions.times(step);
    return start == 0 ? scaled : scaled.plus(start);
  }

  static NdArray arange(double start, double stop, double step) {
    double count = Math.ceil((stop - start) / step);
    if (step == 0 || !(count < 0x1p63)) {
      throw Errors.argument(
          "arange",
          "from %s to %s in steps of %s has no usable length".formatted(start, stop, step));
    }
    // NumPy steps by the difference of the first two elements, which need not be the step.
    double actual = count > 1 ? start + step - start : 0;
    return positions(Shape.of((long) Math.max(count, 0))).times(actual).plus(start);
  }

  static NdArray linspace(double start, double stop, long count) {
    if (count < 0) {
      throw Errors.argument("linspace", "the count " + count + " is negative");
    }
    NdArray positions = positions(Shape.of(count));
    if (count < 2) {
      return full(start, ScalarType.F64, positions.extents());
    }
    return Lockstep.where(
        positions.eq(count - 1), stop, positions.times((stop - start) / (count - 1)).plus(start));
  }

  static NdArray eye(long rows, long columns, long diagonal) {
    NdArray row = positions(Shape.of(rows, 1));
    return positions(Shape.of(columns)).minus(row).eq(diagonal).astype(DType.F64);
  }
}

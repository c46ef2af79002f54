package dev.lockstep;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A filter's weights, once they are known, in row-major order. */
@SuppressWarnings("ArrayRecordComponent")
record Weights(Shape shape, double[] values) {
  /** Weights that were worked out as a product may miss it by a few roundings. */
  private static final int ROUNDINGS = 8;

  /** A line along one axis, times the rest. */
  record Factors(Weights line, Weights rest) {}

  static Weights line(int rank, int axis, double... values) {
    long[] extents = new long[rank];
    Arrays.fill(extents, 1);
    extents[axis] = values.length;
    return new Weights(Shape.of(extents), values);
  }

  int[] nonzero() {
    return IntStream.range(0, values.length).filter(tap -> values[tap] != 0).toArray();
  }

  /**
   * Null unless they are such a product: exactly, in integers, or to the precision of a float type.
   */
  @Nullable Factors along(int axis, ScalarType type) {
    int stride = (int) shape.strides()[axis];
    int width = (int) shape.extent(axis);
    int largest =
        IntStream.range(0, values.length)
            .boxed()
            .max(Comparator.comparingDouble(tap -> Math.abs(values[tap])))
            .orElseThrow();
    int place = largest / stride % width;
    double[] through =
        IntStream.range(0, width)
            .mapToDouble(i -> values[largest + (i - place) * stride])
            .toArray();
    double scale = type.isFloat() ? withinOne(through, values[largest]) : commonDivisor(through);
    double[] line = Arrays.stream(through).map(value -> value / scale).toArray();
    double[] rest =
        IntStream.range(0, values.length)
            .filter(tap -> tap / stride % width == place)
            .mapToDouble(tap -> values[tap] / line[place])
            .toArray();
    double tolerance =
        type.isFloat() ? Math.scalb((double) ROUNDINGS, -1 - type.fractionBits()) : 0;
    for (int tap = 0; tap < values.length; tap++) {
      double other = rest[tap / stride / width * stride + tap % stride];
      double error = Math.abs(line[tap / stride % width] * other - values[tap]);
      if (!(error <= tolerance * Math.abs(values[tap]))
          || (!type.isFloat() && other != Math.rint(other))) {
        return null;
      }
    }
    return new Factors(line(shape.rank(), axis, line), new Weights(shape.with(axis, 1), rest));
  }

  /** A scale by which the line sums to at most 1, so that its pass cannot overflow. */
  private static double withinOne(double[] line, double largest) {
    double total = Arrays.stream(line).map(value -> Math.abs(value / largest)).sum();
    return Math.scalb(largest, Math.getExponent(total) + 1);
  }

  private static double commonDivisor(double[] wholes) {
    return Arrays.stream(wholes)
        .mapToObj(value -> BigInteger.valueOf((long) value))
        .reduce(BigInteger.ZERO, BigInteger::gcd)
        .doubleValue();
  }
}

package dev.lockstep.conformance;

import dev.lockstep.DType;
import java.util.List;
import java.util.Random;

/** Seeded elements, with the edges of each type mixed in. */
final class Samples {
  private static final List<Number> EDGES =
      List.of(
          0L,
          1L,
          -1L,
          2L,
          7L,
          31L,
          32L,
          63L,
          64L,
          127L,
          128L,
          255L,
          32767L,
          -32768L,
          65535L,
          (long) Integer.MAX_VALUE,
          (long) Integer.MIN_VALUE,
          Long.MAX_VALUE,
          Long.MIN_VALUE,
          (1L << 53) + 1,
          (1L << 60) + (1L << 36) + 1,
          -0.0,
          0.5,
          -1.5,
          2.5,
          1e17,
          -3e9,
          Double.MIN_VALUE,
          (double) Float.MIN_VALUE,
          Double.MAX_VALUE,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY);

  private Samples() {}

  /**
   * An array of ordinary values and edge values.
   *
   * @param edges the share of edge values
   */
  static Plain of(Random random, DType type, long[] shape, double edges) {
    return Plain.tabulate(type, shape, _ -> element(random, type, edges));
  }

  private static Number element(Random random, DType type, double edges) {
    if (random.nextDouble() < edges) {
      return EDGES.get(random.nextInt(EDGES.size()));
    }
    if (type.isFloat()) {
      return random.nextGaussian() * 10;
    }
    return type == DType.BOOL
        ? (long) random.nextInt(2)
        : random.nextLong() >> random.nextInt(64 - 8 * type.bytes(), 64);
  }
}

package dev.lockstep.sparse;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.where;

import dev.lockstep.NdArray;
import dev.lockstep.RandomArrays;
import dev.lockstep.SparseMatrix;

/** Saltz's synthetic matrices, in F64. Each link has a seeded value from 0.5 to 1.5. */
public final class Meshes {
  private static final long MAX_LINKS = Integer.MAX_VALUE - 16;

  // The four nearest neighbours come first.
  private static final int[] DOWN = {-1, 0, 0, 1, -1, -1, 1, 1};
  private static final int[] ACROSS = {0, -1, 1, 0, -1, 1, -1, 1};

  private Meshes() {}

  /** A square matrix with full bands around the diagonal. An even count has one more above it. */
  public static SparseMatrix banded(long size, int bands, long seed) {
    if (size < 1 || bands < 1 || bands / 2 >= size) {
      throw new IllegalArgumentException(
          "banded: the size and the bands must be 1 or more, and the bands must fit, unlike %d in size %d"
              .formatted(bands, size));
    }
    requireRoom("banded", (double) size * bands);
    NdArray rows = arange(size).repeat(bands, 0);
    NdArray columns =
        arange(size).expandDims(1).plus(arange(bands)).flatten().minus((bands - 1) / 2);
    NdArray inside = columns.ge(0).and(columns.lt(size)).eval();
    return linked(size, rows.get(inside), columns.get(inside), rng(seed));
  }

  /**
   * A square mesh on a torus, numbered by rows, in which each point has links to its 4 or 8
   * neighbours. With probability {@code q}, a link goes to any point at random instead. Links that
   * end in one place add up, so a row may have fewer entries.
   */
  public static SparseMatrix rewired(long side, int points, double q, long seed) {
    if (side < 1) {
      throw new IllegalArgumentException("rewired: the side " + side + " is not 1 or more");
    }
    if (points != 4 && points != 8) {
      throw new IllegalArgumentException("rewired: a mesh links 4 or 8 points, not " + points);
    }
    if (!(q >= 0 && q <= 1)) {
      throw new IllegalArgumentException("rewired: the probability " + q + " is not from 0 to 1");
    }
    requireRoom("rewired", (double) side * side * points);
    long size = side * side;
    NdArray y = arange(side).reshape(side, 1, 1).plus(array(DOWN).get(":" + points)).rem(side);
    NdArray x = arange(side).reshape(side, 1).plus(array(ACROSS).get(":" + points)).rem(side);
    NdArray regular = y.times(side).plus(x).flatten();
    RandomArrays random = rng(seed);
    NdArray columns =
        where(
            random.random(regular.size()).lt(q), random.integers(0, size, regular.size()), regular);
    return linked(size, arange(size).repeat(points, 0), columns, random);
  }

  private static SparseMatrix linked(
      long size, NdArray rows, NdArray columns, RandomArrays random) {
    return SparseMatrix.ofCoordinates(
        size, size, rows, columns, random.uniform(0.5, 1.5, rows.size()));
  }

  private static void requireRoom(String name, double links) {
    if (links > MAX_LINKS) {
      throw new IllegalArgumentException(
          "%s: %.0f links are more than the %d that a matrix holds"
              .formatted(name, links, MAX_LINKS));
    }
  }
}

package dev.lockstep.sparse;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What each point costs, and where to divide a list of points so that the costs are fair. */
final class Work {
  private final double[] weights;

  private Work(double[] weights) {
    // Where nothing costs anything, equal counts are the fairest division.
    if (Arrays.stream(weights).allMatch(weight -> weight == 0)) {
      Arrays.fill(weights, 1);
    }
    this.weights = weights;
  }

  static Work ofNeighbours(Adjacency graph) {
    return new Work(IntStream.range(0, graph.size()).mapToDouble(graph::degree).toArray());
  }

  static Work of(NdArray given, int points) {
    if (given.ndim() != 1 || given.size() != points) {
      throw new IllegalArgumentException(
          "partition: the work must be a vector with a weight for each of the %d points, not shape %s"
              .formatted(points, Arrays.toString(given.shape())));
    }
    double[] weights = given.astype(DType.F64).toDoubleArray();
    for (int point = 0; point < points; point++) {
      if (!(weights[point] >= 0 && Double.isFinite(weights[point]))) {
        throw new IllegalArgumentException(
            "partition: the work %s of point %d is negative or not finite"
                .formatted(weights[point], point));
      }
    }
    if (!Double.isFinite(Arrays.stream(weights).sum())) {
      throw new IllegalArgumentException("partition: the sum of the work overflows");
    }
    return new Work(weights);
  }

  /** The work of some points, numbered by their places in the list. */
  Work among(int[] points) {
    return new Work(Arrays.stream(points).mapToDouble(this::at).toArray());
  }

  double at(int point) {
    return weights[point];
  }

  double sum(int[] points) {
    return Arrays.stream(points).mapToDouble(this::at).sum();
  }

  /**
   * How many of the leading points come nearest to the work of {@code pieces / 2} of the pieces,
   * and still leave {@code least} points for every piece.
   */
  int middle(int[] points, int pieces, int least) {
    Work own = among(points);
    int first = pieces / 2;
    double missing = Arrays.stream(own.weights).sum() / pieces * first;
    int count = 0;
    while (count < points.length - (pieces - first) * least
        && (count < first * least || own.at(count) / 2 < missing)) {
      missing -= own.at(count++);
    }
    return count;
  }
}

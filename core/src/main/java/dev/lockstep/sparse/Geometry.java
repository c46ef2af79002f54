package dev.lockstep.sparse;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** Divides points by straight cuts across their coordinates. */
final class Geometry {
  private final double[] coordinates;
  private final int axes;
  private final int size;

  Geometry(NdArray given, int size) {
    if (given.ndim() != 2 || given.shape(0) != size || given.shape(1) == 0) {
      throw new IllegalArgumentException(
          "partition: the coordinates need a row for each of the %d points and a column for each axis, not shape %s"
              .formatted(size, Arrays.toString(given.shape())));
    }
    this.coordinates = given.astype(DType.F64).toDoubleArray();
    this.axes = (int) given.shape(1);
    this.size = size;
    for (int i = 0; i < coordinates.length; i++) {
      if (!Double.isFinite(coordinates[i])) {
        throw new IllegalArgumentException(
            "partition: the coordinate %s of point %d is not finite"
                .formatted(coordinates[i], i / axes));
      }
    }
  }

  List<int[]> jagged(Work work, int strips, int chunks) {
    if (axes < 2) {
      throw new IllegalArgumentException(
          "partition: strips and chunks need two columns of coordinates, not one");
    }
    return slices(IntStream.range(0, size).toArray(), 0, work, strips, chunks).stream()
        .flatMap(strip -> slices(strip, 1, work, chunks, 1).stream())
        .toList();
  }

  List<int[]> dissection(Work work, int parts) {
    Bisector acrossTheLongestSide =
        (points, pieces) -> {
          sort(points, longestAxis(points));
          return work.middle(points, pieces, 1);
        };
    return acrossTheLongestSide.divide(IntStream.range(0, size).toArray(), parts);
  }

  private List<int[]> slices(int[] all, int axis, Work work, int count, int least) {
    sort(all, axis);
    Bisector inOrder = (points, pieces) -> work.middle(points, pieces, least);
    return inOrder.divide(all, count);
  }

  private int longestAxis(int[] points) {
    int longest = 0;
    double most = 0;
    for (int axis = 0; axis < axes; axis++) {
      DoubleSummaryStatistics range = new DoubleSummaryStatistics();
      for (int point : points) {
        range.accept(at(point, axis));
      }
      if (range.getMax() - range.getMin() > most) {
        most = range.getMax() - range.getMin();
        longest = axis;
      }
    }
    return longest;
  }

  /** The other axes break ties, so that a cut through a grid's line has one step and no fringe. */
  private void sort(int[] points, int axis) {
    Comparator<Integer> order =
        (a, b) -> {
          int sign = 0;
          for (int i = 0; i < axes && sign == 0; i++) {
            sign = Double.compare(at(a, (axis + i) % axes), at(b, (axis + i) % axes));
          }
          return sign;
        };
    Integer[] sorted = Arrays.stream(points).boxed().sorted(order).toArray(Integer[]::new);
    Arrays.setAll(points, place -> sorted[place]);
  }

  private double at(int point, int axis) {
    // Adding zero makes -0.0 tie with 0.0.
    return coordinates[point * axes + axis] + 0.0;
  }
}

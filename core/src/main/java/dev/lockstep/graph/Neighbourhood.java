package dev.lockstep.graph;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/** Which elements of a grid touch. */
public final class Neighbourhood {
  private Neighbourhood() {}

  /**
   * The step along each axis to each neighbour, in row-major order, so the first half lead back.
   *
   * @param full whether edges and corners touch, or only faces
   */
  public static List<long[]> steps(int rank, boolean full) {
    Shape box = Shape.of(Collections.nCopies(rank, 3L));
    return LongStream.range(0, box.size())
        .mapToObj(
            place -> Arrays.stream(box.strides()).map(stride -> place / stride % 3 - 1).toArray())
        .filter(step -> {
          long moved = Arrays.stream(step).map(Math::abs).sum();
          return moved == 1 || (full && moved > 1);
        })
        .toList();
  }
}

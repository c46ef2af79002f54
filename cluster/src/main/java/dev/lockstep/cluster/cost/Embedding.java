package dev.lockstep.cluster.cost;

import dev.lockstep.cluster.layout.Grid;
import java.util.stream.IntStream;

/** Which node of a hypercube each processor is. */
public enum Embedding {
  /** Processors that differ in one bit are neighbours, as recursive doubling wants. */
  BINARY,
  /** Consecutive processors are neighbours. */
  GRAY,
  /** So are those beside one another in the squarest grid. */
  GRAY2D;

  public int[] nodes(int processors) {
    int columns = this == GRAY2D ? Grid.squarest(processors).columns() : processors;
    return IntStream.range(0, processors)
        .map(p -> this == BINARY ? p : gray(p / columns) * columns + gray(p % columns))
        .toArray();
  }

  private static int gray(int number) {
    return number ^ (number >> 1);
  }
}

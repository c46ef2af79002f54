package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.scalar.SortingNetwork;

/**
 * Sorts many short rows at once. With the rows as columns, each comparison of Batcher's odd-even
 * merge sort is a vector minimum and maximum, and no branch depends on the data.
 */
final class NetworkSort {
  /** Rows in a batch. */
  static final int ROWS = 240;

  private final SortJob job;
  private final Frame frame;
  private final Object columns;

  NetworkSort(SortJob job) {
    this.job = job;
    this.frame = job.exchange.newFrame(0, Faults.unwatched());
    this.columns = job.itemType.newArray(job.length * ROWS);
  }

  void sort(Object items, int rows) {
    int length = job.length;
    job.blocks.copy(items, 0, 1, length, columns, 0, ROWS, 1, length, rows);
    SortingNetwork.sort(
        length,
        (low, high) -> {
          frame.set(0, columns, low * ROWS);
          frame.set(1, columns, high * ROWS);
          job.exchange.run(frame, rows);
        });
    job.blocks.copy(columns, 0, 1, ROWS, items, 0, length, 1, rows, length);
  }
}

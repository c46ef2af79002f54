package dev.lockstep.cpu.routine;

import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.List;

/**
 * A sparse product, row by row. Tasks have equal shares of the rows and entries together. Sums are
 * doubles, so that a long row of floats does not stall.
 */
final class SparseRows implements TunedRoutine {
  private static final int TASK = 1 << 14;

  private final int rows;

  /** The columns of the dense operand. */
  private final int width;

  SparseRows(Shape result) {
    this.rows = (int) result.extent(0);
    this.width = (int) (result.size() / rows);
  }

  @Override
  public void run(List<Object> operands, Object result, Team team) {
    int[] offsets = (int[]) operands.get(0);
    int[] columns = (int[]) operands.get(1);
    long work = (long) offsets[rows] + rows;
    int tasks = (int) Math.min(rows, Math.ceilDiv(work * width, TASK));
    team.share(
        tasks,
        (_, task) -> {
          int from = rowAt(offsets, work * task / tasks);
          int to = rowAt(offsets, work * (task + 1) / tasks);
          if (width > 1) {
            ofMatrix(offsets, columns, operands.get(2), operands.get(3), result, from, to);
          } else if (result instanceof double[] y) {
            ofVector(
                offsets,
                columns,
                (double[]) operands.get(2),
                (double[]) operands.get(3),
                y,
                from,
                to);
          } else {
            ofVector(
                offsets,
                columns,
                (float[]) operands.get(2),
                (float[]) operands.get(3),
                (float[]) result,
                from,
                to);
          }
        });
  }

  /** The first row with at least so many rows and entries before it. */
  private int rowAt(int[] offsets, long work) {
    int low = 0;
    for (int high = rows; low < high; ) {
      int middle = (low + high) >>> 1;
      if ((long) offsets[middle] + middle < work) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  // One loop over all the entries, since the JIT's set-up for an inner one takes longer than a
  // short row.

  private static void ofVector(
      int[] offsets, int[] columns, double[] values, double[] x, double[] y, int from, int to) {
    for (int row = from, entry = offsets[from]; row < to; row++) {
      int end = offsets[row + 1];
      double sum = 0;
      for (; entry != end; entry++) {
        sum += values[entry] * x[columns[entry]];
      }
      y[row] = sum;
    }
  }

  private static void ofVector(
      int[] offsets, int[] columns, float[] values, float[] x, float[] y, int from, int to) {
    for (int row = from, entry = offsets[from]; row < to; row++) {
      int end = offsets[row + 1];
      double sum = 0;
      for (; entry != end; entry++) {
        sum += values[entry] * x[columns[entry]];
      }
      y[row] = (float) sum;
    }
  }

  private void ofMatrix(
      int[] offsets, int[] columns, Object values, Object x, Object y, int from, int to) {
    double[] sums = new double[width];
    for (int row = from; row < to; row++) {
      Arrays.fill(sums, 0);
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        int first = columns[entry] * width;
        if (x instanceof double[] doubles) {
          double value = ((double[]) values)[entry];
          for (int i = 0; i < sums.length; i++) {
            sums[i] += value * doubles[first + i];
          }
        } else {
          float value = ((float[]) values)[entry];
          for (int i = 0; i < sums.length; i++) {
            sums[i] += value * ((float[]) x)[first + i];
          }
        }
      }
      for (int i = 0; i < sums.length; i++) {
        if (y instanceof double[] doubles) {
          doubles[row * width + i] = sums[i];
        } else {
          ((float[]) y)[row * width + i] = (float) sums[i];
        }
      }
    }
  }

  @Override
  public String algorithm() {
    return "a loop over each row";
  }
}

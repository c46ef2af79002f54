package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Blocks;
import dev.lockstep.plan.Layout;

/**
 * A layout seen as rows: runs of positions whose offsets are evenly spaced. It moves any range of
 * positions between a buffer and a dense strip.
 */
final class Walk {
  private static final int ROWS_TOGETHER = 8;
  private static final int SHORT_ROW = 16;

  final Layout layout;

  /** The positions in a row. */
  final long row;

  /** The distance between neighbours in a row. */
  final long step;

  /** The positions after which the offsets start over. */
  final long period;

  private final Blocks blocks;
  private final boolean oneRow;
  private final long rowsInBlock;
  private final long rowStep;

  /** How many blocks have their rows end to end in the buffer, as a matrix cut in panels does. */
  private final long interleaved;

  Walk(Layout unmerged, Blocks blocks) {
    this.layout = unmerged.merged();
    this.blocks = blocks;
    int last = layout.shape().rank() - 1;
    this.row = layout.shape().extent(last);
    this.step = layout.stride(last);
    this.oneRow = last == 0;
    this.rowsInBlock = oneRow ? 1 : layout.shape().extent(last - 1);
    this.rowStep = oneRow ? 0 : layout.stride(last - 1);
    this.interleaved =
        last > 1 && step == 1 && layout.stride(last - 2) == row
            ? layout.shape().extent(last - 2)
            : 1;
    this.period = layout.shape().size() / (layout.stride(0) == 0 ? layout.shape().extent(0) : 1);
  }

  long offsetAt(long position) {
    return oneRow ? layout.start() + position * step : layout.offsetAt(position);
  }

  /** How many rows, from the one that holds {@code position}, each start one element further on. */
  long adjacentRows(long position) {
    return rowStep == 1 ? rowsInBlock - position / row % rowsInBlock : 1;
  }

  /** How many runs of {@code length} positions, from this one on, start evenly spaced. */
  long evenRuns(long position, long length) {
    return length == row
        ? rowsInBlock - position / row % rowsInBlock
        : (row - position % row) / length;
  }

  /** Their spacing, for a length that divides the row. */
  int spacing(long length) {
    return (int) (length == row ? rowStep : length * step);
  }

  boolean isOneRun() {
    return oneRow && step == 1;
  }

  boolean isInOneRow(long position, int count) {
    return oneRow || position % row + count <= row;
  }

  /** Copies from the buffer, whose array starts at offset {@code origin}, to a strip. */
  void gather(Object array, long origin, long position, int count, Object strip, int at) {
    move(array, origin, position, count, strip, at, true);
  }

  /** Gathers from one row, and from its neighbours 1, 2, ... elements on, to a strip each. */
  void gatherAdjacent(
      Object array, long origin, long position, int count, Object strips, int neighbours) {
    blocks.copy(
        array,
        (int) (offsetAt(position) - origin),
        1,
        (int) step,
        strips,
        0,
        Bank.PITCH,
        1,
        neighbours,
        count);
  }

  void scatter(Object array, long origin, long position, int count, Object strip, int at) {
    move(array, origin, position, count, strip, at, false);
  }

  private void move(
      Object array, long origin, long position, int count, Object strip, int at, boolean toStrip) {
    for (int done = 0; done < count; ) {
      long next = position + done;
      int whole =
          toStrip && interleaved > 1
              ? gatherBlocks(array, origin, next, count - done, strip, at + done)
              : 0;
      if (whole > 0) {
        done += whole;
        continue;
      }
      long column = next % row;
      int columns = (int) Math.min(row - column, count - done);
      int rows =
          columns < row
              ? 1
              : (int) Math.min((count - done) / row, rowsInBlock - next / row % rowsInBlock);
      int offset = (int) (offsetAt(next) - origin);
      if (toStrip) {
        blocks.copy(
            array, offset, (int) rowStep, (int) step, strip, at + done, columns, 1, rows, columns);
      } else {
        blocks.copy(
            strip, at + done, columns, 1, array, offset, (int) rowStep, (int) step, rows, columns);
      }
      done += rows * columns;
    }
  }

  /** Reads whole interleaved blocks a few rows of each at a time, and gives the positions done. */
  private int gatherBlocks(
      Object array, long origin, long position, int count, Object strip, int at) {
    long block = row * rowsInBlock;
    int together = (int) Math.min(count / block, interleaved - position / block % interleaved);
    if (position % block != 0 || together < 2) {
      return 0;
    }
    int offset = (int) (offsetAt(position) - origin);
    for (int first = 0; first < rowsInBlock; first += ROWS_TOGETHER) {
      int rows = (int) Math.min(ROWS_TOGETHER, rowsInBlock - first);
      for (int i = 0; i < together; i++) {
        blocks.copy(
            array,
            offset + (int) (first * rowStep + i * row),
            (int) rowStep,
            1,
            strip,
            at + (int) (first * row + i * block),
            (int) row,
            1,
            rows,
            (int) row);
      }
    }
    return together * (int) block;
  }

  /** Turns the offsets from one position into those from another, if a number is all they lack. */
  boolean recount(long before, long position, int count, Object strip) {
    if (layout.shape().rank() != 2
        || (position - before) % row != 0
        || Math.max(before, position) + count > period) {
      return false;
    }
    long distance = (position - before) / row * rowStep;
    if (strip instanceof int[] ints) {
      for (int i = 0, by = (int) distance; i < count; i++) {
        ints[i] += by;
      }
    } else {
      long[] longs = (long[]) strip;
      for (int i = 0; i < count; i++) {
        longs[i] += distance;
      }
    }
    return true;
  }

  /** Writes the offsets themselves to a strip of I32 or I64. */
  void count(long position, int count, Object strip) {
    if (strip instanceof int[] ints && layout.shape().rank() == 2 && row < SHORT_ROW) {
      int known = (int) Math.min(row, count);
      countByRows(position, known, ints);
      for (int i = known, by = (int) rowStep; i < count; i++) {
        ints[i] = ints[i - known] + by;
      }
    } else {
      countByRows(position, count, strip);
    }
  }

  private void countByRows(long position, int count, Object strip) {
    for (int done = 0; done < count; ) {
      int end = done + (int) Math.min(row - (position + done) % row, count - done);
      long first = offsetAt(position + done) - done * step;
      if (strip instanceof int[] ints) {
        for (; done < end; done++) {
          ints[done] = (int) first + done * (int) step;
        }
      } else {
        for (; done < end; done++) {
          ((long[]) strip)[done] = first + done * step;
        }
      }
    }
  }
}

package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Mover;
import dev.lockstep.scalar.ScalarType;

/** Copies a two-dimensional block in whichever order suits its strides. */
final class Blocks {
  /** Columns of a transposed block that are moved together, so their cache lines are used whole. */
  private static final int BAND = Integer.getInteger("band", 8);

  private Blocks() {}

  /** The parameters are those of {@link Mover#run}. */
  static void copy(ScalarType type, Object source, int from, int fromRowStep, int fromStep, Object target, int to, int toRowStep, int toStep, int rows, int columns) {
    if (fromStep == 1 && toStep == 1 && columns >= Walk.SHORT_ROW) {
      for (int row = 0; row < rows; row++) {
        System.arraycopy(source, from + row * fromRowStep, target, to + row * toRowStep, columns);
      }
      return;
    }
    Mover mover = Mover.of(type);
    if (columns < Walk.SHORT_ROW && rows > columns) {
      mover.run(source, from, fromStep, fromRowStep, target, to, toStep, toRowStep, columns, rows);
    } else if (rows > 1 && fromRowStep != 0 && Math.abs(fromRowStep) < Math.abs(fromStep)) {
      for (int column = 0; column < columns; column += BAND) {
        mover.run(source, from + column * fromStep, fromRowStep, fromStep, target, to + column * toStep, toRowStep, toStep, rows, Math.min(BAND, columns - column));
      }
    } else {
      mover.run(source, from, fromRowStep, fromStep, target, to, toRowStep, toStep, rows, columns);
    }
  }
}

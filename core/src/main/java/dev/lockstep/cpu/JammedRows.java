package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stencil's piece, with a few rows in each loop. They share most of their loads, and unaligned
 * loads are what limits such a loop.
 */
final class JammedRows {
  private static final int ROWS = 3;

  /** Smaller pieces would not repay a second loop. */
  private static final long MIN_SIZE = 1 << 16;

  private static final int MAX_COST = 64;

  /** The share of the loads that may remain. */
  private static final double MAX_LOADS = 0.85;

  private final PieceTemplate jammed;

  /** The positions of one row. */
  private final long row;

  private JammedRows(PieceTemplate jammed, long row) {
    this.jammed = jammed;
    this.row = row;
  }

  /** Null where too little is shared. */
  static @Nullable JammedRows of(Kernel.Piece piece, List<Buffer> results, Loops loops) {
    return suits(piece, results)
        ? new JammedRows(
            new PieceTemplate(piece.jammed(ROWS), results, loops),
            piece.body().shape().strides()[0])
        : null;
  }

  static boolean suits(Kernel.Piece piece, List<Buffer> results) {
    Fused body = piece.body();
    Shape shape = body.shape();
    if (shape.size() < MIN_SIZE
        || shape.rank() < 2
        || shape.extent(0) < ROWS
        || shape.strides()[0] < Strips.LONG_ROW
        || body.streams().isEmpty()
        || results.size() > 1
        || piece.shifts().size() > 1
        || body.formula().cost() > MAX_COST
        || body.formula().canFail()) {
      return false;
    }
    return piece.jammed(ROWS).body().streams().size() <= MAX_LOADS * ROWS * body.streams().size()
        && body.streams().stream().allMatch(stream -> stream.layout().stride(0) != 0);
  }

  String note() {
    return jammed.note() + ", " + ROWS + " rows at a time";
  }

  /** Leaves whatever is no whole group of rows to {@code single}. */
  Template.Runner around(Template.Runner single, Memory memory) {
    Template.Runner groups = jammed.newRunner(memory);
    long group = ROWS * row;
    return new Template.Runner() {
      @Override
      public void compute(long from, long to) {
        long first = Math.ceilDiv(from, group);
        long end = to / group;
        if (first >= end) {
          single.compute(from, to);
          return;
        }
        single.compute(from, first * group);
        groups.compute(first * row, end * row);
        single.compute(end * group, to);
      }

      @Override
      public void release() {
        single.release();
        groups.release();
      }
    };
  }
}

package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Layout;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a stencil as one long run, straight through the few cells between its rows. Those
 * get nonsense, which the pieces for the edges then overwrite. It spares a call and a tail for each
 * row.
 */
final class JoinedRows {
  /** The share of a row that may be wasted. */
  private static final double MAX_GAP = 0.25;

  /** Longer rows have no overhead to speak of. */
  private static final long MAX_ROW = 2048;

  private final PieceTemplate joined;
  private final Layout place;
  private final Layout run;

  private JoinedRows(PieceTemplate joined, Layout place, Layout run) {
    this.joined = joined;
    this.place = place;
    this.run = run;
  }

  /** Null unless the piece can be computed first, and on any elements without harm. */
  static @Nullable JoinedRows of(Kernel.Elementwise kernel, Kernel.Piece piece, Loops loops) {
    Shape shape = piece.body().shape();
    long size = kernel.results().getFirst().shape().size();
    boolean suits =
        shape.rank() >= 2
            && 2 * shape.size() > size
            && kernel.evaluations() == size
            && kernel.quantum() == 1
            && !piece.body().isCopy()
            && !JammedRows.suits(piece, kernel.results())
            && !kernel.canFail()
            && !kernel.isUnpredictable();
    if (!suits) {
      return null;
    }
    long pitch = piece.place().stride(shape.rank() - 2);
    long row = shape.extent(shape.rank() - 1);
    Kernel.Piece flat =
        pitch > row && pitch <= MAX_ROW && pitch - row <= MAX_GAP * row ? piece.joined() : null;
    return flat == null
        ? null
        : new JoinedRows(
            new PieceTemplate(flat, kernel.results(), loops), piece.place(), flat.place());
  }

  PieceTemplate template() {
    return joined;
  }

  /** Takes the piece's own positions, and reads nothing before the first or after the last. */
  Template.Runner newRunner(Memory memory) {
    Template.Runner whole = joined.newRunner(memory);
    return new Template.Runner() {
      @Override
      public void compute(long from, long to) {
        if (from < to) {
          whole.compute(
              run.countBelow(place.offsetAt(from)), run.countBelow(place.offsetAt(to - 1)) + 1);
        }
      }

      @Override
      public void release() {
        whole.release();
      }
    };
  }
}

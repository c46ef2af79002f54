package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import java.util.Comparator;
import java.util.List;

/**
 * Pieces of one shape that share work, as the outputs of a butterfly or the channels of a colour
 * do. One loop computes them all.
 */
final class AlikePieces {
  private static final int MAX_PIECES = 16;

  private AlikePieces() {}

  /** Whether an assembly's pieces differ only in where they start, and hide nothing. */
  static boolean in(Program program, Step step) {
    int count = step.operands().size();
    Shape first = program.step(step.operands().getFirst()).shape();
    return count <= MAX_PIECES
        && first.size() * count == step.shape().size()
        && step.operands().stream().allMatch(piece -> program.step(piece).shape().equals(first))
        && step.node() instanceof Node.Assemble assemble
        && assemble.places().stream().map(Affine::moves).distinct().count() == 1;
  }

  static List<Kernel.Piece> merged(Program program, Step step, List<Kernel.Piece> pieces) {
    if (!in(program, step)) {
      return pieces;
    }
    Kernel.Piece all =
        Kernel.Piece.together(
            pieces.stream()
                .sorted(Comparator.comparingLong(piece -> piece.place().start()))
                .toList());
    int apart = pieces.stream().mapToInt(piece -> piece.body().operations()).sum();
    boolean shares = all.body().formula().cost() > 0 && all.body().operations() <= apart * 3 / 4;
    return shares && all.body().weight() <= 2 * Fuser.MAX_WEIGHT ? List.of(all) : pieces;
  }
}

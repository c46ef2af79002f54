package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.math.BitPlanes;
import dev.lockstep.plan.Kernel.Piece;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Bools with eight to a byte. An array is cut into slabs of {@code rows} along its first axis, and
 * each slab gives one bit, so that neighbours stay neighbours and no other axis changes.
 */
public record BitPacking(long rows) {
  static final int SLABS = BitPlanes.WORD.bits();

  Shape packed(Shape shape) {
    return shape.with(0, rows);
  }

  /** The bits of a packed row that stand for the rows from {@code first} up to {@code end}. */
  int bits(long row, long first, long end) {
    return IntStream.range(0, SLABS)
        .filter(slab -> row + slab * rows >= first && row + slab * rows < end)
        .map(slab -> 1 << slab)
        .sum();
  }

  Buffer pack(Fuser fuser, Fused bools) {
    Buffer words = fuser.newBuffer(BitPlanes.WORD, packed(bools.shape()));
    long extent = bools.shape().extent(0);
    List<Piece> pieces = new ArrayList<>();
    // The last slab may end early.
    for (long[] part : List.of(new long[] {0, extent % rows}, new long[] {extent % rows, rows})) {
      Shape shape = bools.shape().with(0, part[1] - part[0]);
      List<Fused> slabs = new ArrayList<>();
      for (long row = part[0]; row < extent && shape.size() > 0; row += rows) {
        slabs.add(bools.view(from(row, shape), shape));
      }
      if (!slabs.isEmpty()) {
        pieces.add(
            new Piece(
                Fused.combine(shape, slabs, BitPacking::word),
                Layout.dense(words.shape()).view(from(part[0], shape), shape)));
      }
    }
    fuser.add(new Kernel.Elementwise(pieces, List.of(words)));
    return words;
  }

  private static List<Expr> word(List<Expr> bools) {
    Expr word = bools.getFirst().builder().literal(BitPlanes.WORD, 0);
    for (Expr bool : bools.reversed()) {
      word = word.plus(word).or(bool.to(BitPlanes.WORD));
    }
    return List.of(word);
  }

  Buffer unpack(Fuser fuser, Buffer words, Shape whole) {
    Buffer bools = fuser.newBuffer(ScalarType.BOOL, whole);
    List<Piece> pieces = new ArrayList<>();
    for (long row = 0; row < whole.extent(0); row += rows) {
      Shape shape = whole.with(0, Math.min(rows, whole.extent(0) - row));
      Fused slab = Fused.whole(words).view(from(0, shape), shape);
      // As an operand, so that all the slabs share one loop.
      Fused bit = Fused.uniform(shape, 1 << (row / rows)).cast(BitPlanes.WORD);
      pieces.add(
          new Piece(
              Fused.combine(
                  shape,
                  List.of(slab, bit),
                  x -> List.of(x.getFirst().and(x.getLast()).ne(x.getFirst().constant(0)))),
              Layout.dense(whole).view(from(row, shape), shape)));
    }
    fuser.add(new Kernel.Elementwise(pieces, List.of(bools)));
    return bools;
  }

  private static Affine from(long row, Shape shape) {
    return Affine.identity(shape.rank()).with(0, row, 1);
  }
}

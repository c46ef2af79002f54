package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Kernel.Piece;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spares a map the padded or rolled array that it reads. The map is cut into boxes within which
 * each operand stays in one piece of that array, and each box reads what its pieces would have. A
 * 3×3 stencil with any border becomes one kernel: an inside, and thin edges.
 */
final class Splicer {
  /** A smaller map has edges that cost more than the copy. */
  private static final long MIN_SIZE = 1 << 16;

  private static final int MAX_BOXES_ALONG = 3;
  private static final int MAX_PIECES = 32;

  private final Buffer buffer;
  private final List<Piece> pieces;

  private Splicer(Kernel.Elementwise assembly) {
    this.buffer = assembly.results().getFirst();
    this.pieces = assembly.pieces();
  }

  /** An assembly that some kernel still needs in the end is left to all its readers. */
  static Fuser.Result splice(Fuser.Result fused) {
    Set<Buffer> staying = new HashSet<>();
    while (true) {
      Set<Buffer> spared = new HashSet<>();
      Set<Buffer> wanted = new HashSet<>(fused.outputs());
      List<Kernel> live = new ArrayList<>();
      for (Kernel kernel : spliced(fused.kernels(), staying, spared).reversed()) {
        if (!Collections.disjoint(wanted, kernel.results())) {
          live.add(kernel);
          wanted.addAll(kernel.sources());
        }
      }
      spared.retainAll(wanted);
      if (!staying.addAll(spared)) {
        return new Fuser.Result(fused.buffers(), fused.inputs(), fused.outputs(), live.reversed());
      }
    }
  }

  /** Adds each assembly that some kernel no longer reads to {@code spared}. */
  private static List<Kernel> spliced(
      List<Kernel> kernels, Set<Buffer> staying, Set<Buffer> spared) {
    Map<Buffer, Splicer> assemblies = new HashMap<>();
    List<Kernel> spliced = new ArrayList<>();
    for (Kernel kernel : kernels) {
      if (kernel instanceof Kernel.Reduction reduction) {
        spliced.add(readingInsides(reduction, assemblies, spared));
        continue;
      }
      Kernel filling = kernel instanceof Kernel.Scatter scatter ? scatter.start() : kernel;
      if (!(filling instanceof Kernel.Elementwise map) || !canBeCut(map)) {
        spliced.add(kernel);
        continue;
      }
      Kernel.Elementwise cut = map;
      for (Buffer source : map.sources()) {
        Splicer splicer = assemblies.get(source);
        if (splicer == null) {
          continue;
        }
        cut = splicer.into(cut);
        if (!cut.sources().contains(source)) {
          spared.add(source);
        }
      }
      if (kernel instanceof Kernel.Scatter scatter) {
        spliced.add(
            new Kernel.Scatter(
                cut, scatter.body(), scatter.monoid(), scatter.blocks(), scatter.isSorted()));
        continue;
      }
      Buffer result = cut.results().getFirst();
      boolean copies = !cut.isWhole() && Piece.largest(cut.pieces()).isCopy();
      if (copies && !staying.contains(result) && !cut.canFail() && !cut.isUnpredictable()) {
        assemblies.put(result, new Splicer(cut));
      }
      spliced.add(cut);
    }
    return spliced;
  }

  /** A reduction cannot be cut, but it can do without an assembly of which it reads one piece. */
  private static Kernel readingInsides(
      Kernel.Reduction reduction, Map<Buffer, Splicer> assemblies, Set<Buffer> spared) {
    Fused body = reduction.body();
    for (Buffer source : reduction.sources()) {
      Splicer splicer = assemblies.get(source);
      if (splicer != null && body.formula().results().size() == 1) {
        Buffer elements = new Buffer(-1, body.formula().resultType(0), body.shape());
        Kernel.Elementwise cut =
            splicer.into(
                new Kernel.Elementwise(
                    List.of(new Piece(body, Layout.dense(body.shape()))), List.of(elements)));
        if (cut.isWhole()
            && !cut.sources().contains(source)
            && cut.pieces().getFirst().body().shape().equals(body.shape())) {
          body = cut.pieces().getFirst().body();
          spared.add(source);
        }
      }
    }
    return new Kernel.Reduction(body, reduction.monoid(), reduction.order(), reduction.results());
  }

  private static boolean canBeCut(Kernel.Elementwise map) {
    return map.results().size() == 1 && map.quantum() == 1 && map.evaluations() >= MIN_SIZE;
  }

  /** The map without its reads of this assembly; or as it was, if that would not pay. */
  private Kernel.Elementwise into(Kernel.Elementwise map) {
    if (!pieces.stream()
        .allMatch(piece -> piece.shifts().size() == 1 && piece.place().isBoxIn(buffer.shape()))) {
      return map;
    }
    List<Piece> boxes = new ArrayList<>();
    for (Piece piece : map.pieces()) {
      List<Piece> own = cut(piece);
      if (own == null || boxes.size() + own.size() > MAX_PIECES) {
        return map;
      }
      boxes.addAll(own);
    }
    boolean isLight =
        boxes.stream()
            .allMatch(box ->
                box.body().weight() <= Fuser.MAX_WEIGHT + Piece.largest(map.pieces()).weight());
    return isLight && Piece.largest(boxes).shape().size() >= map.evaluations() / 4 * 3
        ? new Kernel.Elementwise(boxes, map.results())
        : map;
  }

  /** Null if the piece reads anything but boxes of the assembly, or needs too many cuts. */
  private @Nullable List<Piece> cut(Piece piece) {
    List<Operand> reads =
        piece.body().operands().stream()
            .filter(operand -> buffer.equals(operand.buffer()))
            .toList();
    if (reads.isEmpty()) {
      return List.of(piece);
    }
    if (!reads.stream()
        .allMatch(read -> !read.isTable() && read.layout().isBoxIn(buffer.shape()))) {
      return null;
    }
    Shape shape = piece.body().shape();
    List<List<Long>> cuts =
        IntStream.range(0, shape.rank())
            .mapToObj(axis -> cuts(reads, axis, shape.extent(axis)))
            .toList();
    if (Boxes.count(cuts) > MAX_PIECES
        || cuts.stream().anyMatch(along -> along.size() > MAX_BOXES_ALONG + 1)) {
      return null;
    }
    return Boxes.between(cuts).stream()
        .map(box -> substituted(piece.view(box.corner(), box.shape())))
        .toList();
  }

  /** The indices at which some read passes from one piece to another, with both ends. */
  private List<Long> cuts(List<Operand> reads, int axis, long extent) {
    Set<Long> cuts = new TreeSet<>(List.of(0L, extent));
    for (Operand read : reads) {
      for (Piece piece : pieces) {
        long first =
            piece.place().corner(buffer.shape(), axis) - read.layout().corner(buffer.shape(), axis);
        cuts.add(Math.clamp(first, 0, extent));
        cuts.add(Math.clamp(first + piece.place().shape().extent(axis), 0, extent));
      }
    }
    return List.copyOf(cuts);
  }

  private Piece substituted(Piece box) {
    Fused body = box.body();
    List<Fused> arguments =
        body.operands().stream()
            .map(operand ->
                buffer.equals(operand.buffer()) ? valuesAt(operand.layout()) : Fused.of(operand))
            .toList();
    return new Piece(
        Fused.combine(body.shape(), arguments, body.formula()::on), box.place(), box.shifts());
  }

  /** From the last piece that holds the box, since it hides any earlier one. */
  private Fused valuesAt(Layout box) {
    for (Piece piece : pieces.reversed()) {
      Affine within = Boxes.of(box, buffer.shape()).within(piece.place(), buffer.shape(), 0);
      if (within != null) {
        return piece.body().view(within, box.shape());
      }
    }
    throw new IllegalStateException("the pieces of an assembly cover it");
  }
}

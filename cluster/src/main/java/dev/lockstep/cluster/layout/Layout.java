package dev.lockstep.cluster.layout;

import dev.lockstep.box.Box;
import dev.lockstep.graph.Shape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which processor has which boxes of an array. Unless all have all of it, each element has one
 * owner.
 */
@SuppressWarnings("serial") // Its list is that of a stream.
public final class Layout implements Serializable {
  /** The processor that talks to the outside. */
  public static final int ROOT = 0;

  public record Piece(int processor, Box box) implements Serializable {}

  private enum Spread {
    EVERYWHERE,
    AT_ROOT,
    IN_PIECES
  }

  private final Shape shape;
  private final Spread spread;
  private final List<Piece> pieces;
  private final int columns;

  // Made when first needed: where pieces start along each axis, and the piece in each cell of that
  // grid.
  private transient volatile @Nullable Index index;

  private record Index(
      List<long[]> cuts, Shape grid, List<Integer> cells, Map<Integer, List<Box>> boxes) {}

  private Layout(Shape shape, Spread spread, List<Piece> pieces, int columns) {
    this.shape = shape;
    this.spread = spread;
    this.pieces = pieces;
    this.columns = columns;
  }

  public static Layout everywhere(Shape shape) {
    return new Layout(shape, Spread.EVERYWHERE, List.of(new Piece(ROOT, Box.whole(shape))), 1);
  }

  public static Layout atRoot(Shape shape) {
    return new Layout(shape, Spread.AT_ROOT, List.of(new Piece(ROOT, Box.whole(shape))), 1);
  }

  /** The processors stand in rows of {@code columns}. Empty pieces are dropped. */
  public static Layout of(Shape shape, List<Piece> pieces, int columns) {
    return new Layout(
        shape,
        Spread.IN_PIECES,
        pieces.stream().filter(piece -> !piece.box().isEmpty()).toList(),
        columns);
  }

  public Shape shape() {
    return shape;
  }

  public boolean isEverywhere() {
    return spread == Spread.EVERYWHERE;
  }

  public boolean isAtRoot() {
    return spread == Spread.AT_ROOT;
  }

  public boolean isInPieces() {
    return spread == Spread.IN_PIECES;
  }

  public List<Piece> pieces() {
    return pieces;
  }

  public int columns() {
    return columns;
  }

  public boolean placesAs(Layout other) {
    return spread == other.spread && pieces.equals(other.pieces);
  }

  public List<Box> boxesOf(int processor) {
    return isEverywhere()
        ? List.of(pieces.getFirst().box())
        : index().boxes().getOrDefault(processor, List.of());
  }

  /** The same owners, for an array that is one box of this one. */
  public Layout cropped(Box box) {
    return of(
        box.shape(),
        pieces.stream()
            .map(piece -> new Piece(piece.processor(), piece.box().intersection(box).within(box)))
            .toList(),
        columns);
  }

  /** For a larger array that has this one at an offset. The outer blocks reach to its edges. */
  public Layout grown(Shape larger, IntToLongFunction offset) {
    UnaryOperator<Box> grow =
        box ->
            Box.of(
                box.rank(),
                axis -> box.start(axis) == 0 ? 0 : box.start(axis) + offset.applyAsLong(axis),
                axis ->
                    box.stop(axis) == shape.extent(axis)
                        ? larger.extent(axis)
                        : box.stop(axis) + offset.applyAsLong(axis));
    return of(
        larger,
        pieces.stream()
            .map(piece -> new Piece(piece.processor(), grow.apply(piece.box())))
            .toList(),
        columns);
  }

  /** The places among {@link #pieces} of those that overlap a box. */
  public int[] overlapping(Box box) {
    Index known = index();
    Box cells =
        Box.of(
            box.rank(),
            axis -> cell(known, axis, box.start(axis)),
            axis -> cell(known, axis, box.stop(axis) - 1) + 1);
    long[] strides = known.grid().strides();
    int[] found = new int[(int) cells.size()];
    for (int i = 0; i < found.length; i++) {
      long place = 0;
      long rest = i;
      for (int axis = box.rank() - 1; axis >= 0; axis--) {
        place += (cells.start(axis) + rest % cells.extent(axis)) * strides[axis];
        rest /= cells.extent(axis);
      }
      found[i] = known.cells().get((int) place);
    }
    return known.cells().size() == pieces.size()
        ? found
        : Arrays.stream(found).distinct().toArray();
  }

  /** The place among {@link #pieces} of the one with the element at a row-major position. */
  public int pieceAt(long position) {
    Index known = index();
    long place = 0;
    long stride = 1;
    long rest = position;
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
      place += cell(known, axis, rest % shape.extent(axis)) * stride;
      stride *= known.grid().extent(axis);
      rest /= shape.extent(axis);
    }
    return known.cells().get((int) place);
  }

  private static long cell(Index index, int axis, long at) {
    int found = Arrays.binarySearch(index.cuts().get(axis), at);
    return found >= 0 ? found : -found - 2;
  }

  private Index index() {
    Index known = index;
    if (known == null) {
      List<long[]> cuts =
          IntStream.range(0, shape.rank())
              .mapToObj(axis ->
                  pieces.stream()
                      .mapToLong(piece -> piece.box().start(axis))
                      .sorted()
                      .distinct()
                      .toArray())
              .toList();
      Shape grid = Shape.of(cuts.stream().map(starts -> (long) starts.length).toList());
      known = new Index(cuts, grid, Arrays.asList(new Integer[(int) grid.size()]), new HashMap<>());
      for (int i = 0; i < pieces.size(); i++) {
        mark(known, i, 0, 0);
        known
            .boxes()
            .computeIfAbsent(pieces.get(i).processor(), _ -> new ArrayList<>(1))
            .add(pieces.get(i).box());
      }
      index = known;
    }
    return known;
  }

  private void mark(Index known, int piece, int axis, long place) {
    if (axis == shape.rank()) {
      known.cells().set((int) place, piece);
      return;
    }
    Box box = pieces.get(piece).box();
    for (long cell = cell(known, axis, box.start(axis));
        cell <= cell(known, axis, box.stop(axis) - 1);
        cell++) {
      mark(known, piece, axis + 1, place * known.grid().extent(axis) + cell);
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Layout that && shape.equals(that.shape) && placesAs(that);
  }

  @Override
  public int hashCode() {
    return 31 * shape.hashCode() + pieces.size();
  }

  @Override
  public String toString() {
    return isEverywhere()
        ? "everywhere"
        : isAtRoot()
            ? "at the root"
            : "in %d block%s of %s"
                .formatted(
                    pieces.size(), pieces.size() == 1 ? "" : "s", pieces.getFirst().box().shape());
  }
}

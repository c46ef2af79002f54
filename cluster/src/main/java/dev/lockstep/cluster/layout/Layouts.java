package dev.lockstep.cluster.layout;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout.Piece;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The ways to spread an array over some processors. All blocks but the last along an axis are
 * equally long.
 */
public record Layouts(int processors) {
  /** Blocks for each processor in a block-cyclic layout. */
  private static final int CYCLES = 8;

  /**
   * An axis is worth cutting if it has so many elements for each part, or is not much shorter than
   * others.
   */
  private static final int AMPLE = 8;

  private static final int COMPARABLE = 4;

  /** With so many parts along each axis. */
  public static Layout blocks(Shape shape, int[] parts) {
    int[] cut = IntStream.range(0, parts.length).filter(axis -> parts[axis] > 1).toArray();
    return Layout.of(
        shape, pieces(Box.whole(shape), parts), cut.length > 1 ? parts[cut[cut.length - 1]] : 1);
  }

  private static List<Piece> pieces(Box whole, int[] parts) {
    List<Piece> pieces = List.of(new Piece(0, whole));
    for (int axis = 0; axis < parts.length; axis++) {
      long length = Math.ceilDiv(whole.extent(axis), parts[axis]);
      List<Piece> finer = new ArrayList<>();
      for (Piece piece : pieces) {
        for (int part = 0; part * length < whole.extent(axis); part++) {
          long start = whole.start(axis) + part * length;
          finer.add(
              new Piece(
                  piece.processor() * parts[axis] + part,
                  piece.box().with(axis, start, Math.min(start + length, whole.stop(axis)))));
        }
      }
      pieces = finer;
    }
    return pieces;
  }

  private static int[] parts(Shape shape, Map<Integer, Integer> cuts) {
    return IntStream.range(0, shape.rank()).map(axis -> cuts.getOrDefault(axis, 1)).toArray();
  }

  public Layout along(Shape shape, int axis) {
    return blocks(shape, parts(shape, Map.of(axis, processors)));
  }

  public Layout stripes(Shape shape) {
    return along(shape, first(shape));
  }

  /** Stripes whose processors are in the row-major order of their elements. */
  public Layout inOrder(Shape shape) {
    return along(
        shape,
        IntStream.range(0, shape.rank())
            .filter(axis -> shape.extent(axis) > 1)
            .findFirst()
            .orElse(0));
  }

  /** Stripes, for an array without a second axis that is worth cutting. */
  public Layout squares(Shape shape) {
    Grid grid = Grid.squarest(processors);
    int second = second(shape, grid.columns());
    return second < 0 ? stripes(shape) : on(shape, grid, second);
  }

  /** On the grid that gives the blocks the shortest edges. */
  public Layout rectangles(Shape shape) {
    int second = second(shape, 1);
    if (second < 0) {
      return stripes(shape);
    }
    int rows =
        IntStream.rangeClosed(1, processors)
            .filter(count -> processors % count == 0)
            .boxed()
            .min(
                Comparator.comparingLong(count ->
                    Math.ceilDiv(shape.extent(first(shape)), count)
                        + Math.ceilDiv(shape.extent(second), processors / count)))
            .orElseThrow();
    return on(shape, new Grid(rows, processors / rows), second);
  }

  public Layout on(Shape shape, Grid grid) {
    int second = second(shape, 1);
    int last = shape.rank() - 1;
    return first(shape) == last ? stripes(shape) : on(shape, grid, second < 0 ? last : second);
  }

  public static Layout on(Shape shape, Grid grid, int first, int second) {
    return blocks(shape, parts(shape, Map.of(first, grid.rows(), second, grid.columns())));
  }

  private Layout on(Shape shape, Grid grid, int second) {
    return on(shape, grid, first(shape), second);
  }

  /** Thin stripes, dealt out in turn. */
  public Layout cyclic(Shape shape) {
    List<Piece> pieces =
        pieces(Box.whole(shape), parts(shape, Map.of(first(shape), CYCLES * processors)));
    return Layout.of(
        shape,
        pieces.stream()
            .map(piece -> new Piece(piece.processor() % processors, piece.box()))
            .toList(),
        1);
  }

  /** Whether its first axis is a few separate tasks. */
  private boolean hasSubtasks(Shape shape) {
    return first(shape) > 0 && shape.extent(0) > 1 && processors > 1;
  }

  /** Siegel §7.3: a part of the machine for each subtask, with squares inside it. */
  public Layout partitioned(Shape shape) {
    if (!hasSubtasks(shape)) {
      return squares(shape);
    }
    int machines =
        IntStream.rangeClosed(1, (int) Math.min(processors, shape.extent(0)))
            .filter(count -> processors % count == 0)
            .max()
            .orElseThrow();
    Grid grid = Grid.squarest(processors / machines);
    int second = second(shape, grid.columns());
    return blocks(
        shape,
        parts(
            shape,
            second < 0
                ? Map.of(0, machines, first(shape), processors / machines)
                : Map.of(0, machines, first(shape), grid.rows(), second, grid.columns())));
  }

  /** Whether stripes would leave many processors idle, which could share rows. */
  private boolean hasOddRows(Shape shape) {
    long rows = shape.extent(first(shape));
    return first(shape) < shape.rank() - 1
        && rows % processors > 0
        && 2 * (rows % processors) <= processors
        && rows < (long) AMPLE * processors;
  }

  /** Siegel §8: equally many whole rows each, and the rows that are left over cut up among all. */
  public Layout hybrid(Shape shape) {
    if (!hasOddRows(shape)) {
      return stripes(shape);
    }
    int axis = first(shape);
    int rest = (int) (shape.extent(axis) % processors);
    long whole = shape.extent(axis) - rest;
    List<Piece> pieces =
        new ArrayList<>(
            pieces(Box.whole(shape).with(axis, 0, whole), parts(shape, Map.of(axis, processors))));
    pieces.addAll(
        pieces(
            Box.whole(shape).with(axis, whole, whole + rest),
            parts(shape, Map.of(axis, rest, shape.rank() - 1, processors / rest))));
    return Layout.of(shape, pieces, 1);
  }

  private int first(Shape shape) {
    long longest = Arrays.stream(shape.toArray()).max().orElse(1);
    return IntStream.range(0, shape.rank())
        .filter(axis ->
            shape.extent(axis) >= (long) AMPLE * processors
                || shape.extent(axis) * COMPARABLE >= longest)
        .findFirst()
        .orElse(0);
  }

  /** Or -1. */
  private int second(Shape shape, int parts) {
    int first = first(shape);
    return IntStream.range(first + 1, shape.rank())
        .filter(axis ->
            shape.extent(axis) > 1
                && (shape.extent(axis) >= (long) AMPLE * parts
                    || shape.extent(axis) * COMPARABLE >= shape.extent(first)))
        .findFirst()
        .orElse(-1);
  }
}

package dev.lockstep.graph;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Maps the indices of a view to those of its source. Slices, transposes, broadcasts and sliding
 * windows are all of this form.
 *
 * @param origin the source index of the view's first element
 * @param moves for each axis of the view, where a step along it goes in the source
 */
public record Affine(List<Long> origin, List<Move> moves) implements Serializable {

  /** A step of {@code distance} along a source axis. */
  public record Move(int axis, long distance) implements Serializable {
    /** For an axis along which the view repeats. */
    public static final Move NONE = new Move(0, 0);
  }

  public Affine {
    origin = List.copyOf(origin);
    moves = List.copyOf(moves);
  }

  /** Starts at the first element of a source of the given rank. */
  public static Affine of(int rank, List<Move> moves) {
    return new Affine(Collections.nCopies(rank, 0L), moves);
  }

  /** Walks the given axes of the source, in the given order. */
  public static Affine along(int rank, List<Integer> axes) {
    List<Move> moves = new ArrayList<>();
    for (int axis : axes) {
      moves.add(new Move(axis, 1));
    }
    return of(rank, moves);
  }

  public static Affine identity(int rank) {
    List<Move> moves = new ArrayList<>();
    for (int axis = 0; axis < rank; axis++) {
      moves.add(new Move(axis, 1));
    }
    return of(rank, moves);
  }

  /** Aligns the last axes, and repeats along those that the source lacks or has only one of. */
  public static Affine broadcast(Shape source, Shape view) {
    List<Move> moves = new ArrayList<>();
    for (int axis = source.rank() - view.rank(); axis < source.rank(); axis++) {
      moves.add(axis < 0 || source.extent(axis) == 1 ? Move.NONE : new Move(axis, 1));
    }
    return of(source.rank(), moves);
  }

  /** For a map that keeps its axes in place, starts and steps differently along one. */
  public Affine with(int axis, long start, long step) {
    List<Long> newOrigin = new ArrayList<>(origin);
    List<Move> newMoves = new ArrayList<>(moves);
    newOrigin.set(axis, start);
    newMoves.set(axis, new Move(axis, step));
    return new Affine(newOrigin, newMoves);
  }
}

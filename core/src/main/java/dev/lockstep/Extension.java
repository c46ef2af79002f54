package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Any box of an array that a {@link Border} continues without end. Pads, shifts and rolls are such.
 */
final class Extension {
  /** More pieces than this are avoided by extending in several steps. */
  private static final int MAX_PIECES = 125;

  private static final int MAX_REPEATS = 4;

  /** Elements of the source along one axis, or a run of the constant. */
  private record Run(long start, long step, long count, boolean constant) {}

  private Extension() {}

  static NdArray pad(String operation, NdArray x, long[] before, long[] after, Border border) {
    return pad(
        operation, x, before, after, border, Scalars.exactly(operation, border.value, x.type()));
  }

  /** With {@code fill} for the border's constant. */
  static NdArray pad(
      String operation, NdArray x, long[] before, long[] after, Border border, NdArray fill) {
    if (before.length != x.ndim() || after.length != x.ndim()) {
      throw Errors.argument(
          operation,
          "widths %s and %s must each have one entry for every axis of shape %s"
              .formatted(Arrays.toString(before), Arrays.toString(after), x.extents()));
    }
    long[] first = new long[x.ndim()];
    long[] extents = new long[x.ndim()];
    for (int axis = 0; axis < first.length; axis++) {
      if (before[axis] < 0 || after[axis] < 0) {
        throw Errors.argument(operation, "the widths for axis " + axis + " cannot be negative");
      }
      if (before[axis] > Long.MAX_VALUE - after[axis] - x.shape(axis)) {
        throw Errors.argument(operation, "axis " + axis + " would have 2^63 elements or more");
      }
      first[axis] = -before[axis];
      extents[axis] = before[axis] + x.shape(axis) + after[axis];
      if (x.shape(axis) == 0 && extents[axis] > 0 && border.rule != Border.Rule.CONSTANT) {
        throw Errors.argument(
            operation,
            "%s cannot extend the empty axis %d of shape %s".formatted(border, axis, x.extents()));
      }
    }
    return box(operation, x, first, Shape.of(extents), border, fill);
  }

  static NdArray shift(String operation, NdArray x, long distance, int axis, Border border) {
    int own = Axes.resolve(operation, axis, x.extents());
    long extent = x.shape(own);
    long period = period(border, extent);
    long[] first = new long[x.ndim()];
    first[own] =
        period > 0 ? -Math.floorMod(distance, period) : -Math.clamp(distance, -extent, extent);
    return box(
        operation,
        x,
        first,
        x.extents(),
        border,
        Scalars.exactly(operation, border.value, x.type()));
  }

  private static NdArray box(
      String operation, NdArray x, long[] first, Shape shape, Border border, NdArray fill) {
    if (shape.size() == 0 || x.size() == 0) {
      return Views.broadcastTo(operation, fill, shape);
    }
    NdArray source = x;
    List<List<Run>> runs = new ArrayList<>();
    long pieces = 1;
    for (int axis = 0; axis < first.length; axis++) {
      source = grown(operation, source, axis, shape.extent(axis), border, fill);
      List<Run> own = runs(first[axis], shape.extent(axis), source.shape(axis), border);
      if (pieces * own.size() > MAX_PIECES) {
        source = assemble(source, runs, fill);
        runs.clear();
        pieces = 1;
        for (int done = 0; done < axis; done++) {
          runs.add(List.of(new Run(0, 1, source.shape(done), false)));
        }
      }
      runs.add(own);
      pieces *= own.size();
    }
    return assemble(source, runs, fill);
  }

  /** Three copies of a short axis continue just as one does, in a third as many runs. */
  private static NdArray grown(
      String operation, NdArray x, int axis, long wanted, Border border, NdArray fill) {
    NdArray source = x;
    while (period(border, source.shape(axis)) > 0 && wanted / source.shape(axis) > MAX_REPEATS) {
      long tripled = 3 * source.shape(axis) - (border.rule == Border.Rule.MIRROR ? 2 : 0);
      source =
          box(
              operation,
              source,
              new long[x.ndim()],
              source.extents().with(axis, tripled),
              border,
              fill);
    }
    return source;
  }

  /** After how many elements the border repeats, or 0 if it is one value on each side. */
  private static long period(Border border, long extent) {
    return extent < 2
        ? 0
        : switch (border.rule) {
          case CONSTANT, NEAREST -> 0;
          case WRAP -> extent;
          case REFLECT -> 2 * extent;
          case MIRROR -> 2 * extent - 2;
        };
  }

  private static List<Run> runs(long first, long count, long extent, Border border) {
    long period = period(border, extent);
    boolean constant = border.rule == Border.Rule.CONSTANT;
    List<Run> runs = new ArrayList<>();
    for (long done = 0; done < count; done += runs.getLast().count()) {
      long left = count - done;
      long at = period > 0 ? Math.floorMod(first + done, period) : first + done;
      if (at < 0) {
        runs.add(new Run(0, 0, Math.min(left, -at), constant));
      } else if (at < extent) {
        runs.add(new Run(at, 1, Math.min(left, extent - at), false));
      } else if (period == 0) {
        runs.add(new Run(extent - 1, 0, left, constant));
      } else {
        long start = period - at - (border.rule == Border.Rule.REFLECT ? 1 : 0);
        runs.add(new Run(start, -1, Math.min(left, period - at), false));
      }
    }
    return runs;
  }

  /**
   * Every combination of one run from each leading axis is a piece. Later axes stay as they are.
   */
  private static NdArray assemble(NdArray x, List<List<Run>> runs, NdArray fill) {
    record Piece(Affine from, Affine to, Shape shape, boolean constant) {}
    Affine identity = Affine.identity(x.ndim());
    List<Piece> pieces = List.of(new Piece(identity, identity, x.extents(), false));
    Shape whole = x.extents();
    for (int axis = 0; axis < runs.size(); axis++) {
      List<Piece> finer = new ArrayList<>();
      for (Piece piece : pieces) {
        long at = 0;
        for (Run run : runs.get(axis)) {
          finer.add(
              new Piece(
                  piece.from().with(axis, run.start(), run.step()),
                  piece.to().with(axis, at, 1),
                  piece.shape().with(axis, run.count()),
                  piece.constant() || run.constant()));
          at += run.count();
        }
        whole = whole.with(axis, at);
      }
      pieces = finer;
    }
    Assembly assembly = new Assembly(whole, x.type());
    for (Piece piece : pieces) {
      assembly.add(
          piece.constant()
              ? fill.broadcastTo(piece.shape().toArray())
              : Views.view(x, piece.from(), piece.shape()),
          piece.to());
    }
    return assembly.build();
  }
}

package dev.lockstep;

import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A square sparse matrix in the numbering that suits its products. An algorithm that takes many can
 * go {@link #inward} once, work with {@link #matrix}, and come {@link #outward} at the end.
 */
public final class Renumbering {
  private final SparseMatrix matrix;

  // Null where the caller's numbering is kept.
  private final @Nullable NdArray order;
  private final @Nullable NdArray places;

  Renumbering(SparseMatrix matrix, @Nullable NdArray order, @Nullable NdArray places) {
    this.matrix = matrix;
    this.order = order;
    this.places = places;
  }

  static Renumbering byParts(SparseMatrix matrix, NdArray parts) {
    return Settings.onCpu(() -> {
      if (parts.ndim() != 1 || parts.size() != matrix.height() || !parts.type().isInteger()) {
        throw Errors.argument(
            "renumbering",
            "%s needs an integer part for each row, not %s %s"
                .formatted(matrix, parts.dtype(), parts.extents()));
      }
      if (parts.lt(0).any().getBoolean()) {
        throw Errors.argument(
            "renumbering", "parts are numbered from 0, not " + parts.min().getLong());
      }
      NdArray counts = Lockstep.bincount(parts, 1).eval();
      long longest = counts.max().getLong();
      int size = HeapStorage.length(Shape.of(counts.size(), longest));
      NdArray ranks = parts.argsort().argsort().minus(counts.cumsum().minus(counts).take(parts));
      NdArray places = parts.astype(DType.I64).times(longest).plus(ranks).astype(DType.I32).eval();
      int[] order = new int[size];
      Arrays.fill(order, -1);
      int[] to = places.toIntArray();
      IntStream.range(0, to.length).forEach(point -> order[to[point]] = point);
      SparseMatrix moved =
          SparseMatrix.ofCoordinates(
              size,
              size,
              places.take(matrix.rows()),
              places.take(matrix.columns()),
              matrix.values());
      // This layout keeps each row with the processor that has its point.
      return new Renumbering(
          moved.prepared(SparseMatrix.Layout.REDUCTION), Lockstep.wrap(order), places);
    });
  }

  public SparseMatrix matrix() {
    return matrix;
  }

  /** Rows in the caller's numbering, in that of the matrix. */
  public NdArray inward(NdArray x) {
    if (order == null || places == null || order.size() == places.size()) {
      return moved(x, order);
    }
    if (x.ndim() == 0 || x.shape(0) != places.size()) {
      throw Errors.argument(
          "renumbering",
          "%d points need as many rows, not shape %s".formatted(places.size(), x.extents()));
    }
    return Gathering.takeValid(
        Lockstep.concatenate(
            List.of(Lockstep.zeros(x.dtype(), x.extents().with(0, 1).toArray()), x), 0),
        order.plus(1),
        0);
  }

  public NdArray outward(NdArray x) {
    return moved(x, places);
  }

  private NdArray moved(NdArray x, @Nullable NdArray sources) {
    matrix.requireRows("renumbering", x);
    return sources == null ? x : Gathering.takeValid(x, sources, 0);
  }
}

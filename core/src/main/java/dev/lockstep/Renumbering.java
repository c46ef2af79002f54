package dev.lockstep;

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

  public SparseMatrix matrix() {
    return matrix;
  }

  /** Rows in the caller's numbering, in that of the matrix. */
  public NdArray inward(NdArray x) {
    return moved(x, order);
  }

  public NdArray outward(NdArray x) {
    return moved(x, places);
  }

  private NdArray moved(NdArray x, @Nullable NdArray sources) {
    matrix.requireRows("renumbering", x);
    return sources == null ? x : Gathering.takeValid(x, sources, 0);
  }
}

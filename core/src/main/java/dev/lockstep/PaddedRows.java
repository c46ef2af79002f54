package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import java.util.Arrays;

/**
 * Saltz's reduction form: a grid with an entry in each cell, and a sum along its rows. A row that
 * is much longer than most takes several rows of the grid, so that padding stays within bounds.
 *
 * @param offsets where each row's rows of the grid start
 * @param replicated whether each column of the grid reads a copy of the vector that is its own
 */
record PaddedRows(NdArray values, NdArray columns, NdArray offsets, boolean replicated)
    implements Arrangement {
  static PaddedRows of(Entries entries, boolean replicated) {
    Sparsity sparsity = entries.sparsity();
    long lines = Math.max(sparsity.height(), replicated ? sparsity.width() : 0);
    int width = Math.clamp(2L * sparsity.entries() / lines, 1, sparsity.longest());
    int[] offsets = new int[sparsity.height() + 1];
    for (int row = 0; row < sparsity.height(); row++) {
      offsets[row + 1] = offsets[row] + Math.max(1, Math.ceilDiv(sparsity.length(row), width));
    }
    Shape grid = Shape.of(offsets[sparsity.height()], width);
    int[] cells = new int[HeapStorage.length(grid)];
    Arrays.fill(cells, -1);
    for (int row = 0; row < sparsity.height(); row++) {
      for (int i = 0; i < sparsity.length(row); i++) {
        cells[offsets[row] * width + i] = sparsity.offsets()[row] + i;
      }
    }
    return new PaddedRows(
        entries.at(cells, grid.toArray()),
        entries.columnsAt(cells, grid.toArray()),
        Lockstep.wrap(offsets),
        replicated);
  }

  @Override
  public NdArray times(NdArray x) {
    NdArray sums =
        Arrangement.sum(
            replicated ? fromCopies(x) : Arrangement.terms(values, columns, x, true), 1);
    return sums.shape(0) == offsets.size() - 1
        ? sums
        : Elementwise.cast(
            sums.reduceSegments(Combiner.SUM, Segments.ofOffsets(offsets), 0), x.type());
  }

  private NdArray fromCopies(NdArray x) {
    long width = values.shape(1);
    NdArray own = columns.times(width).plus(Lockstep.arange(width).astype(DType.I32));
    return Arrangement.terms(values, own, x.repeat(width, 0), true);
  }

  @Override
  public String describe() {
    return "a reduction of a %s grid%s"
        .formatted(values.extents(), replicated ? ", from copies of the vector" : "");
  }
}

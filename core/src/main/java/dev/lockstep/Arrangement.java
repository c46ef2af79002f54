package dev.lockstep;

import dev.lockstep.graph.Routine;
import dev.lockstep.scalar.Monoids;
import java.util.List;

/**
 * A sparse matrix's entries, laid out for one way of multiplying. What it multiplies has a row for
 * each column, any further axes, and the type of the result.
 */
sealed interface Arrangement
    permits Arrangement.CompressedRows,
        Arrangement.Scanned,
        PaddedRows,
        JaggedDiagonals,
        Slices,
        Diagonals {
  NdArray times(NdArray x);

  /** For {@code explain}. */
  String describe();

  /** A weight times a row of {@code x}, for each of some columns. */
  static NdArray terms(NdArray weights, NdArray columns, NdArray x, boolean isPadded) {
    return terms(weights, Gathering.takeValid(x, columns, 0), isPadded);
  }

  /** Padding has the weight zero, and must not turn an infinity or a NaN into a term. */
  static NdArray terms(NdArray weights, NdArray rows, boolean isPadded) {
    NdArray own = Elementwise.cast(weights, rows.type());
    while (own.ndim() < rows.ndim()) {
      own = own.expandDims(-1);
    }
    return isPadded && rows.type().isFloat()
        ? Lockstep.where(own.eq(0), own, own.times(rows))
        : own.times(rows);
  }

  static NdArray sum(NdArray terms, int axis) {
    return new Reduction("matmul", terms, Axes.of(axis)).by(Combination.of(Monoids.SUM, terms));
  }

  /** All the products, and then one segmented scan. */
  record Scanned(Entries entries) implements Arrangement {
    @Override
    public NdArray times(NdArray x) {
      Sparsity sparsity = entries.sparsity();
      return of(
          Lockstep.wrap(sparsity.offsets()),
          Lockstep.wrap(sparsity.columns()),
          entries.values(),
          x);
    }

    static NdArray of(NdArray offsets, NdArray columns, NdArray values, NdArray x) {
      return Elementwise.cast(
          terms(values, columns, x, false)
              .reduceSegments(Combiner.SUM, Segments.ofOffsets(offsets), 0),
          x.type());
    }

    @Override
    public String describe() {
      return "one segmented scan";
    }
  }

  /** The same as a routine, for which an engine may have a loop over the rows. */
  record CompressedRows(Entries entries) implements Arrangement {
    @Override
    public NdArray times(NdArray x) {
      if (!x.type().isFloat()) {
        return new Scanned(entries).times(x);
      }
      Sparsity sparsity = entries.sparsity();
      return Routines.call(
          Routine.Name.SPARSE_ROWS,
          List.of(
              Lockstep.wrap(sparsity.offsets()),
              Lockstep.wrap(sparsity.columns()),
              Elementwise.cast(entries.values(), x.type()),
              x),
          x.extents().with(0, sparsity.height()),
          x.type(),
          all -> Scanned.of(all.get(0), all.get(1), all.get(2), all.get(3)));
    }

    @Override
    public String describe() {
      return "compressed rows";
    }
  }
}

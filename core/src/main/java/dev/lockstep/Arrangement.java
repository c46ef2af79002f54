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
  record Scanned(NdArray offsets, NdArray columns, NdArray values) implements Arrangement {
    /** The arrays are made once, so that an engine can keep its copies of them. */
    Scanned(Entries entries) {
      this(
          Lockstep.wrap(entries.sparsity().offsets()),
          Lockstep.wrap(entries.sparsity().columns()),
          entries.values());
    }

    @Override
    public NdArray times(NdArray x) {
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
  record CompressedRows(Scanned rows) implements Arrangement {
    CompressedRows(Entries entries) {
      this(new Scanned(entries));
    }

    @Override
    public NdArray times(NdArray x) {
      if (!x.type().isFloat()) {
        return rows.times(x);
      }
      return Routines.call(
          Routine.Name.SPARSE_ROWS,
          List.of(rows.offsets(), rows.columns(), Elementwise.cast(rows.values(), x.type()), x),
          x.extents().with(0, rows.offsets().size() - 1),
          x.type(),
          all -> new Scanned(all.get(0), all.get(1), all.get(2)).times(all.get(3)));
    }

    @Override
    public String describe() {
      return "compressed rows";
    }
  }
}

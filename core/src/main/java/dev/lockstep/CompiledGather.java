package dev.lockstep;

import org.jspecify.annotations.Nullable;

/**
 * Entries that read their vector all over. As in Saltz's compiled gather, the order of the reads is
 * worked out once: they go block by block, each in cache, and their products are then dealt to the
 * rows.
 *
 * @param places for each entry, where in that order it is; null if one block holds the vector
 */
record CompiledGather(NdArray rows, NdArray columns, NdArray weights, @Nullable NdArray places) {
  private static final int BLOCK_BITS = 17;

  static CompiledGather of(Entries entries) {
    Sparsity sparsity = entries.sparsity();
    int[] columns = sparsity.columns();
    NdArray rows = Lockstep.wrap(sparsity.rows());
    if (sparsity.width() <= 2 << BLOCK_BITS) {
      return new CompiledGather(rows, Lockstep.wrap(columns), entries.values(), null);
    }
    int[] starts = new int[(sparsity.width() >> BLOCK_BITS) + 2];
    for (int column : columns) {
      starts[(column >> BLOCK_BITS) + 1]++;
    }
    for (int block = 1; block < starts.length; block++) {
      starts[block] += starts[block - 1];
    }
    int[] places = new int[columns.length];
    int[] order = new int[columns.length];
    for (int entry = 0; entry < columns.length; entry++) {
      places[entry] = starts[columns[entry] >> BLOCK_BITS]++;
      order[places[entry]] = entry;
    }
    NdArray sorted = Gathering.lookup(Lockstep.wrap(columns), Lockstep.wrap(order));
    NdArray weights = Gathering.lookup(entries.values(), Lockstep.wrap(order));
    Lockstep.eval(sorted, weights);
    return new CompiledGather(rows, sorted, weights, Lockstep.wrap(places));
  }

  /** Adds their product with {@code x} to {@code sums}. */
  NdArray addTo(NdArray sums, NdArray x) {
    NdArray terms = Arrangement.terms(weights, columns, x, false);
    return Scattering.at(
        sums,
        Gathering.positions(sums.extents(), rows, 0),
        places == null ? terms : Gathering.takeValid(terms, places, 0),
        Combiner.SUM,
        "matmul",
        x.ndim() == 1);
  }
}

package dev.lockstep;

import dev.lockstep.scalar.ScalarType;
import java.util.stream.IntStream;

/** A sparse matrix's entries: each place at most once, in order, and none of them zero. */
record Entries(Sparsity sparsity, NdArray values) {
  /** Adds up those in one place, and then drops the zeros. */
  static Entries of(Sparsity.Sorted sorted, NdArray given) {
    Sparsity sparsity = sorted.sparsity();
    NdArray values = Gathering.lookup(given, Lockstep.wrap(sorted.sources()));
    if (sparsity.repeatsAPlace()) {
      int[] places = sparsity.places();
      int count = places[places.length - 1] + 1;
      Combiner sum = given.type() == ScalarType.BOOL ? Combiner.MAX : Combiner.SUM;
      values = Lockstep.zeros(given.dtype(), count).scatter(Lockstep.wrap(places), values, sum);
      sparsity =
          sparsity.only(
              IntStream.range(0, places.length)
                  .filter(i -> i == 0 || places[i] != places[i - 1])
                  .toArray());
    }
    return nonzero(sparsity, values);
  }

  static Entries nonzero(Sparsity sparsity, NdArray values) {
    if (values.eval().all().getBoolean()) {
      return new Entries(sparsity, values);
    }
    return new Entries(sparsity, values).only(values.flatnonzero().astype(DType.I32).toIntArray());
  }

  Entries only(int[] kept) {
    return new Entries(sparsity.only(kept), Gathering.lookup(values, Lockstep.wrap(kept)).eval());
  }

  /** The values of these entries, with a zero for each negative one. */
  NdArray at(int[] entries, long... shape) {
    NdArray chosen = Lockstep.wrap(entries);
    NdArray found =
        values.size() == 0 ? chosen.astype(values.dtype()) : Gathering.lookup(values, chosen);
    return Lockstep.where(chosen.lt(0), Lockstep.zeros(values.dtype()), found)
        .eval()
        .reshape(shape);
  }

  /** Their columns. A -1 repeats the column before it, which is in cache already. */
  NdArray columnsAt(int[] entries, long... shape) {
    int[] columns = new int[entries.length];
    for (int i = 0, column = 0; i < entries.length; i++) {
      column = entries[i] < 0 ? column : sparsity.columns()[entries[i]];
      columns[i] = column;
    }
    return Lockstep.wrap(columns).reshape(shape);
  }
}

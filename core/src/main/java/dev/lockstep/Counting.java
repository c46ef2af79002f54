package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import org.jspecify.annotations.Nullable;

/** Counts and weighted counts of small integers, which are scatters of sums. */
final class Counting {
  private static final int BYTES = 256;

  private Counting() {}

  static NdArray bincount(NdArray x, @Nullable NdArray weights, long minlength) {
    String name = "bincount";
    NdArray values = x.type() == ScalarType.BOOL ? x.astype(DType.U8) : x;
    Gathering.requireIntegers(name, values);
    if (minlength < 0) {
      throw Errors.argument(name, "the minlength " + minlength + " is negative");
    }
    boolean traced = x.value().isTraced();
    if (values.type() == ScalarType.U8
        && weights == null
        && x.size() > 0
        && (!traced || minlength >= BYTES)) {
      NdArray counts =
          Routines.call(
              Routine.Name.COUNT_BYTES,
              values,
              Shape.of(BYTES),
              ScalarType.I64,
              bytes -> totals(name, bytes.astype(DType.I32), null, BYTES));
      return minlength >= BYTES
          ? counts.pad(new long[] {0}, new long[] {minlength - BYTES}, Border.ZERO)
          : withoutTrailingZeros(counts, minlength);
    }
    boolean fits =
        x.size() == 0 || values.type().range().max() < minlength || (traced && minlength > 0);
    long length =
        fits
            ? minlength
            : Math.max(
                minlength,
                Math.min(Capacity.EXACT.length(name, values.max()), Long.MAX_VALUE - 1) + 1);
    NdArray limit = Lockstep.scalar(HeapStorage.length(Shape.of(length)));
    NdArray bad = values.lt(0).or(values.ge(limit));
    NdArray checked =
        Checks.failing(
            Lockstep.where(bad, 0, values.astype(DType.I32)),
            bad,
            Problem.INDEX,
            name + ": %d is negative, or not below the length %d,",
            values,
            limit);
    return totals(name, length == 0 ? checked.eval() : checked, weights, length);
  }

  private static NdArray withoutTrailingZeros(NdArray counts, long minlength) {
    long[] all = counts.toLongArray();
    int length = all.length;
    while (length > minlength && all[length - 1] == 0) {
      length--;
    }
    return Views.along(counts, 0, 0, 1, length);
  }

  /** For valid I32 bins: counts as I64, or sums of weights as F64. */
  static NdArray totals(String name, NdArray bins, @Nullable NdArray weights, long length) {
    NdArray terms = weights == null ? Lockstep.scalar(1) : weights;
    return Scattering.at(
        Lockstep.zeros(weights == null ? DType.I64 : DType.F64, length),
        bins,
        terms,
        Combiner.SUM,
        name);
  }
}

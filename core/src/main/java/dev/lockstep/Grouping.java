package dev.lockstep;

import java.util.List;

/**
 * Equal values, found as runs in sorted order. All NaNs count as one value, and so do both zeros.
 */
final class Grouping {
  private final String name;
  private final Capacity capacity;
  private final NdArray sorted;
  private final NdArray starts;
  private final NdArray count;
  private final long length;

  private Grouping(String name, NdArray sorted, Capacity capacity) {
    this.name = name;
    this.capacity = capacity;
    this.sorted = keptIfCounted(sorted, capacity);
    NdArray keys = Keys.forEquality(sorted);
    this.starts =
        sorted.size() == 0
            ? sorted.astype(DType.BOOL)
            : Lockstep.concatenate(
                Lockstep.ones(DType.BOOL, 1),
                Views.along(keys, 0, 1, 1, keys.size() - 1)
                    .ne(Views.along(keys, 0, 0, 1, keys.size() - 1)));
    this.count = Packing.count(starts);
    this.length = capacity.length(name, count);
  }

  /** Counting needs the sort, which should not have to run again for the values. */
  private static NdArray keptIfCounted(NdArray array, Capacity capacity) {
    return capacity.isExact() && !array.value().isTraced() ? array.eval() : array;
  }

  private Counted packed(NdArray values, NdArray where) {
    return capacity.counted(name, Packing.pack(values, where, length), count, sorted.size());
  }

  private Groups with(NdArray values, Combiner combiner) {
    Segments runs = Segments.ofFlags(starts);
    NdArray running = Scan.along(0).within(runs).of(name, combiner, List.of(values)).getFirst();
    Counted keys = packed(sorted, starts);
    return new Groups(
        keys.values(),
        packed(running, runs.ends(name, starts.extents(), 0)).values(),
        keys.count());
  }

  static Counted unique(NdArray x, Capacity capacity) {
    Grouping runs = new Grouping("unique", x.flatten().sort(), capacity);
    return runs.packed(runs.sorted, runs.starts);
  }

  static Groups uniqueCounts(NdArray x) {
    return new Grouping("uniqueCounts", x.flatten().sort(), Capacity.EXACT)
        .with(Lockstep.ones(DType.I64, x.size()), Combiner.SUM);
  }

  static Groups reduceByKey(NdArray keys, NdArray values, Combiner combiner, Capacity capacity) {
    String name = "reduceByKey";
    NdArray all = Views.broadcastTo(name, values, keys.extents());
    NdArray order = keptIfCounted(keys.flatten().argsort(), capacity).astype(DType.I32);
    return new Grouping(name, Gathering.lookup(keys, order), capacity)
        .with(Gathering.lookup(all, order), combiner);
  }
}

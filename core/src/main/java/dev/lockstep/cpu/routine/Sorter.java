package dev.lockstep.cpu.routine;

import java.util.List;

/** Sorts rows: short ones each on one thread and in its cache, and long ones by {@link LongRow}. */
record Sorter(SortJob job) implements TunedRoutine {
  private static final int MAX_SHORT = 1 << 15;

  /** Among enough rows to keep all threads busy, longer ones are still best left whole. */
  private static final int MAX_AMONG_MANY = 1 << 16;

  /** Elements in a task of short rows. */
  private static final int BATCH = 1 << 13;

  private boolean hasShortRows() {
    return job.length <= (job.rows >= 16 ? MAX_AMONG_MANY : MAX_SHORT);
  }

  @Override
  public void run(List<Object> operands, Object result, Team team) {
    Object operand = operands.getFirst();
    PerMember<RadixSort> sorts =
        new PerMember<>(_ -> new RadixSort(new SortTools(job, operand, result)));
    if (!hasShortRows()) {
      for (int row = 0; row < job.rows; row++) {
        new LongRow(job, row, team, sorts).sort(result);
      }
      return;
    }
    int batch = job.byNetwork ? NetworkSort.ROWS : Math.clamp(BATCH / job.length, 1, job.rows);
    PerMember<Object> items = new PerMember<>(_ -> job.itemType.newArray(batch * job.length));
    PerMember<NetworkSort> networks = new PerMember<>(_ -> new NetworkSort(job));
    team.share(
        Math.ceilDiv(job.rows, batch),
        (member, task) -> {
          RadixSort radix = sorts.get(member);
          Object own = items.get(member);
          int first = task * batch;
          int rows = Math.min(batch, job.rows - first);
          radix.tools.encode(first * job.length, rows * job.length, own, 0);
          if (job.byNetwork) {
            for (int row = 0; row < rows; row++) {
              addIndices(own, row * job.length, 0, 0);
            }
            networks.get(member).sort(own, rows);
          } else {
            for (int row = 0; row < rows; row++) {
              sortRow(radix, own, row * job.length, first + row);
            }
          }
          deliver(radix.tools, own, first, rows);
        });
  }

  private void sortRow(RadixSort radix, Object items, int from, int row) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = from; i < from + job.length; i++) {
      low = Math.min(low, SortJob.itemAt(items, i));
      high = Math.max(high, SortJob.itemAt(items, i));
    }
    addIndices(items, from, low, job.dropped(low, high));
    radix.sort(items, from, job.length, row, low, high);
  }

  private void addIndices(Object items, int from, long low, int dropped) {
    for (int i = 0; job.wantsIndices && i < job.length; i++) {
      ((long[]) items)[from + i] = job.item(((long[]) items)[from + i] - low, dropped, i);
    }
  }

  private void deliver(SortTools tools, Object items, int first, int rows) {
    if (job.wanted == job.length) {
      tools.decode(items, 0, rows * job.length, first * job.length);
      return;
    }
    for (int row = 0; row < rows; row++) {
      tools.deliver(items, row * job.length, job.length, first + row, 0);
    }
  }

  @Override
  public String algorithm() {
    if (hasShortRows()) {
      return job.byNetwork ? "a sorting network across rows" : "a radix sort of each row, in cache";
    }
    return LongRow.counts(job)
        ? "a counting sort"
        : "one pass into sampled buckets, and a radix sort of each in cache";
  }
}

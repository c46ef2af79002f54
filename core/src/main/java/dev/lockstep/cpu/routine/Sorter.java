package dev.lockstep.cpu.routine;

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
  public void run(Object operand, Object result, Team team) {
    PerMember<RadixSort> sorts =
        new PerMember<>(_ -> new RadixSort(new SortTools(job, operand, result)));
    if (!hasShortRows()) {
      for (int row = 0; row < job.rows; row++) {
        new LongRow(job, row, team, sorts).sort(result);
      }
      return;
    }
    int batch = Math.clamp(BATCH / job.length, 1, job.rows);
    PerMember<Object> items = new PerMember<>(_ -> job.itemType.newArray(batch * job.length));
    team.share(
        Math.ceilDiv(job.rows, batch),
        (member, task) ->
            sortRows(
                sorts.get(member),
                items.get(member),
                task * batch,
                Math.min(batch, job.rows - task * batch)));
  }

  private void sortRows(RadixSort radix, Object items, int firstRow, int rows) {
    radix.tools.encode(firstRow * job.length, rows * job.length, items, 0);
    boolean whole = job.wanted == job.length;
    for (int row = 0; row < rows; row++) {
      sortRow(radix, items, row * job.length, firstRow + row);
      if (!whole) {
        radix.tools.deliver(items, row * job.length, job.length, firstRow + row, 0);
      }
    }
    if (whole) {
      radix.tools.decode(items, 0, rows * job.length, firstRow * job.length);
    }
  }

  private void sortRow(RadixSort radix, Object items, int from, int row) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = from; i < from + job.length; i++) {
      low = Math.min(low, SortJob.itemAt(items, i));
      high = Math.max(high, SortJob.itemAt(items, i));
    }
    int dropped = job.dropped(low, high);
    for (int i = 0; job.wantsIndices && i < job.length; i++) {
      ((long[]) items)[from + i] = job.item(((long[]) items)[from + i] - low, dropped, i);
    }
    radix.sort(items, from, job.length, row, low, high);
  }

  @Override
  public String algorithm() {
    if (hasShortRows()) {
      return "a radix sort of each row, in cache";
    }
    return LongRow.counts(job)
        ? "a counting sort"
        : "one pass into sampled buckets, and a radix sort of each in cache";
  }
}

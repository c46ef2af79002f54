package dev.lockstep.cpu.routine;

import java.util.function.IntFunction;

/** Sorts rows: short ones each on one thread and in its cache, and long ones by {@link LongRow}. */
record Sorter(SortJob job) implements TunedRoutine {
  static final int MAX_SHORT = 1 << 15;

  /** Elements in a task of short rows. */
  private static final int BATCH = 1 << 13;

  @Override
  public void run(Object operand, Object result, Team team) {
    SortJob.Tools[] made = new SortJob.Tools[team.size()];
    IntFunction<SortJob.Tools> tools =
        member ->
            made[member] != null ? made[member] : (made[member] = job.new Tools(operand, result));
    if (job.length > MAX_SHORT) {
      for (int row = 0; row < job.rows; row++) {
        new LongRow(job, row, team, tools).sort(result);
      }
      return;
    }
    int batch = Math.clamp(BATCH / job.length, 1, job.rows);
    long[][] items = new long[team.size()][];
    team.share(
        Math.ceilDiv(job.rows, batch),
        (member, task) -> {
          items[member] = items[member] != null ? items[member] : new long[batch * job.length];
          sortRows(
              tools.apply(member),
              items[member],
              task * batch,
              Math.min(batch, job.rows - task * batch));
        });
  }

  private void sortRows(SortJob.Tools tools, long[] items, int firstRow, int rows) {
    tools.keys(firstRow * job.length, rows * job.length, items, 0);
    boolean whole = job.wanted == job.length;
    for (int row = 0; row < rows; row++) {
      sortRow(tools, items, row * job.length, firstRow + row);
      if (!whole) {
        tools.deliver(items, row * job.length, job.length, firstRow + row, 0);
      }
    }
    if (whole) {
      tools.store(items, 0, rows * job.length, firstRow * job.length);
    }
  }

  private void sortRow(SortJob.Tools tools, long[] items, int from, int row) {
    int to = from + job.length;
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (int i = from; job.wantsIndices && i < to; i++) {
      low = Math.min(low, items[i]);
      high = Math.max(high, items[i]);
    }
    int dropped = job.dropped(low, high);
    for (int i = from; job.wantsIndices && i < to; i++) {
      items[i] = job.item(items[i] - low, dropped, i - from);
    }
    tools.sort(items, from, to, row, low, dropped);
  }

  @Override
  public String algorithm() {
    if (job.length <= MAX_SHORT) {
      return "a radix sort of each row, in cache";
    }
    return LongRow.counts(job)
        ? "a counting sort"
        : "one pass into sampled buckets, and a radix sort of each in cache";
  }
}

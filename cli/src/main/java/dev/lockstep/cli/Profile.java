package dev.lockstep.cli;

import dev.lockstep.engine.Monitors;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Adds up the time of each piece of work. Pieces that read alike share a row. */
final class Profile implements Monitors.Profiler {
  private static final int MOST_ROWS = 25;
  private static final int NAME_WIDTH = 100;
  private static final int MOST_KNOWN = 10_000;

  private static final class Row {
    long calls;
    long nanos;
    double bytes;
    double bestRate;
  }

  private final Map<String, Row> rows = new HashMap<>();
  private final IdentityHashMap<Object, Row> known = new IdentityHashMap<>();

  @Override
  public synchronized void timed(Object work, Supplier<String> name, double bytes, long nanos) {
    if (known.size() == MOST_KNOWN) {
      known.clear();
    }
    Row row =
        known.computeIfAbsent(
            work, _ -> rows.computeIfAbsent(shortened(name.get()), _ -> new Row()));
    row.calls++;
    row.nanos += nanos;
    row.bytes += bytes;
    row.bestRate = Math.max(row.bestRate, bytes / Math.max(1, nanos));
  }

  private static String shortened(String name) {
    return name.length() > NAME_WIDTH ? name.substring(0, NAME_WIDTH) + "..." : name;
  }

  synchronized void print(PrintWriter out) {
    double total = rows.values().stream().mapToDouble(row -> row.nanos).sum();
    out.println("       ms  share    calls    GB/s    best  kernel");
    rows.entrySet().stream()
        .sorted(Comparator.comparingLong(each -> -each.getValue().nanos))
        .limit(MOST_ROWS)
        .forEach(each -> {
          Row row = each.getValue();
          out.println(
              Terminal.format(
                  "%9.2f %5.0f%% %8d %7.2f %7.2f  %s",
                  row.nanos / 1e6,
                  100 * row.nanos / total,
                  row.calls,
                  row.bytes / Math.max(1, row.nanos),
                  row.bestRate,
                  each.getKey()));
        });
    out.println(Terminal.format("%9.2f in all; kernels: %d", total / 1e6, rows.size()));
    out.flush();
  }
}

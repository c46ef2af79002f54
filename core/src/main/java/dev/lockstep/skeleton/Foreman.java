package dev.lockstep.skeleton;

import dev.lockstep.plan.Chooser.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Chooses the {@link Division} again as times come in, and keeps its predictions for the report.
 */
final class Foreman {
  private static final int MOST_BETWEEN_CHOICES = 64;

  /** Stands for a stream of unknown length. */
  private static final long MANY = 1 << 20;

  private final List<Station> stations;
  private final int cores;
  private final int least;
  private final long start = System.nanoTime();
  private Division division;
  private String choice = "";
  private long nextChoice = 1;

  /** The time predicted for so many inputs, and the time at which they were finished. */
  private record Mark(long finished, double predicted, long nanos) {}

  private double rate;
  private double predicted;
  private long finished;

  // At the last two powers of two, so that the report leaves out the JIT's first efforts.
  private Mark older = new Mark(0, 0, start);
  private Mark newer = older;

  Foreman(List<Station> stations, int cores) {
    this.stations = stations;
    this.cores = cores;
    this.least =
        Math.max(1, stations.stream().mapToInt(station -> station.construct.workers()).sum());
    boolean overlaps = stations.size() > 1 || !stations.getFirst().isOrdered;
    this.division = overlaps ? new Division(mostWorkers(), 1) : new Division(1, cores);
  }

  int mostWorkers() {
    return Math.max(least, cores);
  }

  int workers() {
    return division.workers();
  }

  /** The last few inputs take over the idle workers' cores. */
  int threads(long unfinished) {
    return (int) Math.max(division.threads(), cores / Math.max(1, unfinished));
  }

  /** Follows each input, with how many are left or {@code Long.MAX_VALUE}. */
  void finished(long unfinished) {
    predicted += rate;
    if (Long.bitCount(++finished) == 1) {
      Mark mark = new Mark(finished, predicted, System.nanoTime());
      older = finished == 1 ? mark : newer;
      newer = mark;
    }
    if (finished < nextChoice || unfinished < mostWorkers()) {
      return;
    }
    nextChoice = finished + Math.min(finished, MOST_BETWEEN_CHOICES);
    long inputs = Math.min(unfinished, MANY);
    List<Option<Division>> options = Division.ranked(stations, cores, least, inputs);
    division = options.getFirst().value();
    rate = division.nanos(stations, inputs);
    choice =
        options.stream()
            .map(option ->
                String.format(
                    Locale.ROOT,
                    "%s (%.3g ms an input)",
                    option.name(),
                    option.value().nanos(stations, inputs) / 1e6))
            .collect(Collectors.joining(" over ", "chose ", ""));
  }

  Report report() {
    long end = System.nanoTime();
    long late = finished - older.finished;
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%d input%s in %.3g s, on %d threads",
            finished,
            finished == 1 ? "" : "s",
            (end - start) / 1e9,
            cores));
    stations.forEach(station -> lines.add("  " + station.describe()));
    lines.add(
        choice.isEmpty() || late == 0
            ? "too few inputs to choose, so they shared the threads evenly"
            : String.format(
                Locale.ROOT,
                "%s\nfor the last %d, predicted %.3g ms an input, and measured %.3g ms",
                choice,
                late,
                (predicted - older.predicted) / late / 1e6,
                (end - older.nanos) / 1e6 / late));
    return new Report(finished, division.workers(), division.threads(), String.join("\n", lines));
  }
}

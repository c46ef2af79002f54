package dev.lockstep.skeleton;

import dev.lockstep.plan.Chooser;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.plan.Cost;
import java.util.ArrayList;
import java.util.List;

/**
 * How the cores are divided between inputs and the data of each, as in Siegel §7.3.
 *
 * @param workers how many stages run at once
 * @param threads for each of them
 */
record Division(int workers, int threads) {
  /** More inputs at once take more memory, so they must gain this much each. */
  private static final double WORTH_A_WORKER = 0.02;

  /**
   * The ways to finish so many inputs, cheapest first.
   *
   * @param least workers, where a farm names its own
   */
  static List<Option<Division>> ranked(List<Station> stations, int cores, int least, long inputs) {
    List<Option<Division>> options = new ArrayList<>();
    for (int threads = cores; threads >= 1; threads--) {
      Division division = new Division(Math.max(least, cores / threads), threads);
      if (threads == Math.max(1, cores / division.workers)) {
        double penalty = 1 + WORTH_A_WORKER * Math.log(division.workers) / Math.log(2);
        options.add(
            new Option<>(
                division.describe(),
                Cost.ofNanos(division.nanos(stations, inputs) * penalty),
                division));
      }
    }
    return Chooser.ranked(options);
  }

  /** For each input: the workers take them in rounds, unless one stage holds them all up. */
  double nanos(List<Station> stations, long inputs) {
    double through = stations.stream().mapToDouble(station -> station.nanos(threads)).sum();
    double slowest =
        stations.stream()
            .mapToDouble(station -> station.nanos(threads) / station.capacity)
            .max()
            .orElse(0);
    return Math.max(Math.ceilDiv(inputs, workers) * through, through + (inputs - 1) * slowest)
        / inputs;
  }

  private String describe() {
    return "%d worker%s of %d thread%s"
        .formatted(workers, workers == 1 ? "" : "s", threads, threads == 1 ? "" : "s");
  }
}

package dev.lockstep.cluster;

import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.count.Event;
import dev.lockstep.cluster.lower.Options;
import dev.lockstep.cluster.sim.Ledger;
import dev.lockstep.cluster.sim.Simulator;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A simulated machine, with the counts of all that has been evaluated on it: {@code
 * Simulation.of("mesh:256,layout=stripes").run(() -> smooth(image).eval())}.
 */
public final class Simulation {
  private final Ledger ledger = new Ledger();
  private final Simulator engine;

  private Simulation(Options options) {
    this.engine = new Simulator(options, ledger);
  }

  /** From {@code NETWORK:PROCESSORS}, and any settings after commas. */
  public static Simulation of(String machine) {
    return new Simulation(Options.parse(machine));
  }

  /** Whatever {@code work} evaluates runs on this machine. */
  public <T> T run(Supplier<T> work) {
    return Settings.withEngine(engine, work);
  }

  /** The collectives and the calls so far, in the order that they ran. */
  public List<Event> counted() {
    return ledger.counted();
  }

  /**
   * What the cost model expected of each. Where messages follow from the data, that is an estimate.
   */
  public List<Event> predicted() {
    return ledger.predicted();
  }

  /** The counts as JSON. No text in it comes from a user. */
  public String report() {
    List<Event> events = counted();
    Counts total = events.stream().map(Event::counts).reduce(Counts.NONE, Counts::plus);
    return events.stream()
        .filter(Event::isCollective)
        .map(event ->
            "    {\"kind\": \"%s\", \"algorithm\": \"%s\", %s}"
                .formatted(event.kind(), event.algorithm(), fields(event.counts())))
        .collect(
            Collectors.joining(
                ",\n",
                "{\n  \"collectives\": [\n",
                "\n  ],\n  \"total\": {" + fields(total) + "}\n}\n"));
  }

  private static String fields(Counts counts) {
    return String.format(
        Locale.ROOT,
        "\"transfers\": %d, \"messages\": %d, \"hops\": %d, \"words\": %d, \"cycles\": %d, \"operations\": %.0f, \"seconds\": %.5e",
        counts.transfers(),
        counts.messages(),
        counts.hops(),
        counts.words(),
        counts.cycles(),
        counts.operations(),
        counts.nanos() / 1e9);
  }
}

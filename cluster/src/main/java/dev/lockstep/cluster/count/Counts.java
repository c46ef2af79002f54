package dev.lockstep.cluster.count;

import java.util.List;
import java.util.Locale;

/**
 * What some communication and work come to, for the busiest processor, by the papers' conventions.
 *
 * @param transfers steps in which each processor may pass one element over one link
 * @param messages shifts of the whole machine, each in one direction
 * @param hops the links that those cross
 * @param words elements sent, by all the processors together
 * @param cycles of Saltz's router, which takes each word on its own; 0 for loading and for large
 *     rounds
 * @param elements that calls give as results
 * @param nanos by the cost model
 */
public record Counts(
    long transfers,
    long messages,
    long hops,
    long words,
    long cycles,
    double operations,
    long elements,
    double nanos) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, 0);

  public Counts plus(Counts other) {
    return new Counts(
        transfers + other.transfers,
        messages + other.messages,
        hops + other.hops,
        words + other.words,
        cycles + other.cycles,
        operations + other.operations,
        elements + other.elements,
        nanos + other.nanos);
  }

  /** Nanoseconds in a fitting unit. */
  public static String time(double nanos) {
    int unit = Math.clamp((long) (Math.log10(Math.max(1, nanos) * 1.0005) / 3), 0, 3);
    return String.format(
        Locale.ROOT,
        unit == 3 && nanos >= 1e12 ? "%.0f %s" : "%.3g %s",
        nanos / Math.pow(1000, unit),
        List.of("ns", "µs", "ms", "s").get(unit));
  }
}

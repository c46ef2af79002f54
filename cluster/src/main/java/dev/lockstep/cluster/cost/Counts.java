package dev.lockstep.cluster.cost;

/**
 * What some communication and work come to, for the busiest processor, by the papers' conventions.
 *
 * @param transfers steps in which each processor may pass one element over one link
 * @param messages shifts of the whole machine, each in one direction
 * @param hops the links that those cross
 * @param words elements sent, by all the processors together
 * @param cycles of Saltz's router, for messages that follow from the data
 * @param elements that calls give as results
 * @param nanos by the cost model
 */
public record Counts(long transfers, long messages, long hops, long words, long cycles, double operations, long elements, double nanos) {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0, 0);

  public Counts plus(Counts other) {
    return new Counts(
        transfers + other.transfers, messages + other.messages, hops + other.hops, words + other.words, cycles + other.cycles,
        operations + other.operations, elements + other.elements, nanos + other.nanos);
  }

  public Counts times(long count) {
    return new Counts(transfers * count, messages * count, hops * count, words * count, cycles * count, operations * count, elements * count, nanos * count);
  }
}

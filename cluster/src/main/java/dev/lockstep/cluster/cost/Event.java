package dev.lockstep.cluster.cost;

import dev.lockstep.cluster.spmd.Instruction;
/**
 * A collective, or a call of a local plan, with its counts.
 *
 * @param kind such as {@code stencil-gather}, or {@code call}
 * @param isLoading whether it only brings an input from the root, or an output back
 */
public record Event(String kind, String algorithm, boolean isLoading, Counts counts) {
  public static final String CALL = "call";

  public static Event of(Instruction instruction, Counts counts) {
    return instruction instanceof Instruction.Collective collective
        ? new Event(collective.kind().toString(), collective.algorithm(), collective.isLoading(), counts)
        : new Event(CALL, ((Instruction.Call) instruction).name(), false, counts);
  }

  public boolean isCollective() {
    return !kind.equals(CALL);
  }
}

package dev.lockstep.cluster.count;

import java.util.List;

/**
 * A collective, or a call of a local plan, with its counts.
 *
 * @param kind such as {@code stencil-gather}, or {@code call}
 * @param isLoading whether it only brings an input from the root, or an output back
 * @param arrivals the first few boxes that processor 0 receives, such as {@code [0:1, 4:8]}
 */
public record Event(
    String kind, String algorithm, boolean isLoading, Counts counts, List<String> arrivals) {
  public static final String CALL = "call";

  public boolean isCollective() {
    return !kind.equals(CALL);
  }
}

package dev.lockstep.cluster.spmd;

/** What all processors do between two barriers. */
public sealed interface Phase permits Work, Round {
  /** That of the busiest processor. */
  Load expectedLoad();
}

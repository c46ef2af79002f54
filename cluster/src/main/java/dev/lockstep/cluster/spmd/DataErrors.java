package dev.lockstep.cluster.spmd;

import dev.lockstep.scalar.Problem;
import org.jspecify.annotations.Nullable;

/** Several processors may meet errors in the data, and the one for the first element is thrown. */
public final class DataErrors {
  private DataErrors() {}

  /** Of two that lie nowhere in particular, the one that was met first. */
  public static RuntimeException earlier(@Nullable RuntimeException known, RuntimeException next) {
    return known == null || Problem.positionOf(next) < Problem.positionOf(known) ? next : known;
  }
}

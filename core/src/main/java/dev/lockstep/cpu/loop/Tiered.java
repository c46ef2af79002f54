package dev.lockstep.cpu.loop;

import org.jspecify.annotations.Nullable;

/**
 * Code with a scalar and a vector form, which give the same bits. Vector code is hundreds of times
 * slower than scalar code until the JIT's top tier has compiled it, so callers are not given that
 * form before {@link Warmup} has seen it run fast.
 */
abstract sealed class Tiered<F> permits TieredSegment, Blocks, Interleaving, Multiplication {
  /** Elements that the scalar form handles before warming up is worth its cost. */
  private static final int BUSY = 200_000;

  /** Code that the JIT has discarded takes longer than this for an instruction. */
  private static final long UNCOMPILED_NANOS = 10;

  /** Slow calls in a row that mean that, since a single one may have met a pause. */
  private static final int STRIKES = 3;

  private static final int MAX_RELAPSES = 8;

  private final Vectorising vectorising;
  private volatile @Nullable F vector;
  private volatile boolean rejected;
  private volatile boolean awaitsWork;

  /** Racy, which only makes the count low. */
  private int handled;

  private int strikes;
  private int relapses;
  private @Nullable F emitted;

  /** Runs a form on made-up data. */
  interface Trial<F> {
    /** A call with nothing to do. */
    void idle(F form);

    /** Short calls that take every path that real ones will, so that none is left uncompiled. */
    void rehearse(F form);

    /** Enough work to time. */
    void probe(F form);

    /** About how many instructions the vector form needs for the probe. */
    long instructions();
  }

  Tiered(Vectorising vectorising) {
    this.vectorising = vectorising;
    this.awaitsWork = vectorising != Vectorising.NEVER;
  }

  abstract F scalar();

  abstract F emitVector();

  abstract Trial<F> newTrial();

  /** How the vector form divides its work, for {@code explain}. */
  abstract String lanes();

  /** The vector form if it is ready, for work on {@code elements} elements. */
  final @Nullable F vector(int elements) {
    F ready = vector;
    if (ready != null || !awaitsWork) {
      return ready;
    }
    handled += Math.min(elements, BUSY);
    return handled >= BUSY || vectorising == Vectorising.AT_ONCE ? requestVector() : null;
  }

  private synchronized @Nullable F requestVector() {
    if (awaitsWork && vectorising == Vectorising.AT_ONCE) {
      vector = vectorForm();
      awaitsWork = false;
    } else if (awaitsWork) {
      awaitsWork = !Warmup.offer(this);
      handled = 0;
    }
    return vector;
  }

  final synchronized F vectorForm() {
    if (emitted == null) {
      emitted = emitVector();
    }
    return emitted;
  }

  /** Whether the next call of the vector form should be timed, whatever its size. */
  final boolean isSuspect() {
    return strikes > 0;
  }

  /** Sends the vector form back to be warmed, if it seems that the JIT has discarded it. */
  final void timed(long nanos, long instructions) {
    if (nanos > UNCOMPILED_NANOS * instructions) {
      strike();
    } else if (strikes > 0) {
      strikes = 0;
    }
  }

  private synchronized void strike() {
    if (vectorising == Vectorising.WHEN_WARM
        && vector != null
        && relapses < MAX_RELAPSES
        && ++strikes >= STRIKES) {
      relapses++;
      strikes = 0;
      vector = null;
      handled = BUSY;
      awaitsWork = true;
    }
  }

  final void adopt(F warmed) {
    vector = warmed;
  }

  final void reject() {
    rejected = true;
  }

  final String status() {
    if (vectorising == Vectorising.NEVER) {
      return Vectorising.available() == Vectorising.NEVER
          ? "scalar, since the JVM was started without --add-modules " + VectorApi.MODULE
          : "scalar, as asked";
    }
    if (rejected) {
      return "scalar, since its vector form ran no faster on this JVM";
    }
    boolean ready = vector != null || vectorising == Vectorising.AT_ONCE;
    return (ready ? "vector, " : "scalar until warm, then vector, ") + lanes();
  }
}

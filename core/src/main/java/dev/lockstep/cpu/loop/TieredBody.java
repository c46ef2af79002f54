package dev.lockstep.cpu.loop;

import org.jspecify.annotations.Nullable;

/**
 * Runs a segment in its scalar form until the vector form is worth having. Vector code is hundreds of
 * times slower than scalar code until the JIT's top tier has compiled it, so callers never run it
 * before {@link Warmup} has seen it run fast.
 */
final class TieredBody {
  /** Elements that a segment handles before warming up is worth its cost. */
  private static final int BUSY = 200_000;

  /** Elements that the scalar form takes over after a rare value. */
  private static final int DETOUR = 64;

  /** Shorter strips are left to the scalar form. */
  private static final int MIN_STRIP = 8;

  private final Segment segment;
  private final Body scalar;
  private volatile @Nullable Body vector;
  private volatile boolean rejected;
  private volatile boolean awaitsWork;

  /** Racy, which only makes the count low. */
  private int handled;

  TieredBody(Segment segment, Vectorising vectorising) {
    this.segment = segment;
    this.scalar = LoopEmitter.scalar(segment);
    this.awaitsWork = vectorising == Vectorising.WHEN_WARM;
    if (vectorising == Vectorising.AT_ONCE) {
      vector = emitVector();
    }
  }

  void run(Frame frame, int count) {
    Body fast = vector;
    if (fast == null || count < MIN_STRIP) {
      scalar.run(frame, 0, count);
      if (awaitsWork && count >= MIN_STRIP) {
        countWork(count);
      }
      return;
    }
    for (int done = fast.run(frame, 0, count); done < count; done = fast.run(frame, done, count)) {
      done = scalar.run(frame, done, Math.min(count, done + DETOUR));
      if (done == count) {
        return;
      }
    }
  }

  private void countWork(int count) {
    handled += count;
    if (handled > BUSY) {
      requestWarmup();
    }
  }

  private synchronized void requestWarmup() {
    if (awaitsWork) {
      awaitsWork = !Warmup.offer(this);
      handled = 0;
    }
  }

  Segment segment() {
    return segment;
  }

  Body scalar() {
    return scalar;
  }

  Lanes lanes() {
    return Lanes.of(segment, VectorApi.registerBits());
  }

  Body emitVector() {
    return LoopEmitter.vector(segment, lanes());
  }

  void adopt(Body warmed) {
    vector = warmed;
  }

  void reject() {
    rejected = true;
  }

  String status() {
    if (rejected) {
      return "scalar, since its vector form ran no faster on this JVM";
    }
    return vector != null ? "vector, " + lanes() : "scalar until warm, then vector, " + lanes();
  }
}

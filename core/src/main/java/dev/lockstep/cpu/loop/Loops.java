package dev.lockstep.cpu.loop;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.scalar.Formula;
import java.util.BitSet;

/** The kernel cache. */
public final class Loops {
  /** In terms; about a thousand small loops, or fewer large ones. */
  private static final int CAPACITY = 1 << 16;

  private static final int MIN_WEIGHT = 48;

  private final BoundedCache<Loop.Key, Loop> cache =
      new BoundedCache<>(CAPACITY, key -> MIN_WEIGHT + key.formula().cost());
  private final Vectorising vectorising;

  public Loops(Vectorising vectorising) {
    this.vectorising = vectorising;
  }

  public Loop get(Formula formula, int arguments, BitSet uniform) {
    return cache.get(new Loop.Key(formula, arguments, uniform), key -> new Loop(key, vectorising));
  }
}

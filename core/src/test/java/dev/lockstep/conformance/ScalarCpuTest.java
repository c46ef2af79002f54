package dev.lockstep.conformance;

import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ScalarCpuTest extends Conformance {
  private static final Engine ENGINE = new CpuEngine(Vectorising.NEVER);

  /** Large enough for several tiles, for feeders and for split reductions. */
  private static final long[][] LARGE = {
    {70_001},
    {300, 257},
    {24_000, 3},
    {3, 24_000},
    {1500, 50},
    {50, 1500},
    {40, 41, 43},
    {150, 160, 3},
    {2, 9000, 5}
  };

  @Override
  protected Engine engine() {
    return ENGINE;
  }

  @Property(tries = 150, seed = "4", shrinking = ShrinkingMode.OFF)
  void largeGraphsMatchTheOracle(@ForAll("seeds") long seed) {
    Random random = new Random(seed);
    check(seed, LARGE[random.nextInt(LARGE.length)], 2 + random.nextInt(6), 1 + random.nextInt(4));
  }
}

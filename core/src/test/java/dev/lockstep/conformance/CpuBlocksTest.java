package dev.lockstep.conformance;

import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class CpuBlocksTest {
  private static final Engine SCALAR = new CpuEngine(Vectorising.NEVER);
  private static final Engine VECTOR = new CpuEngine(Vectorising.AT_ONCE);
  private static final Engine PORTABLE = new CpuEngine(Vectorising.NEVER, false);

  @Nested
  class Scalar extends BlockConformance {
    @Override
    protected Engine engine() {
      return SCALAR;
    }

    @Override
    protected int largest() {
      return 150_000;
    }
  }

  @Nested
  @Tag("vector")
  class Vector extends BlockConformance {
    @Override
    protected Engine engine() {
      return VECTOR;
    }

    @Override
    protected int largest() {
      return 21_000;
    }
  }

  /** Holds each routine's portable body to the same oracle as its tuned substitute. */
  @Nested
  class Portable extends BlockConformance {
    @Override
    protected Engine engine() {
      return PORTABLE;
    }

    @Override
    protected int largest() {
      return 5000;
    }
  }
}

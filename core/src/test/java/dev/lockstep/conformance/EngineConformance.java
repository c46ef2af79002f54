package dev.lockstep.conformance;

import dev.lockstep.engine.Engine;
import java.util.List;
import org.junit.jupiter.api.Nested;

/** All the suites, for an engine other than the CPU's. */
public abstract class EngineConformance extends Conformance {
  /** The engine in each of the settings that are to take turns. */
  protected abstract List<Engine> engines();

  /** The most elements that it handles in reasonable time. */
  protected abstract int largest();

  @Override
  protected Engine engine() {
    return engineFor(0);
  }

  @Override
  protected Engine engineFor(long seed) {
    return engines()
        .get(Math.floorMod(seed + Integer.getInteger("engines.shift", 0), engines().size()));
  }

  @Override
  protected boolean regroups() {
    return true;
  }

  @Nested
  class Blocks extends BlockConformance {
    @Override
    protected Engine engine() {
      return engineFor(0);
    }

    @Override
    protected Engine engineFor(long seed) {
      return EngineConformance.this.engineFor(seed);
    }

    @Override
    protected int largest() {
      return EngineConformance.this.largest();
    }

    @Override
    protected double share() {
      return EngineConformance.this.share();
    }
  }

  @Nested
  class Grids extends GridConformance {
    @Override
    protected Engine engine() {
      return engineFor(0);
    }

    @Override
    protected Engine engineFor(long seed) {
      return EngineConformance.this.engineFor(seed);
    }

    @Override
    protected int largest() {
      return EngineConformance.this.largest();
    }

    @Override
    protected double share() {
      return EngineConformance.this.share();
    }
  }

  @Nested
  class Algebra extends AlgebraConformance {
    @Override
    protected Engine engine() {
      return engineFor(0);
    }

    @Override
    protected Engine engineFor(long seed) {
      return EngineConformance.this.engineFor(seed);
    }

    @Override
    protected int largest() {
      return EngineConformance.this.largest();
    }

    @Override
    protected double share() {
      return EngineConformance.this.share();
    }
  }
}

package dev.lockstep.conformance;

import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

class CpuGridsTest {
  private static final Engine SCALAR = new CpuEngine(Vectorising.NEVER);

  private static final Engine VECTOR = new CpuEngine(Vectorising.AT_ONCE);

  private static final Engine PORTABLE = new CpuEngine(Vectorising.NEVER, false);

  @Nested
  class Scalar extends GridConformance {
    @Override
    protected Engine engine() {
      return SCALAR;
    }

    @Override
    protected int largest() {
      return 1_000_000;
    }
  }

  @Nested
  @Tag("vector")
  class Vector extends GridConformance {
    @Override
    protected Engine engine() {
      return VECTOR;
    }

    @Override
    protected int largest() {
      return 6000;
    }
  }

  @TestFactory
  Stream<DynamicTest> portableBodies() {
    GridConformance portable =
        new Vector() {
          @Override
          protected Engine engine() {
            return PORTABLE;
          }
        };
    return Stream.concat(portable.regions(), portable.wideRanksAlongOneAxis().limit(6));
  }
}

package dev.lockstep.conformance;

import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.withThreads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.function.Supplier;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CpuAlgebraTest {
  private static final Engine SCALAR = new CpuEngine(Vectorising.NEVER);

  /** It runs the routines' portable bodies too. */
  private static final Engine VECTOR = new CpuEngine(Vectorising.AT_ONCE, false);

  @Nested
  class Scalar extends AlgebraConformance {
    @Override
    protected Engine engine() {
      return SCALAR;
    }

    @Override
    protected int largest() {
      return 20_000_000;
    }
  }

  @Nested
  @Tag("vector")
  class Vector extends AlgebraConformance {
    @Override
    protected Engine engine() {
      return VECTOR;
    }

    @Override
    protected int largest() {
      return 500_000;
    }
  }

  @Test
  @Tag("vector")
  void aProductHasTheSameBitsInEitherFormOnAnyThreads() {
    NdArray a = rng(1).normal(0, 1, 50, 900).astype(DType.F32).eval();
    Supplier<float[]> product = () -> a.matmul(a.transpose()).toFloatArray();
    assertThat(Settings.withEngine(VECTOR, () -> withThreads(3, product)))
        .isEqualTo(Settings.withEngine(SCALAR, () -> withThreads(1, product)));
  }
}

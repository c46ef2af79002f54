package dev.lockstep.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Lockstep;
import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import net.jqwik.api.Example;
import net.jqwik.api.Tag;

@Tag("vector")
class VectorCpuTest extends Conformance {
  private static final Engine ENGINE = new CpuEngine(Vectorising.AT_ONCE);

  @Override
  protected Engine engine() {
    return ENGINE;
  }

  @Example
  void thisSuiteReachesTheVectorForm() {
    String plan = Settings.withEngine(ENGINE, () -> Lockstep.arange(100).plus(1).explain());
    assertThat(plan).contains("vector, ").doesNotContain("scalar until");
  }
}

package dev.lockstep.gpu;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.lockstep.conformance.EngineConformance;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;

/** The suites on the first GPU, or else on PoCL. */
class GpuConformanceTest extends EngineConformance {
  @BeforeAll
  static void needsOpenCl() {
    assumeFalse(Gpu.devices().isEmpty(), "no OpenCL device is installed");
  }

  @Override
  protected List<Engine> engines() {
    return List.of(Settings.find("gpu"));
  }

  @Override
  protected int largest() {
    return 200_000;
  }

  /** Each new kernel takes the driver a good part of a second to compile. */
  @Override
  protected double share() {
    return Double.parseDouble(System.getProperty("gpu.share", "0.03"));
  }
}

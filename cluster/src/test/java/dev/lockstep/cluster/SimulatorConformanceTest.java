package dev.lockstep.cluster;

import dev.lockstep.conformance.EngineConformance;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.stream.Stream;

/** The suites, on machines and with settings that change from case to case. */
class SimulatorConformanceTest extends EngineConformance {

  private static final List<Engine> MACHINES =
      Stream.of(
              "mesh:4",
              "ring:3,optimiser=off,lookup=get",
              "torus:6,layout=squares,product=cannon,reduce=halving,halo=3,lookup=compiled-gather",
              "hypercube:8,layout=cyclic,product=cube,window=split,route=tree",
              "crossbar:7,layout=hybrid,reduce=direct,route=chain,lookup=compiled-get,window=intersect",
              "mesh:12,layout=3x4,route=forward,product=depth,halo=2",
              "ring:5,forms=coupled,route=rotations,costs=maspar",
              "crossbar:1",
              "mesh:2,layout=replicated",
              "hypercube:16,layout=partitioned,costs=unit")
          .map(machine -> Settings.find("sim:" + machine))
          .toList();

  @Override
  protected List<Engine> engines() {
    return MACHINES;
  }

  @Override
  protected int largest() {
    return Integer.getInteger("largest", 3000);
  }

  @Override
  protected double share() {
    return Double.parseDouble(System.getProperty("simulator.share", "0.4"));
  }
}

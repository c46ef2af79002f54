package dev.lockstep.spark;

import dev.lockstep.conformance.EngineConformance;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.stream.Stream;

/** The suites on two local cores, with blocks that divide few sizes evenly. */
class SparkConformanceTest extends EngineConformance {
  private static final List<Engine> ENGINES =
      Stream.of("blocks=3", "blocks=2,halo=3,lookup=compiled-gather", "blocks=4,layout=squares")
          .map(settings -> Settings.find("spark:local[2]," + settings))
          .toList();

  @Override
  protected List<Engine> engines() {
    return ENGINES;
  }

  @Override
  protected int largest() {
    return 3000;
  }

  /** Each evaluation is at least one job. */
  @Override
  protected double share() {
    return Double.parseDouble(System.getProperty("spark.share", "0.08"));
  }
}

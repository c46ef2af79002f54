package dev.lockstep.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Program;
import dev.lockstep.stream.Limits;
import dev.lockstep.stream.Streaming;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The suites, with limits so low that small arrays go box by box and through scratch files. */
class StreamingConformanceTest extends EngineConformance {
  private static final Engine CPU = new CpuEngine(Vectorising.NEVER);

  private static Engine streaming(Limits limits) {
    return new Engine() {
      @Override
      public String name() {
        return "streaming";
      }

      @Override
      public Executable prepare(Program program) {
        return new Streaming(program, CPU::prepare, limits);
      }
    };
  }

  @Override
  protected List<Engine> engines() {
    return List.of(
        streaming(new Limits(256, 1024, 512, 1e9)), streaming(new Limits(2048, 4096, 4096, 1e9)));
  }

  @Override
  protected int largest() {
    return 3000;
  }

  @Override
  protected double share() {
    return Double.parseDouble(System.getProperty("streaming.share", "0.25"));
  }

  @Test
  void aReductionJoinsOnlyOnePass() {
    NdArray x = Lockstep.arange(1000);
    NdArray result = x.minus(x.sum()).min().plus(x.max());
    Engine engine = engines().getFirst();
    assertThat(Settings.withEngine(engine, result::explain))
        .contains("reduce (sum, max)", "reduce (min)");
    assertThat(Settings.withEngine(engine, () -> result.getLong())).isEqualTo(999 - 499_500);
  }
}

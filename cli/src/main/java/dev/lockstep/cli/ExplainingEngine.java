package dev.lockstep.cli;

import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Storage;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Another engine, whose plans are printed after their first runs. */
final class ExplainingEngine implements Engine {
  /** A loop that slices an array makes a new plan at each turn. */
  private static final int MOST_PLANS = 200;

  private final Engine engine;
  private final PrintWriter out;
  private final Set<Program> shown = new HashSet<>();

  ExplainingEngine(Engine engine, PrintWriter out) {
    this.engine = engine;
    this.out = out;
  }

  @Override
  public String name() {
    return engine.name();
  }

  @Override
  public Traits traits() {
    return engine.traits();
  }

  @Override
  public Executable prepare(Program program) {
    Executable executable = engine.prepare(program);
    return new Executable() {
      @Override
      public List<Storage> run(Storage[] inputs) {
        List<Storage> outputs = executable.run(inputs);
        show(program, executable);
        return outputs;
      }

      @Override
      public void runInto(Storage[] inputs, Object target) {
        executable.runInto(inputs, target);
        show(program, executable);
      }

      @Override
      public void runToFile(Storage[] inputs, FileSink sink) {
        executable.runToFile(inputs, sink);
        show(program, executable);
      }

      @Override
      public String explain() {
        return executable.explain();
      }
    };
  }

  private synchronized void show(Program program, Executable executable) {
    if (shown.size() <= MOST_PLANS && shown.add(program)) {
      out.println(
          shown.size() > MOST_PLANS
              ? "only the first " + MOST_PLANS + " plans are shown"
              : "plan " + shown.size() + ": " + executable.explain());
      out.flush();
    }
  }
}

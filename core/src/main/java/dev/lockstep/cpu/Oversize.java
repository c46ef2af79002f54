package dev.lockstep.cpu;

import dev.lockstep.engine.Executable;
import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Plan;
import dev.lockstep.stream.Limits;
import dev.lockstep.stream.Streaming;
import java.util.List;
import java.util.stream.Stream;

/** A program with a large array, which runs in memory if it fits there, and otherwise streams. */
final class Oversize implements Executable {
  private static final double HEAP = (double) Runtime.getRuntime().maxMemory();

  private final Program program;
  private final CpuEngine engine;

  /** As of the last run, since it depends on where the inputs are. */
  private volatile boolean streamed;

  Oversize(Program program, CpuEngine engine) {
    this.program = program;
    this.engine = engine;
    this.streamed = !fits(new Storage[0]);
  }

  static boolean mayBe(Program program) {
    for (Program.Step step : program.steps()) {
      if (step.shape().size() > HeapStorage.MAX_LENGTH
          || (double) step.shape().size() * step.type().bytes() >= HEAP / 4) {
        return true;
      }
    }
    return false;
  }

  private boolean fits(Storage[] inputs) {
    Plan plan = engine.plan(program).plan;
    List<Buffer> given = plan.inputBuffers();
    List<Buffer> stored =
        plan.stages().stream().flatMap(stage -> stage.root().results().stream()).toList();
    if (Stream.concat(given.stream(), stored.stream())
        .anyMatch(buffer -> buffer.shape().size() > HeapStorage.MAX_LENGTH)) {
      return false;
    }
    for (int slot = 0; slot < inputs.length; slot++) {
      if (inputs[slot] instanceof FileStorage && given.get(slot).bytes() >= HEAP / 4) {
        return false;
      }
    }
    double made =
        Math.max(
            plan.outputs().stream().mapToDouble(Buffer::bytes).sum(),
            stored.stream().mapToDouble(Buffer::bytes).max().orElse(0));
    return given.stream().mapToDouble(Buffer::bytes).sum() + made <= 0.8 * HEAP;
  }

  private Executable chosen(boolean streams) {
    streamed = streams;
    return streams ? new Streaming(program, engine::plan, Limits.of(HEAP)) : engine.plan(program);
  }

  @Override
  public List<Storage> run(Storage[] inputs) {
    return chosen(!fits(inputs)).run(inputs);
  }

  @Override
  public void runInto(Storage[] inputs, Object target) {
    boolean isOnHeap = Stream.of(inputs).noneMatch(FileStorage.class::isInstance);
    // The caller has found room for the result.
    chosen(!fits(inputs) && !(isOnHeap && engine.plan(program).plan.stages().size() == 1))
        .runInto(inputs, target);
  }

  @Override
  public void runToFile(Storage[] inputs, FileSink sink) {
    chosen(!fits(inputs)).runToFile(inputs, sink);
  }

  @Override
  public String explain() {
    return chosen(streamed).explain();
  }
}

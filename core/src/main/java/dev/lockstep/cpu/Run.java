package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.engine.Monitors;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The changing state of one evaluation of a plan. It is used again once it has finished. */
final class Run {
  final Faults faults = new Faults(this::checkCancelled);

  final Relay relay = new Relay();
  private final @Nullable Object[] arrays;
  private final List<Step> steps;
  private final Runnable[] stages;
  private final List<Memory> memories = new ArrayList<>();
  private @Nullable Thread caller;

  /**
   * A stage, with the buffers that it fills.
   *
   * @param freed the temporaries that no later stage reads
   */
  record Step(Stage stage, List<Buffer> freed, Work work, Supplier<String> name) {
    List<Buffer> results() {
      return stage.root().results();
    }
  }

  Run(int buffers, List<Step> steps) {
    this.arrays = new Object[buffers];
    this.steps = steps;
    this.stages = new Runnable[steps.size()];
    Arrays.setAll(stages, i -> steps.get(i).work().in(this));
  }

  Object array(Buffer buffer) {
    return Objects.requireNonNull(arrays[buffer.id()]);
  }

  void bind(Buffer buffer, Object array) {
    arrays[buffer.id()] = array;
  }

  /** Runs the stages, with temporaries from the pool, and then forgets every array. */
  void execute() {
    caller = Thread.currentThread();
    for (int stage = 0; stage < stages.length; stage++) {
      Step step = steps.get(stage);
      List<Buffer> results = step.results();
      for (int i = 0; i < results.size(); i++) {
        Buffer result = results.get(i);
        if (arrays[result.id()] == null) {
          bind(result, Pool.take(result.type(), HeapStorage.length(result.shape())));
        }
      }
      try {
        runStage(stage);
      } catch (RuntimeException thrown) {
        // An earlier error may have handed a lambda the value that it choked on.
        checkCancelled();
        faults.throwIfAny();
        throw thrown;
      }
      faults.throwIfAny();
      for (int i = 0; i < step.freed().size(); i++) {
        int id = step.freed().get(i).id();
        Pool.give(Objects.requireNonNull(arrays[id]));
        arrays[id] = null;
      }
    }
    Arrays.fill(arrays, null);
    caller = null;
  }

  /** A loop is timed by its body. */
  private void runStage(int index) {
    Step step = steps.get(index);
    Monitors.Profiler profiler = Monitors.profiler();
    if (profiler == null || step.stage().root() instanceof Kernel.Iteration) {
      stages[index].run();
      return;
    }
    long start = System.nanoTime();
    stages[index].run();
    long nanos = System.nanoTime() - start;
    profiler.timed(step, step.name(), step.stage().bytes(), nanos);
  }

  /** For a caller that works through a tiled stage itself. */
  StageRun stage(int index) {
    return (StageRun) stages[index];
  }

  /** The memory of one member of the crew. Members keep their numbers from stage to stage. */
  synchronized Memory memory(int member) {
    while (memories.size() <= member) {
      memories.add(new Memory(this, arrays));
    }
    return memories.get(member);
  }

  /** Any thread may ask, so helpers stop even while the caller is waiting for them. */
  void checkCancelled() {
    if (caller != null && caller.isInterrupted()) {
      throw new CancellationException("the evaluation was interrupted");
    }
  }
}

package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.plan.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The changing state of one evaluation of a plan. It is used again once it has finished. */
final class Run {
  final Faults faults = new Faults(this::checkCancelled);

  private final @Nullable Object[] arrays;
  private final StageRun[] stages;
  private final List<Memory> memories = new ArrayList<>();
  private @Nullable Thread caller;

  Run(int buffers, List<StageCode> code) {
    this.arrays = new Object[buffers];
    this.stages = new StageRun[code.size()];
    Arrays.setAll(stages, i -> new StageRun(code.get(i), this));
  }

  void bind(Buffer buffer, Object array) {
    arrays[buffer.id()] = array;
  }

  /** Runs the stages, with temporaries from the pool, and then forgets every array. */
  void execute() {
    caller = Thread.currentThread();
    for (StageRun stage : stages) {
      StageCode code = stage.code();
      for (Buffer result : code.results) {
        if (arrays[result.id()] == null) {
          bind(result, Pool.take(result.type(), HeapStorage.length(result.shape())));
        }
      }
      try {
        stage.execute(code.parallel ? Settings.threads() : 1);
      } catch (RuntimeException thrown) {
        // An earlier error may have handed a lambda the value that it choked on.
        checkCancelled();
        faults.throwIfAny();
        throw thrown;
      }
      faults.throwIfAny();
      for (int i = 0; i < code.freed.size(); i++) {
        int id = code.freed.get(i).id();
        Pool.give(Objects.requireNonNull(arrays[id]));
        arrays[id] = null;
      }
    }
    Arrays.fill(arrays, null);
    caller = null;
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

package dev.lockstep.cpu;

import dev.lockstep.cpu.Run.Step;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Monitors;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Plan;
import dev.lockstep.plan.PlanText;
import dev.lockstep.plan.Stage;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A plan with its code, and the rules for where its inputs and outputs live. */
final class CpuExecutable implements Executable {
  private static final int COPY_BLOCK = 1 << 16;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  final Plan plan;
  private final List<Step> stages = new ArrayList<>();
  private final Results results;
  private final Buffer[] inputs;
  private final boolean canFail;
  private final @Nullable SingleCall singleCall;

  /** The state of the last runs, one for each at a time, so that the next allocate nothing. */
  private final AtomicReferenceArray<@Nullable SoftReference<Run>> idle =
      new AtomicReferenceArray<>(CORES);

  CpuExecutable(Plan plan, CpuEngine engine) {
    this.plan = plan;
    this.results = engine.results;
    this.inputs = plan.inputBuffers().toArray(new Buffer[0]);
    this.canFail = plan.canFailLate();
    Map<Buffer, Integer> lastReader = new HashMap<>();
    for (int i = 0; i < plan.stages().size(); i++) {
      for (Kernel kernel : plan.stages().get(i).kernels()) {
        for (Buffer source : kernel.sources()) {
          lastReader.put(source, i);
        }
      }
    }
    Set<Buffer> outputs = Set.copyOf(plan.outputs());
    List<List<Buffer>> freed = new ArrayList<>();
    plan.stages().forEach(_ -> freed.add(new ArrayList<>()));
    for (int i = 0; i < plan.stages().size(); i++) {
      for (Buffer result : plan.stages().get(i).root().results()) {
        if (!outputs.contains(result)) {
          freed.get(lastReader.getOrDefault(result, i)).add(result);
        }
      }
      Stage stage = plan.stages().get(i);
      stages.add(
          new Step(
              stage,
              freed.get(i),
              stage.root() instanceof Kernel.Whole whole
                  ? new Work.Apart(whole, Procedure.of(whole, engine))
                  : new StageCode(stage, engine.loops),
              () -> PlanText.summary(plan, stage)));
    }
    boolean single = plan.kernels().size() == 1 && plan.outputs().size() == 1 && !canFail;
    this.singleCall =
        single && stages.getFirst().work() instanceof StageCode code && !code.parallel
            ? code.root.asSingleCall()
            : null;
  }

  @Override
  public List<Storage> run(Storage[] storages) {
    for (Buffer output : plan.outputs()) {
      HeapStorage.length(output.shape());
    }
    Map<Buffer, Object> arrays = new HashMap<>();
    Object[] targets = new Object[plan.outputs().size()];
    List<Storage> outputs = new ArrayList<>();
    for (int i = 0; i < targets.length; i++) {
      targets[i] = arrays.computeIfAbsent(plan.outputs().get(i), results::fresh);
      outputs.add(new HeapStorage(targets[i]));
    }
    execute(storages, targets);
    return outputs;
  }

  @Override
  public void runInto(Storage[] storages, Object target) {
    if (!canFail && !isNeededAsInput(storages, target)) {
      execute(storages, target);
      return;
    }
    Buffer output = plan.outputs().getFirst();
    int length = HeapStorage.length(output.shape());
    Object aside = Pool.take(output.type(), length);
    execute(storages, aside);
    Crew.run(
        Settings.threads(),
        Math.ceilDiv(length, COPY_BLOCK),
        (_, block) -> {
          int from = (int) block * COPY_BLOCK;
          System.arraycopy(aside, from, target, from, Math.min(COPY_BLOCK, length - from));
        });
    Pool.give(aside);
  }

  Run newRun() {
    return new Run(plan.buffers().size(), stages);
  }

  int outputs() {
    return plan.outputs().size();
  }

  private boolean isNeededAsInput(Storage[] storages, Object target) {
    for (int slot = 0; slot < inputs.length; slot++) {
      if (storages[slot] instanceof HeapStorage heap
          && heap.array().equals(target)
          && !plan.mayOverwrite(inputs[slot])) {
        return true;
      }
    }
    return false;
  }

  /** A run that fails is dropped with all that it holds, so the next one starts clean. */
  void execute(Storage[] storages, Object... targets) {
    if (singleCall != null && Monitors.profiler() == null) {
      singleCall.run(storages, targets[0]);
      return;
    }
    // A thread looks in its own place first, to find what is in its cache.
    int home = (int) (Thread.currentThread().threadId() % idle.length());
    SoftReference<Run> kept = null;
    for (int i = 0; i < idle.length() && kept == null; i++) {
      kept = idle.getAndSet((home + i) % idle.length(), null);
    }
    Run run = kept == null ? null : kept.get();
    if (run == null) {
      run = newRun();
      kept = new SoftReference<>(run);
    }
    for (int slot = 0; slot < inputs.length; slot++) {
      run.bind(inputs[slot], storages[slot].onHeap(inputs[slot].type(), inputs[slot].shape()));
    }
    for (int i = 0; i < targets.length; i++) {
      run.bind(plan.outputs().get(i), targets[i]);
    }
    run.execute();
    for (int i = 0; i < targets.length - 1; i++) {
      Buffer output = plan.outputs().get(i);
      Object filled = targets[plan.outputs().lastIndexOf(output)];
      if (!filled.equals(targets[i])) {
        System.arraycopy(filled, 0, targets[i], 0, (int) output.shape().size());
      }
    }
    for (int i = 0;
        i < idle.length() && !idle.compareAndSet((home + i) % idle.length(), null, kept);
        i++) {}
  }

  @Override
  public String explain() {
    Map<Kernel, List<String>> notes = new HashMap<>();
    for (Step stage : stages) {
      stage.work().describe(notes);
    }
    int threads = Settings.threads();
    String engine = "cpu with " + (threads == 1 ? "1 thread" : threads + " threads");
    return PlanText.of(plan, engine, kernel -> Objects.requireNonNull(notes.get(kernel)));
  }
}

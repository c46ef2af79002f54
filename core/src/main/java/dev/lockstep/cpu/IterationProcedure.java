package dev.lockstep.cpu;

import dev.lockstep.engine.Monitors;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Plan;
import dev.lockstep.plan.PlanText;
import dev.lockstep.plan.Planner;
import dev.lockstep.plan.Skew;
import dev.lockstep.plan.Target;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a loop's body turn after turn, between two sets of arrays that take turns as its state. */
final class IterationProcedure implements Procedure {
  private final Kernel.Iteration kernel;
  private final CpuEngine engine;

  /** Made when it is first needed, since a loop that mends rare cases may never take a turn. */
  private @Nullable Body prepared;

  private record Body(CpuExecutable executable, @Nullable Skew skew) {}

  IterationProcedure(Kernel.Iteration kernel, CpuEngine engine) {
    this.kernel = kernel;
    this.engine = engine;
  }

  private synchronized Body body() {
    if (prepared == null) {
      Plan plan = Planner.body(kernel, Target.CORES);
      prepared = new Body(new CpuExecutable(plan, engine), Skew.of(plan, kernel.loop().parts()));
    }
    return prepared;
  }

  @Override
  public void run(Run run) {
    long limit = ((long[]) run.array(kernel.operands().get(Node.Loop.LIMIT)))[0];
    LongConsumer own = (LongConsumer) run.array(kernel.operands().get(Node.Loop.PROGRESS));
    try (Monitors.Progress progress = Monitors.loop(limit)) {
      run(run, limit, own.andThen(progress::turned));
    }
  }

  private void run(Run run, long limit, LongConsumer progress) {
    List<Buffer> operands = kernel.operands();
    List<Buffer> results = kernel.results();
    int parts = results.size();
    boolean[] done = {((boolean[]) run.array(operands.get(Node.Loop.DONE)))[0]};
    Storage[] inputs =
        operands.stream()
            .skip(Node.Loop.STATE)
            .map(buffer -> new HeapStorage(run.array(buffer)))
            .toArray(Storage[]::new);

    if (done[0]) {
      IntStream.range(0, parts)
          .forEach(part -> inputs[part].read(0, run.array(results.get(part)), 0, length(part)));
      return;
    }
    CpuExecutable body = body().executable();
    Skew skew = body().skew();
    Object[][] sets = new Object[2][body.outputs()];
    for (Object[] set : sets) {
      Arrays.fill(set, done);
    }
    for (int part = 0; part < parts; part++) {
      sets[0][part] = run.array(results.get(part));
      sets[1][part] = Pool.take(results.get(part).type(), length(part));
    }
    Sweeps sweeps = skew == null ? null : new Sweeps(body, skew, run, progress);
    long start = System.nanoTime();
    for (long turn = 1; turn <= limit && !done[0]; turn++) {
      run.checkCancelled();
      // The turn that reaches the limit writes to the results.
      Object[] next = sets[(int) ((limit - turn) & 1)];
      if (sweeps == null) {
        body.execute(inputs, next);
        progress.accept(turn);
      } else {
        sweeps.add(inputs.clone(), next);
      }
      for (int part = 0; part < parts; part++) {
        inputs[part] = new HeapStorage(next[part]);
      }
    }
    if (sweeps != null) {
      sweeps.finish();
      profile(body.plan, limit, System.nanoTime() - start);
    }
    for (int part = 0; part < parts; part++) {
      if (!inputs[part].equals(new HeapStorage(sets[0][part]))) {
        inputs[part].read(0, sets[0][part], 0, length(part));
      }
      Pool.give(sets[1][part]);
    }
  }

  /** The stages of a sweep take turns too quickly to be timed apart. */
  private void profile(Plan body, long turns, long nanos) {
    Monitors.Profiler profiler = Monitors.profiler();
    if (profiler != null) {
      profiler.timed(
          this,
          () -> "a loop in sweeps, of " + PlanText.summary(body, body.stages().getLast()),
          turns * body.bytes(),
          nanos);
    }
  }

  private int length(int part) {
    return (int) kernel.results().get(part).shape().size();
  }

  @Override
  public List<String> notes() {
    Skew skew = body().skew();
    String sweep =
        skew == null ? "" : "up to %d turns in each sweep of memory\n".formatted(skew.turns());
    return (sweep + "each turn: " + body().executable().explain()).lines().toList();
  }
}

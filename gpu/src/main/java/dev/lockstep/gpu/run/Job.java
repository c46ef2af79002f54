package dev.lockstep.gpu.run;

import dev.lockstep.gpu.code.Code;
import dev.lockstep.gpu.code.Launch;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Plan;
import dev.lockstep.plan.PlanText;
import dev.lockstep.plan.Planner;
import dev.lockstep.plan.Stage;
import dev.lockstep.plan.Target;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queues the work for one kernel of a plan. */
sealed interface Job permits Job.Launches, Job.Portable, LoopJob {
  void queue(Frame frame);

  List<String> notes();

  /** Whether it can neither fail nor run for ever, whatever its operands hold. */
  boolean isHarmless();

  static Job of(Plan plan, Stage stage, Machine machine) {
    if (stage.root() instanceof Kernel.Iteration loop) {
      return new LoopJob(loop, machine);
    }
    Code code = Code.of(stage.root());
    if (code != null) {
      code.launches().forEach(machine::requireSupport);
      return new Launches(code, stage, stage.bytes(), () -> PlanText.summary(plan, stage));
    }
    Kernel.Call call = (Kernel.Call) stage.root();
    Routine.Body body = call.routine().body().get();
    return new Portable(
        call, new Agenda(Planner.plan(body.program(), Target.DEVICE), machine), body.constants());
  }

  record Launches(Code code, Stage stage, double bytes, Supplier<String> name) implements Job {
    @Override
    public void queue(Frame frame) {
      if (stage.root().isUnpredictable()) {
        // A loop in a lambda might never end on what a failed kernel left behind.
        frame.faults.throwIfAny();
      }
      // Uploads come first, so that they are not timed with the kernel.
      code.launches().forEach(launch -> launch.buffers().forEach(frame::block));
      Timer.timed(
          frame.pool.device,
          code,
          name,
          bytes,
          () -> code.launches().forEach(launch -> launch(launch, frame)));
      code.scratch().forEach(frame::drop);
    }

    private static void launch(Launch launch, Frame frame) {
      boolean canFail = !launch.hazards().isEmpty();
      long[] memories = new long[launch.buffers().size() + (canFail ? 1 : 0)];
      Arrays.setAll(
          memories,
          i ->
              i < launch.buffers().size()
                  ? frame.block(launch.buffers().get(i)).handle
                  : frame.faults.handle());
      long[] numbers = launch.numbers().clone();
      numbers[0] = canFail ? frame.faults.ticketFor(launch, frame) : 0;
      frame.pool.device.launch(launch.source(), launch.groups(), memories, numbers);
    }

    @Override
    public List<String> notes() {
      int count = code.launches().size();
      return List.of(
          Stream.concat(
                  Stream.of(count == 1 ? "1 launch" : count + " launches"), code.notes().stream())
              .collect(Collectors.joining("; ")));
    }

    @Override
    public boolean isHarmless() {
      return !stage.root().canFail() && !stage.root().isUnpredictable();
    }
  }

  record Portable(Kernel.Call call, Agenda body, List<Storage> constants) implements Job {
    @Override
    public void queue(Frame frame) {
      List<Storage> inputs =
          Stream.concat(call.operands().stream().map(frame::storage), constants.stream()).toList();
      frame.bind(call.results().getFirst(), body.queue(frame.faults, inputs).getFirst());
    }

    @Override
    public List<String> notes() {
      return ("its portable body: " + body.explain()).lines().toList();
    }

    @Override
    public boolean isHarmless() {
      return body.isHarmless();
    }
  }
}

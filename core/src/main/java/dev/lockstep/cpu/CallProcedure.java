package dev.lockstep.cpu;

import dev.lockstep.cpu.routine.Team;
import dev.lockstep.cpu.routine.TunedRoutine;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/** Runs a routine: by this engine's own algorithm, or else by its portable body. */
final class CallProcedure implements Procedure {
  private final List<Buffer> operands;
  private final Buffer result;
  private final TunedRoutine routine;

  CallProcedure(Kernel.Call call, CpuEngine engine) {
    this.operands = call.operands();
    this.result = call.results().getFirst();
    this.routine =
        engine.tunesRoutines
            ? TunedRoutine.of(call, engine.loops)
            : portable(call.routine().body().get(), engine);
  }

  private static TunedRoutine portable(Routine.Body body, CpuEngine engine) {
    CpuExecutable executable = engine.plan(body.program());
    return new TunedRoutine() {
      @Override
      public void run(List<Object> operands, Object result, Team team) {
        List<Storage> inputs = new ArrayList<>(body.constants());
        inputs.addAll(0, operands.stream().map(HeapStorage::new).toList());
        executable.execute(inputs.toArray(new Storage[0]), result);
      }

      @Override
      public String algorithm() {
        return "its portable body: " + executable.explain();
      }
    };
  }

  @Override
  public void run(Run run) {
    routine.run(
        operands.stream().map(run::array).toList(),
        run.array(result),
        new Team() {
          @Override
          public void share(int tasks, Task task) {
            Crew.run(
                Settings.threads(),
                tasks,
                (member, index) -> {
                  run.checkCancelled();
                  task.run(member, (int) index);
                });
          }

          @Override
          public Object borrow(ScalarType type, int length) {
            return Pool.take(type, length);
          }

          @Override
          public void giveBack(Object array) {
            Pool.give(array);
          }
        });
  }

  @Override
  public List<String> notes() {
    return routine.algorithm().lines().toList();
  }
}

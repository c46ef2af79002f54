package dev.lockstep.gpu.run;

import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Plan;
import dev.lockstep.plan.PlanText;
import dev.lockstep.plan.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;

/** A plan as jobs to queue, and when each buffer's memory is free again. */
final class Agenda {
  final Plan plan;
  private final Machine machine;
  private final List<Job> jobs = new ArrayList<>();
  private final List<List<Buffer>> freed = new ArrayList<>();
  private final double bytes;

  Agenda(Plan plan, Machine machine) {
    this.plan = plan;
    this.machine = machine;
    this.bytes = plan.bytes();
    Set<Buffer> neededLater = new HashSet<>(plan.outputs());
    for (Stage stage : plan.stages().reversed()) {
      jobs.add(Job.of(plan, stage, machine));
      freed.add(
          Stream.concat(stage.root().sources().stream(), stage.root().results().stream())
              .filter(neededLater::add)
              .toList());
    }
    Collections.reverse(jobs);
    Collections.reverse(freed);
  }

  /** Gives a held block for each output. */
  List<Block> queue(Faults faults, List<Storage> inputs) {
    try (Frame frame = new Frame(machine.pool(), faults, inputs)) {
      for (int i = 0; i < jobs.size(); i++) {
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("the evaluation was interrupted");
        }
        jobs.get(i).queue(frame);
        freed.get(i).forEach(frame::drop);
      }
      List<Block> outputs = plan.outputs().stream().map(frame::block).toList();
      return outputs.stream().map(Block::held).toList();
    }
  }

  /** The plan's, kept because a loop asks at every run. */
  double bytes() {
    return bytes;
  }

  boolean isHarmless() {
    return jobs.stream().allMatch(Job::isHarmless);
  }

  String explain() {
    List<Kernel> kernels = plan.kernels();
    return PlanText.of(
        plan,
        "gpu (" + machine.pool().device.info().name() + ")",
        kernel -> jobs.get(kernels.indexOf(kernel)).notes());
  }
}

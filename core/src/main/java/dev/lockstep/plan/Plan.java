package dev.lockstep.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * A program as stages that run one after another.
 *
 * @param buffers by id; the inputs come first, by slot
 * @param inputs how many of the buffers are inputs
 * @param outputs for each output of the program, a buffer that is no input
 */
public record Plan(
    Target target,
    List<Buffer> buffers,
    int inputs,
    List<Buffer> outputs,
    List<Stage> stages,
    List<Chooser.Decision> decisions) {

  public List<Buffer> inputBuffers() {
    return buffers.subList(0, inputs);
  }

  /** The memory traffic of a run, with a loop counted once. */
  public double bytes() {
    return stages.stream().mapToDouble(Stage::bytes).sum();
  }

  public List<Kernel> kernels() {
    List<Kernel> kernels = new ArrayList<>();
    for (Stage stage : stages) {
      kernels.addAll(stage.kernels());
    }
    return kernels;
  }

  /** Whether an error in the data can arise once the output is being written. */
  public boolean canFailLate() {
    return !stages.isEmpty() && stages.getLast().kernels().stream().anyMatch(Kernel::canFail);
  }

  /**
   * Whether the first output may share its memory with an input: the input's elements are each read
   * for the last time when the same position of the output is computed.
   */
  public boolean mayOverwrite(Buffer input) {
    if (stages.isEmpty()) {
      return true;
    }
    Stage last = stages.getLast();
    if (!last.root().results().equals(outputs)) {
      return false;
    }
    for (Kernel feeder : last.feeders()) {
      if (feeder.sources().contains(input)) {
        return false;
      }
    }
    return last.inPlace() == null
        ? last.root().readsInStep(input)
        : !last.root().sources().contains(input);
  }
}

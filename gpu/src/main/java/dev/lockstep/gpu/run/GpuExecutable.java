package dev.lockstep.gpu.run;

import dev.lockstep.engine.Executable;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Plan;
import dev.lockstep.scalar.ScalarType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;

/** Queues a plan and returns at once, unless a kernel could find an error in the data. */
record GpuExecutable(Agenda agenda, Machine machine) implements Executable {
  @Override
  public List<Storage> run(Storage[] inputs) {
    return evaluate(inputs).stream().<Storage>map(Resident::of).toList();
  }

  @Override
  public void runInto(Storage[] inputs, Object target) {
    Block result = evaluate(inputs).getFirst();
    try {
      for (Storage input : inputs) {
        if (input instanceof HeapStorage heap && heap.array().equals(target)) {
          machine.pool().forget(input);
        }
      }
      result.read(0, target, 0, Array.getLength(target));
    } finally {
      result.release();
    }
  }

  private List<Block> evaluate(Storage[] inputs) {
    try (Faults faults = new Faults(machine.pool(), machine.faultRecords())) {
      List<Block> outputs = agenda.queue(faults, Arrays.asList(inputs));
      try {
        machine.pool().device.flush();
        faults.throwIfAny();
        return outputs.stream().map(Block::held).toList();
      } finally {
        outputs.forEach(Block::release);
      }
    }
  }

  /** The host reads a loop's limit, and whether to start. */
  private static Collection<Buffer> readOnDevice(Kernel kernel) {
    return kernel instanceof Kernel.Iteration loop
        ? loop.operands().subList(Node.Loop.STATE, loop.operands().size())
        : kernel.sources();
  }

  @Override
  public String explain() {
    Plan plan = agenda.plan;
    StringJoiner text = new StringJoiner("\n").add(agenda.explain());
    for (Buffer input : plan.inputBuffers()) {
      if (input.type() != ScalarType.REFERENCE
          && plan.kernels().stream().anyMatch(kernel -> readOnDevice(kernel).contains(input))) {
        text.add(
            "upload in%s, %s, unless it is on the device already"
                .formatted(input.id(), Sizes.text(input.bytes())));
      }
    }
    if (plan.kernels().stream()
        .anyMatch(kernel -> kernel.canFail() && !(kernel instanceof Kernel.Iteration))) {
      text.add("download the record of errors, which waits for the kernels");
    }
    for (int i = 0; i < plan.outputs().size(); i++) {
      text.add(
          "download out%s, %s, only if the host reads it"
              .formatted(i, Sizes.text(plan.outputs().get(i).bytes())));
    }
    return text.toString();
  }
}

package dev.lockstep.cpu;

import dev.lockstep.plan.Kernel;
import java.util.List;

/** Runs a kernel that cannot compute ranges apart, and so shares out its own work. */
interface Procedure {
  void run(Run run);

  /** Remarks for {@code explain}. */
  List<String> notes();

  static Procedure of(Kernel.Whole kernel, CpuEngine engine) {
    return switch (kernel) {
      case Kernel.Pack pack -> new PackProcedure(pack, engine.loops);
      case Kernel.Scatter scatter -> new ScatterProcedure(scatter, engine.loops);
      case Kernel.Call call -> new CallProcedure(call, engine);
      case Kernel.Iteration iteration -> new IterationProcedure(iteration, engine);
    };
  }
}

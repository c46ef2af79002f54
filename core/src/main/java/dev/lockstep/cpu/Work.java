package dev.lockstep.cpu;

import dev.lockstep.plan.Kernel;
import java.util.List;
import java.util.Map;

/** The code for a stage, which all runs and threads share. */
sealed interface Work permits StageCode, Work.Apart {
  /** What runs the stage, as often as the run is used. */
  Runnable in(Run run);

  /** Adds each kernel's remarks for {@code explain}. */
  void describe(Map<Kernel, List<String>> notes);

  /** A stage that is one whole kernel. */
  record Apart(Kernel.Whole kernel, Procedure procedure) implements Work {
    @Override
    public Runnable in(Run run) {
      return () -> procedure.run(run);
    }

    @Override
    public void describe(Map<Kernel, List<String>> notes) {
      notes.put(kernel, procedure.notes());
    }
  }
}

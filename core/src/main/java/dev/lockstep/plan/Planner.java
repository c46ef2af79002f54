package dev.lockstep.plan;

import dev.lockstep.graph.Program;
import java.util.List;

/** The passes from a program to a plan. */
public final class Planner {
  private Planner() {}

  public static Plan plan(Program program) {
    Chooser chooser = new Chooser();
    Program simple = Simplifier.simplify(program);
    Fuser.Result fused = Fuser.fuse(simple, chooser);
    List<Kernel> kernels = Siblings.merge(fused.kernels());
    List<Stage> stages = Tiler.stages(kernels, fused.outputs(), chooser);
    return new Plan(fused.buffers(), fused.inputs(), fused.outputs(), stages, chooser.decisions());
  }
}

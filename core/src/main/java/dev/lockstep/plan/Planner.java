package dev.lockstep.plan;

import dev.lockstep.graph.Program;
import java.util.List;

/** The passes from a program to a plan. */
public final class Planner {
  private Planner() {}

  public static Plan plan(Program program, Target target) {
    Chooser chooser = new Chooser(target);
    return arrange(fuse(program, chooser), chooser);
  }

  /** The plan for one turn of a loop. */
  public static Plan body(Kernel.Iteration iteration, Target target) {
    Chooser chooser = new Chooser(target);
    Fuser.Result fused = fuse(iteration.loop().body(), chooser);
    BitPacking packing = iteration.packing();
    return arrange(packing == null ? fused : BitSlicer.slice(fused, packing), chooser);
  }

  static Fuser.Result fuse(Program program, Chooser chooser) {
    return Splicer.splice(Fuser.fuse(Simplifier.simplify(program), chooser));
  }

  private static Plan arrange(Fuser.Result fused, Chooser chooser) {
    List<Kernel> kernels = Siblings.merge(fused.kernels());
    List<Stage> stages = Tiler.stages(kernels, fused.outputs(), chooser);
    return new Plan(
        chooser.target(),
        fused.buffers(),
        fused.inputs(),
        fused.outputs(),
        stages,
        chooser.decisions());
  }
}

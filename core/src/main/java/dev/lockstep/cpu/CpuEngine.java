package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.BoundedCache;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.graph.Program;
import dev.lockstep.plan.Planner;
import dev.lockstep.plan.Target;

/** Runs plans on this machine's cores, as Java templates around generated loops. */
public final class CpuEngine implements Engine {
  /** In steps; a few hundred ordinary programs. */
  private static final int PLAN_CAPACITY = 1 << 14;

  private static final int MIN_WEIGHT = 32;

  final Loops loops;
  final Results results = new Results();
  final boolean tunesRoutines;
  private final BoundedCache<Program, CpuExecutable> plans =
      new BoundedCache<>(PLAN_CAPACITY, program -> MIN_WEIGHT + program.steps().size());

  public CpuEngine() {
    this(Vectorising.available());
  }

  public CpuEngine(Vectorising vectorising) {
    this(vectorising, true);
  }

  /** Without its own routines it runs their portable bodies, as a new engine would. */
  public CpuEngine(Vectorising vectorising, boolean tunesRoutines) {
    this.loops = new Loops(vectorising);
    this.tunesRoutines = tunesRoutines;
  }

  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public Executable prepare(Program program) {
    return Oversize.mayBe(program) ? new Oversize(program, this) : plan(program);
  }

  CpuExecutable plan(Program program) {
    return plans.get(program, _ -> new CpuExecutable(Planner.plan(program, Target.CORES), this));
  }
}

package dev.lockstep.gpu.run;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.graph.Program;
import dev.lockstep.plan.Planner;
import dev.lockstep.plan.Target;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs plans on an OpenCL device. No driver is loaded until there is a program to run. */
public final class GpuEngine implements Engine {
  /** In steps; a few hundred ordinary programs. */
  private static final int PLAN_CAPACITY = 1 << 14;

  private static final int MIN_WEIGHT = 32;

  private final Options options;

  /** Equal options share an engine, and so their plans and the arrays on the device. */
  private final Map<Options, GpuEngine> variants = new ConcurrentHashMap<>();

  private final BoundedCache<Program, Executable> plans =
      new BoundedCache<>(PLAN_CAPACITY, program -> MIN_WEIGHT + program.steps().size());
  private @Nullable Machine machine;

  public GpuEngine() {
    this(Options.USUAL);
  }

  private GpuEngine(Options options) {
    this.options = options;
  }

  @Override
  public String name() {
    return "gpu";
  }

  @Override
  public Engine configured(String text) {
    Options parsed = Options.parse(text);
    return parsed.equals(options)
        ? this
        : variants.computeIfAbsent(parsed, _ -> new GpuEngine(parsed));
  }

  @Override
  public Executable prepare(Program program) {
    Machine open = machine();
    return plans.get(
        program,
        _ -> new GpuExecutable(new Agenda(Planner.plan(program, Target.DEVICE), open), open));
  }

  private synchronized Machine machine() {
    if (machine == null) {
      machine = options.open();
    }
    return machine;
  }
}

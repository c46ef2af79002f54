package dev.lockstep.engine;

import dev.lockstep.graph.Program;
import dev.lockstep.graph.Windowing;
import org.jspecify.annotations.Nullable;

/** Something that runs programs. Engines are found through {@link java.util.ServiceLoader}. */
public interface Engine {

  /** The name that selects it, such as {@code cpu}. */
  String name();

  /** This engine set up by whatever followed its name and a colon. */
  default Engine configured(String options) {
    throw new IllegalArgumentException("the engine " + name() + " takes no options: " + options);
  }

  /**
   * What the array API and the file formats need to know of an engine.
   *
   * @param isDryRun whether it only studies programs, so that no file is to be written
   * @param leastBytesInFiles from what size an array had better stay in its file, or go straight to
   *     one
   * @param windowing for windows that name no method; null leaves it to the planner
   */
  record Traits(boolean isDryRun, double leastBytesInFiles, @Nullable Windowing windowing) {
    public static final Traits USUAL =
        new Traits(false, Runtime.getRuntime().maxMemory() / 4.0, null);
  }

  default Traits traits() {
    return Traits.USUAL;
  }

  /** Plans a program, or says why this engine cannot run it. Callers keep the result. */
  Executable prepare(Program program);
}

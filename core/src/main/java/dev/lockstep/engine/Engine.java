package dev.lockstep.engine;

import dev.lockstep.graph.Program;

/** Something that runs programs. Engines are found through {@link java.util.ServiceLoader}. */
public interface Engine {

  /** The name that selects it, such as {@code cpu}. */
  String name();

  /** This engine set up by whatever followed its name and a colon. */
  default Engine configured(String options) {
    throw new IllegalArgumentException("the engine " + name() + " takes no options: " + options);
  }

  /** Whether it only studies programs, so that no file is to be written. */
  default boolean isDryRun() {
    return false;
  }

  /** Plans a program, or says why this engine cannot run it. Callers keep the result. */
  Executable prepare(Program program);
}

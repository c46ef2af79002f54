package dev.lockstep.cli.papers;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.cluster.Simulation;
import java.util.Arrays;

/** A program that has run on a simulated machine. */
record Trial(Events predicted, Events counted) {
  /** Evaluates the arrays in one plan. */
  static Trial on(String machine, NdArray... results) {
    return on(machine, () -> Lockstep.eval(results));
  }

  static Trial on(String machine, Runnable program) {
    Simulation simulation = Simulation.of(machine);
    simulation.run(() -> {
      program.run();
      return machine;
    });
    return new Trial(new Events(simulation.predicted()), new Events(simulation.counted()));
  }

  /** Elements that are stored, as those from a file are. */
  static NdArray data(DType type, long... shape) {
    return Lockstep.arange(Arrays.stream(shape).reduce(1, (a, b) -> a * b))
        .rem(101)
        .astype(type)
        .reshape(shape)
        .eval();
  }
}

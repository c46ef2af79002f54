package dev.lockstep.cluster.sim;

import dev.lockstep.cluster.cost.Prediction;
import dev.lockstep.cluster.lower.Options;
import dev.lockstep.cluster.lower.Placed;
import dev.lockstep.cluster.lower.Residence;
import dev.lockstep.cluster.spmd.Instruction;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The time that the cost model expects of a run on a machine.
 *
 * @param loadingNanos that of bringing its inputs from the root and its outputs back, on top
 * @param recipe what was chosen
 */
public record Forecast(double nanos, double loadingNanos, Placed.Recipe recipe) {
  public static Forecast of(Recorder.Run run, Options options) {
    return of(run, Placed.of(run.program(), options, Residence.ROOT));
  }

  /** With the same choices, on another machine. */
  public Forecast on(Recorder.Run run, Options options) {
    int processors =
        options.mayUseFewer() && recipe.processors() < options.network().nodes() / 2
            ? recipe.processors()
            : options.network().nodes();
    return of(
        run,
        Placed.again(
            run.program(),
            options,
            Residence.ROOT,
            new Placed.Recipe(processors, recipe.chosen())));
  }

  private static Forecast of(Recorder.Run run, Placed placed) {
    List<Instruction> instructions = placed.spmd().instructions();
    ToLongFunction<Instruction.Loop> repeats =
        loop -> {
          long limit =
              run.limits()
                  .getOrDefault(
                      placed.spmd().inputs().indexOf(loop.limit()), Prediction.NOMINAL_TURNS);
          return loop.repeats(
              loop.hasCondition() ? Math.min(limit, Prediction.NOMINAL_TURNS) : limit);
        };
    double nanos = placed.prediction().nanos(instructions, repeats, false);
    return new Forecast(
        nanos, placed.prediction().nanos(instructions, repeats, true) - nanos, placed.recipe());
  }
}

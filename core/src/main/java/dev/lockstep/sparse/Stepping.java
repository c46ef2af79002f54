package dev.lockstep.sparse;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.zeros;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Steps a state until its residual is small, and keeps the residuals. A state is the iterate, its
 * relative residual, and then whatever the method needs.
 *
 * @param start the state for an iterate, with a residual that is worked out afresh
 */
record Stepping(Function<NdArray, List<NdArray>> start, UnaryOperator<List<NdArray>> step) {
  static final int ITERATE = 0;
  static final int RESIDUAL = 1;

  /** The steps in one graph loop, each of which rewrites a record of them all. */
  private static final int BATCH = 256;

  /**
   * A residual that is carried along drifts from the true one, and a method can break down. Either
   * way it starts again from where it is, for as long as that still gains.
   */
  Solution run(
      String method,
      List<NdArray> first,
      double tolerance,
      long limit,
      UnaryOperator<NdArray> answer) {
    List<NdArray> state = first;
    List<Double> residuals = new ArrayList<>(List.of(state.get(RESIDUAL).getDouble()));
    double atStart = residuals.getFirst();
    while (residuals.getLast() > tolerance
        && Double.isFinite(residuals.getLast())
        && residuals.size() <= limit) {
      state = batch(state, tolerance, Math.min(BATCH, limit + 1 - residuals.size()), residuals);
      if (!(residuals.getLast() > tolerance && Double.isFinite(residuals.getLast()))) {
        state = evaluated(start.apply(state.get(ITERATE)));
        residuals.set(residuals.size() - 1, state.get(RESIDUAL).getDouble());
        if (!(residuals.getLast() < atStart)) {
          break;
        }
        atStart = residuals.getLast();
      }
    }
    return new Solution(
        method,
        answer.apply(state.get(ITERATE)).eval(),
        residuals.getLast() <= tolerance,
        residuals.stream().mapToDouble(Double::doubleValue).toArray());
  }

  private List<NdArray> batch(
      List<NdArray> first, double tolerance, long steps, List<Double> residuals) {
    int parts = first.size();
    List<NdArray> all = new ArrayList<>(first);
    all.addAll(List.of(zeros(DType.I32), zeros(BATCH)));
    List<NdArray> last =
        iterate(all.toArray(new NdArray[0]))
            .times(steps)
            .until(state -> {
              NdArray residual = state.get(RESIDUAL).astype(DType.F64);
              return residual.gt(tolerance).and(Lockstep.isfinite(residual)).not();
            })
            .applyAll(state -> {
              List<NdArray> next = new ArrayList<>(step.apply(state.subList(0, parts)));
              NdArray taken = state.get(parts);
              next.addAll(
                  List.of(
                      taken.plus(1),
                      where(arange(BATCH).eq(taken), next.get(RESIDUAL), state.getLast())));
              return next;
            });
    Arrays.stream(last.getLast().toDoubleArray())
        .limit(last.get(parts).getLong())
        .forEach(residuals::add);
    return last.subList(0, parts);
  }

  private static List<NdArray> evaluated(List<NdArray> state) {
    Lockstep.eval(state.toArray(new NdArray[0]));
    return state;
  }
}

package dev.lockstep.plan;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts how many elements of each step would be computed if it were fused into all its users.
 * Users that visit the same indices in the same loop share one evaluation.
 */
final class Demand {
  /** The loop that plain outputs of one shape share. */
  private record OutputLoop(Shape shape) {}

  /** The loop that sibling reductions share. */
  private record ReductionLoop(Shape shape, List<Integer> axes) {}

  private record PieceLoop(int step, int piece) {}

  private Demand() {}

  /** The count for each step; zero for one that no output needs. */
  static double[] of(Program program) {
    List<Map<Object, Double>> loops = new ArrayList<>();
    for (int i = 0; i < program.steps().size(); i++) {
      loops.add(new HashMap<>());
    }
    for (int output : program.outputs()) {
      Shape shape = program.step(output).shape();
      loops.get(output).put(new OutputLoop(shape), (double) shape.size());
    }
    double[] demand = new double[loops.size()];
    for (int at = demand.length - 1; at >= 0; at--) {
      for (double count : loops.get(at).values()) {
        demand[at] += count;
      }
      if (demand[at] > 0) {
        passDown(program, at, demand[at], loops);
      }
    }
    return demand;
  }

  private static void passDown(
      Program program, int at, double demand, List<Map<Object, Double>> loops) {
    Step step = program.step(at);
    // A step in several loops answers for that repetition itself, by being stored or not.
    Object own = loops.get(at).size() == 1 ? loops.get(at).keySet().iterator().next() : at;
    for (int i = 0; i < step.operands().size(); i++) {
      Shape shape = program.step(step.operands().get(i)).shape();
      Map<Object, Double> users = loops.get(step.operands().get(i));
      double once = (double) shape.size();
      switch (step.node()) {
        case Node.Map _ -> {
          double count = Math.min(demand, (double) step.shape().size());
          users.merge(
              shape.equals(step.shape()) ? own : List.of(own, step.shape()), count, Math::max);
        }
        case Node.Reduce reduce -> users.put(new ReductionLoop(shape, reduce.axes()), once);
        case Node.Table _, Node.Product _ -> users.put(new PieceLoop(at, i), once);
        case Node.Assemble _ ->
            users.put(new PieceLoop(at, AlikePieces.in(program, step) ? 0 : i), once);
        case Node.Pack _, Node.Call _ -> users.put(at, once);
        case Node.Scatter _ ->
            users.merge(
                at, i == 0 ? once : program.step(step.operands().get(1)).shape().size(), Math::max);
        case Node.Result result ->
            users.put(
                List.of(result.operation(), step.operands()),
                result.operation() instanceof Node.Scan ? step.shape().size() : once);
        default -> users.put(at, demand);
      }
    }
  }
}

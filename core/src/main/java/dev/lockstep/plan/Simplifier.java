package dev.lockstep.plan;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shares equal steps, and restates long ordered reductions as levels of short ones. */
final class Simplifier {
  private final List<Step> steps = new ArrayList<>();
  private final Map<Step, Integer> known = new HashMap<>();

  private Simplifier() {}

  static Program simplify(Program program) {
    Simplifier simplifier = new Simplifier();
    List<Integer> moved = new ArrayList<>();
    for (Step step : program.steps()) {
      List<Integer> operands = new ArrayList<>(step.operands());
      operands.replaceAll(moved::get);
      Step own = new Step(step.node(), operands, step.shape(), step.type());
      moved.add(
          step.node() instanceof Node.Reduce reduce && !reduce.monoid().commutes()
              ? new OrderedReduction(simplifier, own, reduce).inBlocks()
              : simplifier.add(own));
    }
    List<Integer> outputs = new ArrayList<>(program.outputs());
    outputs.replaceAll(moved::get);
    return new Program(simplifier.steps, outputs);
  }

  Step step(int position) {
    return steps.get(position);
  }

  int add(Step step) {
    Integer earlier = known.putIfAbsent(step, steps.size());
    if (earlier != null) {
      return earlier;
    }
    steps.add(step);
    return steps.size() - 1;
  }
}

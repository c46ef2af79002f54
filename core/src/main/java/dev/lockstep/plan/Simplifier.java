package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shares equal steps, and restates windows and long ordered reductions as plain reductions. */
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
          switch (step.node()) {
            case Node.Window window -> simplifier.window(step, window, operands.getFirst());
            case Node.Reduce reduce when !reduce.monoid().commutes() ->
                new OrderedReduction(simplifier, own, reduce).inBlocks();
            default -> simplifier.add(own);
          });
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

  private int window(Step step, Node.Window window, int source) {
    int rank = step.shape().rank();
    List<Long> extents = step.shape().toList();
    extents.addFirst(window.width());
    List<Affine.Move> moves = new ArrayList<>(Affine.identity(rank).moves());
    moves.addFirst(new Affine.Move(window.axis(), 1));
    Step sliding =
        new Step(
            new Node.View(Affine.of(rank, moves)),
            List.of(source),
            Shape.of(extents),
            steps.get(source).type());
    return add(
        new Step(
            new Node.Reduce(window.monoid(), List.of(0)),
            List.of(add(sliding)),
            step.shape(),
            step.type()));
  }
}

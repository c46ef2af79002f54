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

/** Shares equal steps, and turns each window into reductions of sliding views. */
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
      moved.add(
          step.node() instanceof Node.Window window
              ? simplifier.window(window, operands.getFirst())
              : simplifier.add(new Step(step.node(), operands, step.shape(), step.type())));
    }
    List<Integer> outputs = new ArrayList<>(program.outputs());
    outputs.replaceAll(moved::get);
    return new Program(simplifier.steps, outputs);
  }

  private int add(Step step) {
    Integer earlier = known.putIfAbsent(step, steps.size());
    if (earlier != null) {
      return earlier;
    }
    steps.add(step);
    return steps.size() - 1;
  }

  /** One axis after another, outermost first: then only the window's source needs a halo of rows. */
  private int window(Node.Window window, int source) {
    int result = source;
    for (int axis = 0; axis < window.size().rank(); axis++) {
      long width = window.size().extent(axis);
      if (width > 1) {
        Step input = steps.get(result);
        int rank = input.shape().rank();
        Shape positions = input.shape().with(axis, input.shape().extent(axis) - width + 1);
        long[] extents = new long[rank + 1];
        extents[0] = width;
        System.arraycopy(positions.toArray(), 0, extents, 1, rank);
        List<Affine.Move> moves = new ArrayList<>(Affine.identity(rank).moves());
        moves.addFirst(new Affine.Move(axis, 1));
        int sliding = add(new Step(new Node.View(Affine.of(rank, moves)), List.of(result), Shape.of(extents), input.type()));
        result = add(new Step(new Node.Reduce(window.monoid(), List.of(0)), List.of(sliding), positions, input.type()));
      }
    }
    return result;
  }
}

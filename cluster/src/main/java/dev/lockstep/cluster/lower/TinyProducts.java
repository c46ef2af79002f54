package dev.lockstep.cluster.lower;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Primitive;
import java.util.ArrayList;
import java.util.List;

/**
 * The array API writes a tiny matrix product out as a sum, on which no algorithm could be forced.
 */
final class TinyProducts {
  private TinyProducts() {}

  static Program restored(Program program) {
    List<Step> steps = new ArrayList<>();
    List<Integer> places = new ArrayList<>();
    for (Step step : program.steps()) {
      List<Integer> operands = step.operands().stream().map(places::get).toList();
      if (isProduct(program, step)) {
        Step cube = steps.get(operands.getFirst());
        long[] extents = cube.shape().toArray();
        steps.add(
            new Step(
                new Node.Reshape(),
                cube.operands().subList(0, 1),
                Shape.of(1, extents[0], extents[1]),
                step.type()));
        steps.add(
            new Step(
                new Node.Reshape(),
                cube.operands().subList(1, 2),
                Shape.of(1, extents[1], extents[2]),
                step.type()));
        steps.add(
            new Step(
                new Node.Product(),
                List.of(steps.size() - 2, steps.size() - 1),
                Shape.of(1, extents[0], extents[2]),
                step.type()));
        steps.add(
            new Step(new Node.Reshape(), List.of(steps.size() - 1), step.shape(), step.type()));
      } else {
        steps.add(new Step(step.node(), operands, step.shape(), step.type()));
      }
      places.add(steps.size() - 1);
    }
    return new Program(steps, program.outputs().stream().map(places::get).toList());
  }

  private static boolean isProduct(Program program, Step step) {
    if (step.type().bits() < Integer.SIZE
        || !step.node().equals(new Node.Reduce(Monoids.SUM.over(step.type()), List.of(1)))) {
      return false;
    }
    Step cube = program.step(step.operands().getFirst());
    return cube.node() instanceof Node.Map(Formula formula)
        && formula.asPrimitive() == Primitive.MUL
        && cube.shape().rank() == 3
        && cube.operands().stream()
            .map(operand -> program.step(operand).shape())
            .toList()
            .equals(List.of(cube.shape().with(2, 1), cube.shape().with(0, 1)));
  }
}

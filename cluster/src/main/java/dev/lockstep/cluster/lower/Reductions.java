package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Reductions over the same axes: each processor reduces its block, and groups of them merge. */
final class Reductions {
  private final Lowering lowering;
  private final List<Integer> positions;
  private final List<Step> steps;
  private final List<Integer> axes;
  private final List<Integer> kept;
  private final Layout layout;

  Reductions(Lowering lowering, List<Integer> positions) {
    this.lowering = lowering;
    this.positions = positions;
    this.steps = positions.stream().map(lowering.program::step).toList();
    Shape source = lowering.shapeOf(steps.getFirst().operands().getFirst());
    this.axes = reduceOf(steps.getFirst()).axes();
    this.kept = source.axesOtherThan(axes);
    // Blocks follow one another only along the first axis that is reduced.
    int leading = axes.stream().filter(axis -> source.extent(axis) > 1).findFirst().orElseThrow();
    this.layout =
        steps.stream().allMatch(step -> reduceOf(step).monoid().commutes())
            ? lowering.target.blocksAcross(source, axes)
            : lowering.target.layouts.along(source, leading);
  }

  private static Node.Reduce reduceOf(Step step) {
    return (Node.Reduce) step.node();
  }

  static boolean areSiblings(Program program, Step one, Step other) {
    return other.node() instanceof Node.Reduce reduce
        && reduce.axes().equals(reduceOf(one).axes())
        && program
            .step(one.operands().getFirst())
            .shape()
            .equals(program.step(other.operands().getFirst()).shape());
  }

  List<Variable> results() {
    List<Merge> merges = new ArrayList<>();
    for (Step step : steps) {
      Monoid monoid = reduceOf(step).monoid();
      merges.add(
          Merge.of(
              lowering.out,
              monoid,
              step.shape(),
              new Parameters(lowering, step.operands(), monoid.hasParameters())));
    }
    Region.over(lowering, steps.stream().flatMap(step -> step.operands().stream()).toList(), layout)
        .call(
            "reduce",
            merges.stream().flatMap(merge -> merge.parts().stream()).toList(),
            (local, processor) ->
                layout
                    .boxesOf(processor)
                    .forEach(box ->
                        IntStream.range(0, steps.size())
                            .forEach(i -> reduce(local, steps.get(i), merges.get(i), box))));
    boolean isUsed =
        lowering.program.steps().stream()
            .anyMatch(step -> !Collections.disjoint(step.operands(), positions));
    boolean toAll =
        steps.getFirst().shape().size() == 1
            && lowering.target.options.optimises()
            && (isUsed || lowering.out.isInLoop());
    List<Layout> owners =
        Merging.merged(lowering, merges, Merging.groups(layout, box -> box.select(kept)), toAll);
    return IntStream.range(0, steps.size())
        .mapToObj(i ->
            Merging.finished(
                lowering, merges.get(i), reduceOf(steps.get(i)).monoid().finish(), owners.get(i)))
        .toList();
  }

  private void reduce(Region.Local local, Step step, Merge merge, Box box) {
    Monoid monoid = reduceOf(step).monoid();
    List<Integer> operands = local.over(step.operands(), box);
    for (int part = 0; part < merge.parts().size(); part++) {
      Node partial = new Node.Reduce(monoid.giving(List.of(part)), axes);
      Variable variable = merge.parts().get(part);
      local.task.write(
          local.task.add(partial, box.select(kept).shape(), variable.type(), operands),
          variable,
          box.select(kept));
    }
  }
}

package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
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
    List<Layout> owners = merged(lowering, merges, groups(layout, box -> box.select(kept)), toAll);
    return IntStream.range(0, steps.size())
        .mapToObj(i ->
            finished(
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

  /** The processors whose blocks lead to the same box. */
  static List<Combining.Group> groups(Layout layout, UnaryOperator<Box> result) {
    Map<Box, List<Integer>> members = new LinkedHashMap<>();
    layout
        .pieces()
        .forEach(piece ->
            members
                .computeIfAbsent(result.apply(piece.box()), _ -> new ArrayList<>())
                .add(piece.processor()));
    return members.entrySet().stream()
        .map(each -> new Combining.Group(each.getKey(), each.getValue()))
        .toList();
  }

  /** Emits the collective, and gives where each reduction's states then are. */
  static List<Layout> merged(
      Lowering lowering, List<Merge> merges, List<Combining.Group> groups, boolean toAll) {
    Target target = lowering.target;
    Shape shape = merges.getFirst().parts().getFirst().shape();
    boolean allTakePart = toAll && groups.getFirst().members().size() == target.processors;
    SequencedMap<String, Supplier<Combining>> ways = Combining.ways(merges, groups, allTakePart);
    if (toAll || (shape.size() == 1 && merges.size() == 1)) {
      ways.remove("halving");
    }
    Option<Combining> way = target.cheapest(Choice.REDUCE, ways, Combining::rounds);
    List<Round> rounds = way.value().rounds();
    if (toAll && !allTakePart) {
      rounds.addAll(broadcast(merges, Box.whole(shape), target.processors));
    }
    lowering.out.collective(
        toAll ? Kind.REDUCE_BROADCAST : Kind.REDUCE,
        way.name(),
        rounds,
        merges.stream().flatMap(merge -> merge.variables().stream()).toList(),
        false);
    return IntStream.range(0, merges.size())
        .mapToObj(i -> {
          List<Layout.Piece> pieces = way.value().owners(i);
          boolean isAtRoot = shape.size() == 1 && pieces.getFirst().processor() == Layout.ROOT;
          return toAll
              ? Layout.everywhere(shape)
              : isAtRoot ? Layout.atRoot(shape) : Layout.of(shape, pieces, 1);
        })
        .toList();
  }

  private static List<Round> broadcast(List<Merge> merges, Box box, int processors) {
    List<Round> rounds = new ArrayList<>();
    for (int step = Integer.highestOneBit(processors - 1); step > 0; step /= 2) {
      List<Message> messages = new ArrayList<>();
      for (int from = 0; from + step < processors; from += 2 * step) {
        for (Merge merge : merges) {
          messages.addAll(merge.messages(from, from + step, box));
        }
      }
      rounds.add(new Round.Fixed(messages, Load.NONE, Combining.copying(merges)));
    }
    return rounds;
  }

  static Variable finished(Lowering lowering, Merge merge, Formula finish, Layout owners) {
    Variable result = lowering.out.variable(finish.resultType(0), owners);
    lowering.out.call(
        "finish",
        Work.ofTasks(
            owners.pieces().getFirst().processor(),
            processor -> {
              Task task = new Task();
              for (Box box : owners.boxesOf(processor)) {
                task.write(
                    task.map(
                        finish.only(0),
                        box.shape(),
                        merge.parts().stream().map(part -> task.read(part, box)).toList()),
                    List.of(result),
                    box);
              }
              return task;
            }),
        merge.parts(),
        List.of(result));
    return result;
  }
}

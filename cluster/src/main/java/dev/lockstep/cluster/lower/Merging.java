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
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.scalar.Formula;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Merges the processors' partial states, for reductions, scans, scatters and products. */
final class Merging {
  private Merging() {}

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

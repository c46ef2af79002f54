package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.box.Carries;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each processor scans its block. A parallel prefix of the blocks' totals then gives each its
 * carry.
 */
final class Scans {
  private final Lowering lowering;
  private final Step step;
  private final Node.Scan scan;
  private final Monoid monoid;
  private final int axis;
  private final Layout layout;

  Scans(Lowering lowering, Step step, Node.Scan scan) {
    this.lowering = lowering;
    this.step = step;
    this.scan = scan;
    this.monoid = scan.monoid();
    this.axis = scan.axis();
    Shape shape = step.shape();
    Layout usual = lowering.target.blocksAcross(shape, List.of(axis));
    int other =
        shape.axesOtherThan(List.of(axis)).stream()
            .max(Comparator.comparingLong(shape::extent))
            .orElse(-1);
    // Whole lines need no messages, and are a must for what may not be regrouped.
    this.layout =
        !scan.inSequence()
            ? usual
            : other >= 0
                ? lowering.target.layouts.along(shape, other)
                : Layout.of(shape, Layout.atRoot(shape).pieces(), 1);
  }

  private Box totalOf(Box box) {
    return box.with(axis, 0, 1);
  }

  List<Variable> results() {
    List<Variable> results = lowering.out.variables(monoid.finish().resultTypes(), layout);
    List<Combining.Group> groups = Merging.groups(layout, this::totalOf);
    if (groups.size() == layout.pieces().size()) {
      each(
          "scan",
          results,
          (local, box) ->
              local.task.write(
                  Carries.results(local.task, scan, local.over(step.operands(), box), box.shape()),
                  results,
                  box));
      return results;
    }
    List<Integer> elements =
        step.operands().subList(scan.segmented() ? 1 : 0, step.operands().size());
    Parameters parameters = new Parameters(lowering, elements, monoid.hasParameters());
    Carries scheme = new Carries(scan);
    List<ScalarType> state = scheme.state();
    List<ScalarType> both = Stream.of(state, state).flatMap(List::stream).toList();
    Formula merge = parameters.bound(both, scheme::merged);
    Formula finish = parameters.bound(both, scheme::finished);
    Formula identity = parameters.bound(List.of(), (_, x) -> scheme.identity(x));
    Layout lines = Layout.atRoot(step.shape().with(axis, 1));
    Merge totals = new Merge(lowering.out.variables(state, lines), merge, parameters);
    Merge carries = new Merge(lowering.out.variables(state, lines), merge, parameters);
    List<Variable> all =
        Stream.of(totals.variables(), carries.parts(), results).flatMap(List::stream).toList();
    each(
        "total",
        all,
        (local, box) -> {
          local.task.write(
              scheme.total(local.task, local.over(step.operands(), box), box.shape()),
              totals.parts(),
              totalOf(box));
          local.task.write(
              parameters.map(local.task, identity, totalOf(box).shape(), List.of()),
              carries.parts(),
              totalOf(box));
        });
    prefix(groups, totals, carries, all);
    each(
        "scan",
        all,
        (local, box) -> {
          List<Integer> operands =
              new ArrayList<>(
                  carries.parts().stream()
                      .map(part -> local.task.read(part, totalOf(box)))
                      .toList());
          operands.addAll(scheme.states(local.task, local.over(step.operands(), box), box.shape()));
          local.task.write(parameters.map(local.task, finish, box.shape(), operands), results, box);
        });
    return results;
  }

  private void each(String name, List<Variable> variables, BiConsumer<Region.Local, Box> work) {
    Region.over(lowering, step.operands(), layout)
        .call(
            name,
            variables,
            (local, processor) ->
                layout.boxesOf(processor).forEach(box -> work.accept(local, box)));
  }

  private void prefix(
      List<Combining.Group> groups, Merge totals, Merge carries, List<Variable> variables) {
    int longest = groups.stream().mapToInt(group -> group.members().size()).max().orElseThrow();
    SequencedMap<String, Supplier<List<Round>>> ways = new LinkedHashMap<>();
    ways.put(
        "doubling",
        () ->
            IntStream.iterate(1, gap -> gap < longest, gap -> 2 * gap)
                .mapToObj(gap -> round(groups, totals, carries, gap, gap, 2 * gap < longest))
                .toList());
    if (Integer.bitCount(longest) == 1
        && groups.stream().allMatch(group -> group.members().size() == longest)) {
      ways.put(
          "exchange",
          () ->
              IntStream.iterate(1, gap -> gap < longest, gap -> 2 * gap)
                  .mapToObj(gap -> exchange(groups, totals, carries, gap))
                  .toList());
    }
    if ((long) longest * layout.pieces().size() <= Movement.MOST_MESSAGES / 64) {
      ways.put("direct", () -> List.of(round(groups, totals, carries, 1, longest, false)));
    }
    Option<List<Round>> way = lowering.target.cheapest(Choice.REDUCE, ways, rounds -> rounds);
    lowering.out.collective(Kind.PREFIX, way.name(), way.value(), variables, false);
  }

  /** Partners swap their totals, and so are neighbours on a hypercube. */
  private Round exchange(List<Combining.Group> groups, Merge totals, Merge carries, int gap) {
    List<Message> messages = new ArrayList<>();
    for (Combining.Group group : groups) {
      for (int from = 0; from < group.members().size(); from++) {
        messages.addAll(
            totals.messages(
                group.members().get(from), group.members().get(from ^ gap), group.box()));
      }
    }
    return new Round.Fixed(
        messages,
        Combining.load(List.of(totals), messages, 2),
        (processor, inbox) ->
            totals
                .received(inbox)
                .forEach((box, states) -> {
                  List<Object> other = states.firstEntry().getValue();
                  boolean isEarlier = (states.firstKey() < processor.number()) != scan.reverse();
                  for (Merge own : isEarlier ? List.of(carries, totals) : List.of(totals)) {
                    List<Object> state = own.read(processor, box);
                    own.write(
                        processor,
                        box,
                        own.all(
                            processor,
                            box,
                            isEarlier ? List.of(other, state) : List.of(state, other)));
                  }
                }));
  }

  /**
   * Each sends its total to those that are from {@code nearest} to {@code furthest} places later.
   */
  private Round round(
      List<Combining.Group> groups,
      Merge totals,
      Merge carries,
      int nearest,
      int furthest,
      boolean isFollowed) {
    List<Message> messages = new ArrayList<>();
    for (Combining.Group group : groups) {
      List<Integer> members = scan.reverse() ? group.members().reversed() : group.members();
      for (int from = 0; from < members.size(); from++) {
        for (int to = from + nearest; to <= Math.min(from + furthest, members.size() - 1); to++) {
          messages.addAll(totals.messages(members.get(from), members.get(to), group.box()));
        }
      }
    }
    return new Round.Fixed(
        messages,
        Combining.load(List.of(totals), messages, isFollowed ? 2 : 1),
        (processor, inbox) ->
            totals
                .received(inbox)
                .forEach((box, states) -> {
                  List<Object> before =
                      totals.all(
                          processor,
                          box,
                          List.copyOf((scan.reverse() ? states.descendingMap() : states).values()));
                  for (Merge own : isFollowed ? List.of(carries, totals) : List.of(carries)) {
                    own.write(
                        processor,
                        box,
                        own.all(processor, box, List.of(before, own.read(processor, box))));
                  }
                }));
  }
}

package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Needs;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Windowing;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.schedule.Schedule;
import dev.lockstep.schedule.Schedules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A window by one of Maniatty's schedules, in which partial results are shifted between processors.
 * That pays where a block is smaller than the window. Otherwise a window is local, with a halo.
 */
final class Windows {
  /**
   * The parts of a step, whose value for an index lies {@code offset} further on in the variables.
   */
  private record Value(List<Variable> parts, List<Long> offset) {}

  /** Past this, taking each element in turn is never worth pricing. */
  private static final int FEW = 8;

  private final Lowering lowering;
  private final Step step;
  private final Node.Window window;
  private final Schedule schedule;
  private final Layout layout;
  private final List<Box> boxes;
  private final List<Value> values = new ArrayList<>();
  private final List<Phase> phases = new ArrayList<>();
  private final List<Variable> variables = new ArrayList<>();

  /** Null for a halo. */
  static @Nullable Windowing method(Node.Window window, Target target) {
    long width = window.size().size();
    boolean isLine =
        Arrays.stream(window.size().toArray()).filter(extent -> extent > 1).count() <= 1;
    Windowing own = window.method();
    if (own != null && !target.isForced(Choice.WINDOW)) {
      return own == Windowing.BLOCKS ? null : own;
    }
    String name =
        target.ask(
            Choice.WINDOW,
            width > FEW && target.processors > 1 ? List.of("split", "intersect") : List.of());
    if (name.equals("halo")) {
      return null;
    }
    Windowing method = Windowing.valueOf(name.toUpperCase(Locale.ROOT));
    if (method == Windowing.PREFIX && Long.bitCount(width) != 1) {
      throw new IllegalArgumentException(
          "window=prefix needs powers of two, not an extent of " + width);
    }
    if (method == Windowing.SEQUENTIAL && own == null) {
      // It was built elsewhere, one axis at a time.
      return Windowing.COMMUTATIVE;
    }
    return isLine ? method : Windowing.SEQUENTIAL;
  }

  Windows(Lowering lowering, Step step, Node.Window window) {
    this.lowering = lowering;
    this.step = step;
    this.window = window;
    this.schedule =
        Schedules.of(
            Objects.requireNonNull(method(window, lowering.target)),
            window.size(),
            window.before(),
            window.trait() == Node.Window.Trait.SUBTRACTS);
    Layout usual = lowering.layoutFor(step.operands().getFirst());
    this.layout =
        padded(
            step.operands().getFirst(),
            usual.isInPieces() ? usual : lowering.target.blocksOf(usual.shape()));
    this.boxes = sites();
  }

  /**
   * If the source is an array with a border, that array's layout, in which the outer blocks have
   * the border too.
   */
  private Layout padded(int source, Layout otherwise) {
    Step whole = lowering.program.step(source);
    while (whole.node() instanceof Node.Map
        && lowering.shapeOf(whole.operands().getFirst()).equals(whole.shape())) {
      whole = lowering.program.step(whole.operands().getFirst());
    }
    if (!(whole.node() instanceof Node.Assemble(List<Affine> places))) {
      return otherwise;
    }
    for (int i = 0; i < places.size(); i++) {
      int piece = whole.operands().get(i);
      Affine place = places.get(i);
      if (lowering.shapeOf(piece).equals(step.shape())
          && place.moves().equals(Affine.identity(step.shape().rank()).moves())) {
        Layout inner =
            lowering.isStored(piece) && lowering.variable(piece).layout().isInPieces()
                ? lowering.variable(piece).layout()
                : lowering.target.blocksOf(step.shape());
        return inner.grown(whole.shape(), place.origin()::get);
      }
    }
    return otherwise;
  }

  /** Those at which each step is needed, by the source's indices. */
  private List<Box> sites() {
    Box[] sites = new Box[schedule.steps().size()];
    sites[sites.length - 1] = Box.whole(step.shape());
    for (int at = sites.length - 1; at > 0; at--) {
      Box read =
          schedule.steps().get(at) instanceof Schedule.Fetch fetch
              ? sites[at].movedBy(fetch.distance()::get)
              : sites[at];
      for (int operand : schedule.steps().get(at).operands()) {
        sites[operand] = sites[operand] == null ? read : sites[operand].hull(read);
      }
    }
    return Stream.of(sites).map(box -> box.within(sites[0])).toList();
  }

  List<Variable> results() {
    int parts = window.merge().results().size();
    List<Integer> state = step.operands().subList(0, parts);
    List<Variable> source = lowering.out.variables(window.merge().resultTypes(), layout);
    Region.over(lowering, state, layout)
        .call(
            "map",
            source,
            (local, processor) ->
                layout
                    .boxesOf(processor)
                    .forEach(box ->
                        local.task.write(
                            local.over(state, box).stream()
                                .map(part -> local.task.broadcast(part, box.shape()))
                                .toList(),
                            source,
                            box)));
    Parameters parameters =
        new Parameters(lowering, step.operands().subList(parts, step.operands().size()), true);
    List<ScalarType> both =
        Stream.of(source, source).flatMap(List::stream).map(Variable::type).toList();
    variables.addAll(source);
    variables.addAll(parameters.variables());
    for (Schedule.Step each : schedule.steps()) {
      values.add(
          switch (each) {
            case Schedule.Own _ -> new Value(source, Collections.nCopies(step.shape().rank(), 0L));
            case Schedule.Start start -> started(values.get(start.value()));
            case Schedule.Fetch fetch -> fetched(values.get(fetch.value()), fetch.distance());
            case Schedule.Combine _ ->
                combined(each, parameters, parameters.bound(both, window.merge()::on));
            case Schedule.Remove _ ->
                combined(
                    each,
                    parameters,
                    parameters.bound(both, (x, _) -> List.of(x.get(0).minus(x.get(1)))));
          });
    }
    lowering.out.collective(
        Kind.SHIFT,
        Objects.requireNonNull(method(window, lowering.target)).name().toLowerCase(Locale.ROOT),
        phases,
        variables,
        false);
    Value last = values.getLast();
    return last.parts().stream()
        .map(part -> lowering.cropped(part, layout, boxes.getLast(), last.offset()::get))
        .toList();
  }

  private List<Box> ownSites(int processor, Box sites) {
    return layout.boxesOf(processor).stream()
        .map(sites::intersection)
        .filter(box -> !box.isEmpty())
        .toList();
  }

  private int busiest(Box sites) {
    return Collections.max(
            layout.pieces(),
            Comparator.comparingLong(piece -> piece.box().intersection(sites).size()))
        .processor();
  }

  /** The paper adds its first element to zero, once for all the axes. */
  private Value started(Value value) {
    int source = step.operands().getFirst();
    while (lowering.program.step(source).node() instanceof Node.Map
        && !lowering.program.step(source).operands().isEmpty()) {
      source = lowering.program.step(source).operands().getFirst();
    }
    if (!(lowering.program.step(source).node() instanceof Node.Result(Node.Window _, int _))) {
      Box sites = boxes.get(values.size());
      IntFunction<Load> load =
          processor ->
              new Load((double) ownSites(processor, sites).stream().mapToLong(Box::size).sum(), 0);
      phases.add(
          Work.of(
              load.apply(busiest(sites)),
              processor -> processor.count(load.apply(processor.number()))));
    }
    return value;
  }

  private Value fetched(Value value, List<Long> distance) {
    Box sites = boxes.get(values.size());
    List<Long> offset =
        IntStream.range(0, distance.size())
            .mapToObj(axis -> value.offset().get(axis) + distance.get(axis))
            .toList();
    Needs needs =
        Needs.of(
            layout,
            lowering.target.processors,
            box -> box.intersection(sites).movedBy(offset::get));
    phases.add(
        new Round.Fixed(
            value.parts().stream()
                .flatMap(part ->
                    Objects.requireNonNull(Movement.messages(part, needs, List.of())).stream())
                .toList()));
    return new Value(value.parts(), offset);
  }

  private Value combined(Schedule.Step each, Parameters parameters, Formula formula) {
    Box sites = boxes.get(values.size());
    List<Value> operands = each.operands().stream().map(values::get).toList();
    List<Variable> parts = lowering.out.variables(formula.resultTypes(), layout);
    variables.addAll(parts);
    phases.add(
        Work.ofTasks(
            busiest(sites),
            processor -> {
              Task task = new Task();
              for (Box box : ownSites(processor, sites)) {
                List<Integer> reads =
                    operands.stream()
                        .flatMap(value ->
                            value.parts().stream()
                                .map(part -> task.read(part, box.movedBy(value.offset()::get))))
                        .toList();
                task.write(parameters.map(task, formula, box.shape(), reads), parts, box);
              }
              return task;
            }));
    return new Value(parts, values.getFirst().offset());
  }
}

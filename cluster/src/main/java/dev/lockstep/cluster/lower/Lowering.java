package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Needs;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Spmd;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntToLongFunction;

/** Turns a graph into local plans and collectives, after Danelutto §4. */
final class Lowering {
  final Program program;
  final Target target;
  final Emitter out;
  final Movement movement;
  final Stores stores;
  private final Map<Integer, Variable> variables = new HashMap<>();

  /** The results of each scan, window and loop, by it and its operands. */
  private final Map<List<Object>, List<Variable>> several = new HashMap<>();

  private Lowering(Program program, Emitter out, Movement movement) {
    this.program = program;
    this.target = out.target;
    this.out = out;
    this.movement = movement;
    this.stores = new Stores(program, target);
  }

  /**
   * A whole program.
   *
   * @param residence where its inputs are, and its outputs are to be left
   */
  static Spmd lower(Program program, Target target, Residence residence) {
    Emitter out = new Emitter(target);
    Movement movement = new Movement(out);
    List<Variable> inputs = new ArrayList<>();
    for (Step step : program.steps()) {
      if (step.node() instanceof Node.Input) {
        Layout layout = residence.layoutOf(inputs.size(), target.layoutOf(step.shape()));
        inputs.add(
            layout == null
                ? out.input(step.type(), step.shape())
                : out.variable(step.type(), layout));
      }
    }
    List<Variable> outputs =
        lower(program, inputs, out, movement).stream()
            .map(each ->
                movement.output(each, residence.resultLayout(each.layout(), target.layouts)))
            .toList();
    inputs.addAll(out.constants.keySet());
    return new Spmd(
        target.processors,
        inputs,
        List.copyOf(out.constants.values()),
        out.finish(outputs),
        outputs);
  }

  /** A program or a part of one, whose inputs have variables. Gives those of its outputs. */
  static List<Variable> lower(
      Program program, List<Variable> inputs, Emitter out, Movement movement) {
    Lowering lowering = new Lowering(program, out, movement);
    for (int at = 0; at < program.steps().size(); at++) {
      if (program.step(at).node() instanceof Node.Input input) {
        lowering.variables.put(at, inputs.get(input.slot()));
      }
    }
    for (int at = 0; at < program.steps().size(); at++) {
      if (lowering.stores.isStored(at) && !lowering.variables.containsKey(at)) {
        lowering.store(lowering.withCompanions(at));
      }
    }
    return program.outputs().stream().map(lowering::variable).toList();
  }

  List<Variable> inline(Program part, List<Variable> inputs) {
    return lower(part, inputs, out, movement);
  }

  Shape shapeOf(int step) {
    return program.step(step).shape();
  }

  boolean isStored(int step) {
    return variables.containsKey(step) || stores.isStored(step);
  }

  /** It is computed now, if it has none yet. */
  Variable variable(int step) {
    if (!variables.containsKey(step)) {
      store(List.of(step));
    }
    return Objects.requireNonNull(variables.get(step));
  }

  /** A step in just this layout, computed there if it is not stored anyway. */
  Variable variable(int step, Layout layout) {
    return isStored(step)
        ? movement.moved(variable(step), layout)
        : computed(List.of(step), layout).getFirst();
  }

  private List<Integer> withCompanions(int first) {
    Step step = program.step(first);
    if (stores.isGlobal(first) && !(step.node() instanceof Node.Reduce)) {
      return List.of(first);
    }
    return stores.companions(
        first,
        variables::containsKey,
        other ->
            stores.isGlobal(first)
                ? Reductions.areSiblings(program, step, program.step(other))
                : shapeOf(other).equals(step.shape()));
  }

  private void store(List<Integer> steps) {
    List<Variable> results =
        stores.isGlobal(steps.getFirst())
            ? global(steps)
            : computed(steps, layoutFor(steps.getFirst()));
    for (int i = 0; i < steps.size(); i++) {
      variables.put(steps.get(i), movement.settled(results.get(i)));
    }
  }

  private List<Variable> global(List<Integer> steps) {
    Step step = program.step(steps.getFirst());
    return switch (step.node()) {
      case Node.Reduce _ -> new Reductions(this, steps).results();
      case Node.Map _ -> List.of(new Lookups(this, step).result());
      case Node.Product _ -> List.of(new Products(this, step).result());
      case Node.Scatter scatter -> List.of(new Scatters(this, step, scatter).result());
      case Node.Pack _ -> List.of(Packs.packed(this, step));
      case Node.Call(Routine routine) -> List.of(called(step, routine));
      case Node.Result(Node.Several operation, int index) ->
          List.of(resultsOf(step, operation).get(index));
      default -> throw new IllegalStateException(step.node() + " has no variable");
    };
  }

  private List<Variable> resultsOf(Step step, Node.Several operation) {
    List<Object> key = List.of(operation, step.operands());
    List<Variable> results = several.get(key);
    if (results == null) {
      results =
          switch (operation) {
            case Node.Scan scan -> new Scans(this, step, scan).results();
            case Node.Window window -> new Windows(this, step, window).results();
            case Node.Loop loop -> new Loops(this, step, loop).results();
          };
      several.put(key, results);
    }
    return results;
  }

  /** A routine without an algorithm of its own here is its portable body. */
  private Variable called(Step step, Routine routine) {
    if (routine.name() == Routine.Name.SORT || routine.name() == Routine.Name.ARGSORT) {
      return new Sorts(this, step, routine).result();
    }
    if (routine.name() == Routine.Name.LABEL) {
      return new Labels(this, step, routine).result();
    }
    Routine.Body body = routine.body().get();
    List<Variable> inputs = new ArrayList<>(step.operands().stream().map(this::variable).toList());
    for (Step each : body.program().steps()) {
      if (each.node() instanceof Node.Input input && input.slot() >= step.operands().size()) {
        inputs.add(out.input(each.type(), each.shape()));
        out.constants.put(
            inputs.getLast(), body.constants().get(input.slot() - step.operands().size()));
      }
    }
    return inline(body.program(), inputs).getFirst();
  }

  private List<Variable> computed(List<Integer> steps, Layout layout) {
    Region region = new Region(this, Set.copyOf(steps));
    steps.forEach(step -> region.want(step, Needs.of(layout, target.processors)));
    List<Variable> results =
        out.variables(steps.stream().map(step -> program.step(step).type()).toList(), layout);
    boolean isDealt = layout.pieces().size() > 2 * target.processors;
    if (isDealt) {
      region.loadInto(layout);
    }
    region.call(
        isDealt ? "map, dealt out in thin stripes" : "map",
        results,
        (local, processor) ->
            layout
                .boxesOf(processor)
                .forEach(box ->
                    local.task.write(
                        steps.stream().map(step -> local.get(step, box)).toList(), results, box)));
    return results;
  }

  /**
   * Uneven work is dealt out. Otherwise a map stays where an operand lies, if that is spread well.
   */
  Layout layoutFor(int first) {
    Shape shape = shapeOf(first);
    Layout usual = target.layoutOf(shape);
    Layout found = usual;
    Deque<Integer> pending = new ArrayDeque<>(List.of(first));
    Set<Integer> seen = new HashSet<>(pending);
    while (!pending.isEmpty() && usual.isInPieces()) {
      int at = pending.remove();
      Variable known = variables.get(at);
      if (known != null) {
        boolean suits =
            known.layout().isInPieces()
                && 2 * known.layout().pieces().size() >= usual.pieces().size();
        found = suits && found.placesAs(usual) ? known.layout() : found;
      } else if (program.step(at).node() instanceof Node.Map map) {
        if (map.formula().isUnpredictable() && !target.isForced(Choice.LAYOUT)) {
          return target.layouts.cyclic(shape);
        }
        program.step(at).operands().stream()
            .filter(operand -> shapeOf(operand).equals(shape) && seen.add(operand))
            .forEach(pending::add);
      }
    }
    return found;
  }

  /** One box of a variable, as an array of its own that stays where it lies. */
  Variable cropped(Variable variable, Layout owners, Box box, IntToLongFunction offset) {
    Variable result = out.variable(variable.type(), owners.cropped(box));
    Work copy =
        Work.of(
            Load.NONE,
            processor ->
                processor.set(
                    result,
                    result.layout().boxesOf(processor.number()).stream()
                        .map(own ->
                            new Block(
                                own,
                                processor
                                    .read(
                                        variable,
                                        own.movedBy(
                                            axis -> box.start(axis) + offset.applyAsLong(axis)))
                                    .elements()))
                        .toList()));
    out.call("keep", copy, List.of(variable, result));
    return result;
  }
}

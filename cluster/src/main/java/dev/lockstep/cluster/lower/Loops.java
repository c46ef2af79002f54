package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A loop, whose state stays where it lies from turn to turn. Several turns in one body need halos
 * that are so much deeper, and so fewer messages.
 */
final class Loops {
  private final Lowering lowering;
  private final Step step;
  private final Node.Loop loop;

  Loops(Lowering lowering, Step step, Node.Loop loop) {
    this.lowering = lowering;
    this.step = step;
    this.loop = loop;
  }

  List<Variable> results() {
    List<Variable> inputs =
        step.operands().stream().skip(Node.Loop.STATE).map(lowering::variable).toList();
    int stride =
        loop.isStencil()
            ? Integer.parseInt(
                lowering.target.ask(
                    Choice.HALO, lowering.target.processors > 1 ? Choice.HALO.values : List.of()))
            : 1;
    List<Variable> state = repeated(inputs.subList(0, loop.parts()), inputs, stride, 0);
    return stride == 1 ? state : repeated(state, inputs, 1, stride);
  }

  private Variable scalar(int operand) {
    return lowering.movement.everywhere(lowering.variable(step.operands().get(operand)));
  }

  private Layout homeOf(Shape shape) {
    Layout usual = lowering.target.layoutOf(shape);
    return lowering.target.options.optimises() || usual.isEverywhere()
        ? usual
        : Layout.atRoot(shape);
  }

  private List<Variable> repeated(
      List<Variable> first, List<Variable> inputs, int stride, int leftOverFrom) {
    Emitter out = lowering.out;
    List<Variable> sources =
        new ArrayList<>(
            first.stream()
                .map(each -> lowering.movement.moved(each, homeOf(each.shape())))
                .toList());
    sources.add(scalar(Node.Loop.DONE));
    List<Variable> state =
        sources.stream().map(each -> out.variable(each.type(), each.layout())).toList();
    Variable limit = scalar(Node.Loop.LIMIT);
    Variable progress = scalar(Node.Loop.PROGRESS);

    Emitter inner = new Emitter(out);
    Movement movement = lowering.movement.in(inner);
    state.forEach(inner::adopt);
    List<Variable> given = new ArrayList<>(state.subList(0, loop.parts()));
    given.addAll(inputs.subList(loop.parts(), inputs.size()));
    List<Variable> outputs = Lowering.lower(loop.unrolled(stride), given, inner, movement);
    List<Variable> next =
        IntStream.range(0, outputs.size())
            .mapToObj(i -> movement.moved(outputs.get(i), state.get(i).layout()))
            .toList();
    inner.emit(new Instruction.Assign(state.subList(0, next.size()), next));
    List<Instruction> body = inner.finish(state);
    state.forEach(out::adopt);

    out.emit(new Instruction.Assign(state, sources));
    out.emit(
        new Instruction.Loop(
            limit, state.getLast(), progress, loop.hasCondition(), stride, leftOverFrom, body));
    // New names, since what was sent of the state is out of date.
    List<Variable> results =
        first.stream().map(each -> out.variable(each.type(), homeOf(each.shape()))).toList();
    out.emit(new Instruction.Assign(results, state.subList(0, loop.parts())));
    return results;
  }
}

package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Partial states, and how two of them become one.
 *
 * @param formula from an earlier state and a later one
 */
record Merge(List<Variable> parts, Formula formula, Parameters parameters) {
  /** For a monoid whose states are in new variables. */
  static Merge of(Emitter out, Monoid monoid, Shape shape, Parameters parameters) {
    List<ScalarType> both =
        Stream.of(monoid.state(), monoid.state()).flatMap(List::stream).toList();
    return new Merge(
        out.variables(monoid.state(), Layout.atRoot(shape)),
        parameters.bound(both, monoid.merge()::on),
        parameters);
  }

  List<Variable> variables() {
    return Stream.concat(parts.stream(), parameters.variables().stream()).toList();
  }

  List<Message> messages(int from, int to, Box box) {
    return parts.stream().map(part -> new Message(from, to, part, box)).toList();
  }

  /** For one merge of a box. */
  double operations(Box box) {
    return (double) box.size()
        * IntStream.range(0, parts.size()).map(part -> formula.only(part).cost()).sum();
  }

  List<Object> read(Processor processor, Box box) {
    return parts.stream().map(part -> processor.read(part, box).elements()).toList();
  }

  void write(Processor processor, Box box, List<Object> state) {
    for (int i = 0; i < parts.size(); i++) {
      processor.replace(parts.get(i), new Block(box, state.get(i)));
    }
  }

  /** The states that have come, by their box and then their sender. */
  Map<Box, TreeMap<Integer, List<Object>>> received(List<Parcel> inbox) {
    Map<Box, TreeMap<Integer, List<Object>>> states = new LinkedHashMap<>();
    for (Variable part : parts) {
      for (Parcel parcel : inbox) {
        if (parcel.variable() == part.id()) {
          states
              .computeIfAbsent(parcel.block().box(), _ -> new TreeMap<>())
              .computeIfAbsent(parcel.from(), _ -> new ArrayList<>())
              .add(parcel.block().elements());
        }
      }
    }
    return states;
  }

  /** In pairs, so that a long sum of floats does not stall. */
  List<Object> all(Processor processor, Box box, List<List<Object>> states) {
    if (states.size() == 1) {
      return states.getFirst();
    }
    Task task = new Task();
    List<Integer> operands = new ArrayList<>();
    int half = Integer.highestOneBit(states.size() - 1);
    for (List<List<Object>> side :
        List.of(states.subList(0, half), states.subList(half, states.size()))) {
      List<Object> state = all(processor, box, side);
      IntStream.range(0, parts.size())
          .forEach(i -> operands.add(task.given(parts.get(i).type(), box.shape(), state.get(i))));
    }
    return task.evaluate(processor, parameters.map(task, formula, box.shape(), operands));
  }
}

package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Snapshot;
import dev.lockstep.graph.Storage;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Builds call nodes, whose portable bodies are written on the array API. */
final class Routines {
  private Routines() {}

  /** The body must hold no array, since plans are cached with it. */
  static NdArray call(
      Routine.Name name,
      NdArray operand,
      Shape shape,
      ScalarType type,
      UnaryOperator<NdArray> body,
      Long... attributes) {
    return call(name, List.of(operand), shape, type, all -> body.apply(all.getFirst()), attributes);
  }

  static NdArray call(
      Routine.Name name,
      List<NdArray> operands,
      Shape shape,
      ScalarType type,
      Function<List<NdArray>, NdArray> body,
      Long... attributes) {
    List<Value> parameters =
        operands.stream()
            .map(operand -> Value.parameter(operand.extents(), operand.type()))
            .toList();

    Routine routine = new Routine(name, List.of(attributes), () -> trace(body, parameters));
    return NdArray.of(new Node.Call(routine), shape, type, operands.toArray(new NdArray[0]));
  }

  private static Routine.Body trace(Function<List<NdArray>, NdArray> body, List<Value> parameters) {
    List<Value> result =
        List.of(body.apply(parameters.stream().map(NdArray::new).toList()).value());
    Snapshot snapshot = Snapshot.of(parameters, result);
    List<Storage> inputs = Arrays.asList(snapshot.storages());
    return new Routine.Body(
        snapshot.program(result), List.copyOf(inputs.subList(parameters.size(), inputs.size())));
  }
}

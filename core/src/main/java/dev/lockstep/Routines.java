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
    Shape given = operand.extents();
    ScalarType givenType = operand.type();
    boolean canFail = name == Routine.Name.RANK_LISTS || name == Routine.Name.LABEL_CYCLES;
    Routine routine =
        new Routine(
            name,
            List.of(attributes),
            canFail,
            () -> trace(body, Value.parameter(given, givenType)));
    return NdArray.of(new Node.Call(routine), shape, type, operand);
  }

  private static Routine.Body trace(UnaryOperator<NdArray> body, Value parameter) {
    List<Value> result = List.of(body.apply(new NdArray(parameter)).value());
    Snapshot snapshot = Snapshot.of(List.of(parameter), result);
    List<Storage> inputs = Arrays.asList(snapshot.storages());
    return new Routine.Body(
        snapshot.program(result), List.copyOf(inputs.subList(1, inputs.size())));
  }
}

package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.lift.Lifted;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Java values as the 0-d operands of a formula: numbers, functions and tables. */
final class Parameters {
  private Parameters() {}

  /** What a lambda captured, as operands. */
  static List<NdArray> capturedBy(Lifted lifted) {
    List<NdArray> operands = new ArrayList<>();
    for (Object value : lifted.parameters()) {
      operands.add(of(value));
    }
    return operands;
  }

  /** A number's range is left open, so that no new value needs a new kernel. */
  static NdArray of(Object value) {
    if (value instanceof Lifted.Function function) {
      return NdArray.stored(Shape.SCALAR, ScalarType.REFERENCE, new HeapStorage(function.target()));
    }
    if (value instanceof Character character) {
      return NdArray.stored(
          Shape.SCALAR,
          ScalarType.U16,
          new HeapStorage(new short[] {(short) character.charValue()}));
    }
    if (value instanceof char[] letters) {
      short[] bits = new short[letters.length];
      IntStream.range(0, bits.length).forEach(i -> bits[i] = (short) letters[i]);
      return table(Lockstep.wrap(bits));
    }
    if (value.getClass().isArray()) {
      return table(JavaArrays.isFlat(value) ? Lockstep.wrap(value) : JavaArrays.copyOf(value));
    }
    Object one = JavaArrays.holding(value);
    return NdArray.stored(
        Shape.SCALAR, ScalarType.storedAs(one.getClass().componentType()), new HeapStorage(one));
  }

  static NdArray table(NdArray elements) {
    return NdArray.of(new Node.Table(), Shape.SCALAR, ScalarType.REFERENCE, elements);
  }
}

package dev.lockstep;

import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A {@link Combiner} that is applied to some arrays: a monoid, and the operands of its node. */
record Combination(Monoid monoid, List<NdArray> values, List<NdArray> parameters) {
  static Combination of(Monoids monoid, NdArray... values) {
    return new Combination(
        monoid.over(Stream.of(values).map(NdArray::type).toArray(ScalarType[]::new)),
        List.of(values),
        List.of());
  }

  NdArray[] operandsAfter(NdArray... first) {
    List<NdArray> operands = new ArrayList<>(List.of(first));
    operands.addAll(values);
    operands.addAll(parameters);
    return operands.toArray(new NdArray[0]);
  }

  /** The result for no elements at all, as a 0-d array. */
  NdArray ofNothing() {
    List<NdArray> operands = new ArrayList<>(parameters);
    operands.addAll(
        0, values.stream().map(value -> Scalars.exactly("identity", 0, value.type())).toList());
    return Elementwise.map(
        "identity", operands, x -> monoid.finish().on(monoid.identity().on(x)).getFirst());
  }
}

package dev.lockstep;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.lift.Contract;
import dev.lockstep.lift.Form;
import dev.lockstep.lift.Lifted;
import dev.lockstep.lift.Lifter;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A user's associative operator, on primitives or on records.
 *
 * @param identity its scalars, boxed
 */
record UserOperator(Serializable lambda, Contract contract, List<Object> identity) {
  /** Tracing a monoid takes longer than reducing a small array. */
  private static final BoundedCache<Key, Monoid> MONOIDS =
      new BoundedCache<>(1 << 12, key -> key.operator().terms().size());

  private record Key(Formula operator, List<ScalarType> parameters) {}

  /** {@code twice} is the identity combined with itself. */
  static UserOperator of(
      Class<?> type, Serializable lambda, Form form, Object identity, Object twice) {
    List<Object> parts = form.scalarsOf(identity);
    List<Object> again = form.scalarsOf(twice);
    for (int i = 0; i < parts.size(); i++) {
      // A starting value in its place would be counted once for each lane and block.
      if (!parts.get(i).equals(again.get(i)) && !(isZero(parts.get(i)) && isZero(again.get(i)))) {
        throw Errors.argument(
            "combiner",
            "%s is not the operator's identity: with itself it gives %s"
                .formatted(identity, twice));
      }
    }
    return new UserOperator(
        lambda, new Contract(Mapping.methodOf(type), List.of(form, form), form), parts);
  }

  private static boolean isZero(Object value) {
    return value instanceof Number number && number.doubleValue() == 0;
  }

  /** A zero is built into the code, where it often saves a step. */
  private static NdArray operand(Object part) {
    NdArray stored = Parameters.of(part);
    return List.of(0, 0L, 0f, 0.0).contains(part)
        ? Elementwise.cached(
            "identity", "zero", stored.type(), List.of(stored), x -> x.getFirst().constant(0))
        : stored;
  }

  Combination on(String name, List<NdArray> arrays) {
    List<ScalarType> types = Form.scalars(List.of(contract.result()));
    if (arrays.size() != types.size()) {
      throw Errors.argument(
          name,
          "the combiner works on %d arrays at once, not %d".formatted(types.size(), arrays.size()));
    }
    List<NdArray> values = new ArrayList<>();
    for (NdArray array : arrays) {
      values.add(Mapping.widened(name, array, types.get(values.size())));
    }
    Lifted lifted = Lifter.lift(lambda, contract);
    List<NdArray> parameters = new ArrayList<>();
    identity.forEach(part -> parameters.add(operand(part)));
    List<ScalarType> captured = new ArrayList<>();
    for (NdArray parameter : Parameters.capturedBy(lifted)) {
      parameters.add(parameter);
      captured.add(parameter.type());
    }
    Monoid monoid =
        MONOIDS.get(
            new Key(lifted.formula(), captured),
            key -> Monoid.of("lambda", key.operator(), key.parameters()));
    return new Combination(monoid, values, parameters);
  }
}

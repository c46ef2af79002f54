package dev.lockstep;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.lift.Lifted;
import dev.lockstep.lift.Lifter;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A user's associative operator, with its identity.
 *
 * @param twice the identity combined with itself
 */
record Operator(Class<?> type, Serializable lambda, Number identity, Number twice) {
  private record Key(Formula operator, List<ScalarType> parameters) {}

  /** Tracing a monoid takes longer than reducing a small array. */
  private static final BoundedCache<Key, Monoid> MONOIDS =
      new BoundedCache<>(1 << 12, key -> key.operator().terms().size());

  static Operator of(double identity, Lambda.Double2 lambda) {
    return new Operator(Lambda.Double2.class, lambda, identity, lambda.apply(identity, identity));
  }

  static Operator ofFloats(float identity, Lambda.Float2 lambda) {
    return new Operator(Lambda.Float2.class, lambda, identity, lambda.apply(identity, identity));
  }

  static Operator ofInts(int identity, Lambda.Int2 lambda) {
    return new Operator(Lambda.Int2.class, lambda, identity, lambda.apply(identity, identity));
  }

  static Operator ofLongs(long identity, Lambda.Long2 lambda) {
    return new Operator(Lambda.Long2.class, lambda, identity, lambda.apply(identity, identity));
  }

  /** A monoid and the operands of its node: the values, the identity and the parameters. */
  record Applied(Monoid monoid, List<NdArray> operands) {}

  Applied on(String name, NdArray values) {
    // A starting value in its place would be counted once for each lane and block.
    if (!twice.equals(identity) && !(twice.doubleValue() == 0 && identity.doubleValue() == 0)) {
      throw Errors.argument(
          name,
          "%s is not the operator's identity: with itself it gives %s".formatted(identity, twice));
    }
    NdArray neutral = Mapping.parameter(identity);
    Lifted lifted = Lifter.lift(lambda, Mapping.contract(type, neutral.type()));
    List<NdArray> parameters = Mapping.parameters(lifted);
    List<NdArray> operands =
        new ArrayList<>(List.of(Mapping.widened(name, values, neutral.type()), neutral));
    operands.addAll(parameters);
    return new Applied(
        MONOIDS.get(
            new Key(lifted.formula(), parameters.stream().map(NdArray::type).toList()),
            key -> Monoid.of("lambda", key.operator(), key.parameters())),
        operands);
  }
}

package dev.lockstep;

import dev.lockstep.lift.Form;
import dev.lockstep.lift.Lifter;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An associative way to combine elements, for scans, segments, scatters and linked lists. It need
 * not commute: operands always keep their order.
 *
 * <p>Your own operator is lifted as by {@link Lockstep#map(NdArray, Lambda.Double1)}. Its identity
 * must leave every value as it is, and may be used any number of times.
 */
public final class Combiner {
  /** Integers and bools add up as i64, except in a scatter, which keeps its target's type. */
  public static final Combiner SUM = new Combiner(Monoids.SUM, null);

  public static final Combiner PROD = new Combiner(Monoids.PROD, null);

  /** NaN wins. For bools this is "all", and {@link #MAX} is "any". */
  public static final Combiner MIN = new Combiner(Monoids.MIN, null);

  public static final Combiner MAX = new Combiner(Monoids.MAX, null);

  /** The earlier of two, or zero for none. As a scan, it copies each segment's first element. */
  public static final Combiner FIRST = new Combiner(Monoids.FIRST, null);

  public static final Combiner LAST = new Combiner(Monoids.LAST, null);

  private final @Nullable Monoids builtIn;
  private final @Nullable UserOperator operator;

  private Combiner(@Nullable Monoids builtIn, @Nullable UserOperator operator) {
    this.builtIn = builtIn;
    this.operator = operator;
  }

  public static Combiner of(double identity, Lambda.Double2 operator) {
    return own(
        Lambda.Double2.class, operator, double.class, identity, operator.apply(identity, identity));
  }

  public static Combiner ofFloats(float identity, Lambda.Float2 operator) {
    return own(
        Lambda.Float2.class, operator, float.class, identity, operator.apply(identity, identity));
  }

  public static Combiner ofInts(int identity, Lambda.Int2 operator) {
    return own(
        Lambda.Int2.class, operator, int.class, identity, operator.apply(identity, identity));
  }

  public static Combiner ofLongs(long identity, Lambda.Long2 operator) {
    return own(
        Lambda.Long2.class, operator, long.class, identity, operator.apply(identity, identity));
  }

  /** For tuples, with one array for each primitive in the record. See {@link Lockstep#scan}. */
  public static <R extends Record> Combiner ofRecords(R identity, Lambda.Records<R> operator) {
    return own(
        Lambda.Records.class,
        operator,
        identity.getClass(),
        identity,
        operator.apply(identity, identity));
  }

  private static Combiner own(
      Class<?> type, Serializable lambda, Class<?> values, Object identity, Object twice) {
    return new Combiner(null, UserOperator.of(type, lambda, Form.of(values), identity, twice));
  }

  boolean is(Monoids monoid) {
    return builtIn == monoid;
  }

  /** Whether it is a user's operator that only adds in this type. */
  boolean isSumOf(ScalarType type) {
    if (operator == null) {
      return false;
    }
    Formula formula = Lifter.lift(operator.lambda(), operator.contract()).formula();
    return formula.asPrimitive() == Primitive.ADD && formula.resultType(0) == type;
  }

  /** The monoid on the arrays' own types, or on those that a user's operator takes. */
  Combination on(String name, List<NdArray> arrays) {
    if (operator != null) {
      return operator.on(name, arrays);
    }
    if (arrays.size() != 1) {
      throw Errors.argument(
          name, "only a combiner of records works on " + arrays.size() + " arrays at once");
    }
    return Combination.of(Objects.requireNonNull(builtIn), arrays.getFirst());
  }

  /** The same with NumPy's types for running sums and products. */
  Combination running(String name, List<NdArray> arrays) {
    if (arrays.size() != 1 || !(is(Monoids.SUM) || is(Monoids.PROD))) {
      return on(name, arrays);
    }
    NdArray x = arrays.getFirst();
    return is(Monoids.SUM) && x.type().isFloat()
        ? Combination.of(Monoids.RUNNING_SUM, x)
        : on(name, List.of(Promotion.widened(x)));
  }
}

package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what lies outside a lambda while it is lifted, and gives each value its symbol. */
final class Captures {
  private final FormulaBuilder builder;
  private final int firstParameter;
  private final List<Reads.Read> steps = new ArrayList<>();
  private final List<Object> assumptions = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();
  private final Map<Reads.Read, Integer> known = new HashMap<>();

  Captures(Object lambda, FormulaBuilder builder, int firstParameter) {
    this.builder = builder;
    this.firstParameter = firstParameter;
    values.add(lambda);
  }

  Symbol.Outside lambda() {
    return new Symbol.Outside(Reads.LAMBDA, Objects.requireNonNull(values.getFirst()));
  }

  Reads reads() {
    return new Reads(steps, assumptions);
  }

  List<@Nullable Object> values() {
    return values;
  }

  /** Takes a step once, and numbers its value. */
  private int take(Reads.Read read) {
    Integer earlier = known.get(read);
    if (earlier != null) {
      return earlier;
    }
    Object value = Reads.take(read, values);
    known.put(read, values.size());
    steps.add(read);
    assumptions.add(Reads.assumption(read, value));
    values.add(value);
    return values.size() - 1;
  }

  Expr parameter(int read, ScalarType type) {
    return builder.argument(firstParameter + read, type);
  }

  /** The symbol for a value, which is a primitive if its declared type says so. */
  Symbol read(Reads.Read read, boolean primitive) {
    int number = take(read);
    Object value = values.get(number);
    if (value == null) {
      return new Symbol.Null();
    }
    Class<?> unboxed = JavaTypes.unboxed(value.getClass());
    if (unboxed.isPrimitive()) {
      Expr scalar = JavaTypes.held(parameter(number, JavaTypes.scalar(unboxed)));
      return primitive ? new Symbol.Scalar(scalar) : new Symbol.Boxed(value.getClass(), scalar);
    }
    List<Integer> extents = Tables.extents(value);
    if (extents == null) {
      return new Symbol.Outside(number, value);
    }
    List<Expr> lengths = new ArrayList<>();
    for (int extent : extents) {
      int length = take(new Reads.Length(number, lengths.size()));
      lengths.add(
          Reads.isFixed(extent)
              ? builder.literal(ScalarType.I32, extent)
              : builder.argument(
                  firstParameter + length, ScalarType.I32, new Range(1, Integer.MAX_VALUE)));
    }
    return new Symbol.Table(
        value.getClass(),
        parameter(number, ScalarType.REFERENCE),
        lengths,
        builder.literal(ScalarType.I32, 0));
  }

  /** A serializable lambda as the method behind it and the values that it captured. */
  Symbol.Closure open(Symbol.Outside lambda) {
    SerializedLambda parts = Lambdas.open(lambda.sample());
    DirectMethodHandleDesc target =
        MethodHandleDesc.of(
            DirectMethodHandleDesc.Kind.valueOf(parts.getImplMethodKind()),
            ClassDesc.ofInternalName(parts.getImplClass()),
            parts.getImplMethodName(),
            parts.getImplMethodSignature());
    List<Symbol> captured = new ArrayList<>();
    for (int i = 0; i < parts.getCapturedArgCount(); i++) {
      // One that captures nothing is never opened again, since its class tells all.
      int opened = take(new Reads.Opened(lambda.read()));
      captured.add(
          read(
              new Reads.Captured(opened, i),
              target.invocationType().parameterType(i).isPrimitive()));
    }
    Class<?> type = lambda.sample().getClass();
    return new Symbol.Closure(
        type, type, parts.getFunctionalInterfaceMethodName(), target, captured);
  }
}

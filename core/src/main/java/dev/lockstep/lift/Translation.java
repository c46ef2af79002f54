package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the lifter made of a lambda, without the values that it captured.
 *
 * @param parameters for each of the formula's parameters, which of the reads gives it
 * @param opaque null if it was lifted
 */
record Translation(
    Contract contract,
    Formula formula,
    Reads reads,
    List<Integer> parameters,
    ClassFiles.Versions versions,
    Op.@Nullable Opaque opaque) {

  static Translation of(Interpreter interpreter, Contract contract, List<Expr> arguments) {
    FormulaBuilder builder = interpreter.builder;
    Captures captures = interpreter.captures;
    List<Expr> results;
    Expr needed;
    Op.Opaque opaque = null;
    try {
      results = Boundary.run(interpreter, contract, arguments);
      needed = interpreter.throwing();
    } catch (Unliftable stop) {
      results =
          Form.scalars(List.of(contract.result())).stream()
              .map(type -> builder.literal(type, 0))
              .toList();
      needed = builder.literal(ScalarType.BOOL, 1);
      opaque =
          new Op.Opaque(
              stop.explanation(),
              captures.lambda().type().getName(),
              contract.isFlat() ? describe(contract.method()) : null);
    }
    List<Expr> guarded = new ArrayList<>();
    for (Expr result : results) {
      List<Expr> operands =
          new ArrayList<>(
              List.of(needed, result, captures.parameter(Reads.LAMBDA, ScalarType.REFERENCE)));
      operands.addAll(arguments);
      guarded.add(builder.add(new Op.Call(guarded.size(), opaque), result.type(), operands));
    }
    List<Integer> parameters = new ArrayList<>();
    Formula formula = withoutGaps(builder.build(guarded), arguments.size(), parameters);
    return new Translation(
        contract, formula, captures.reads(), parameters, interpreter.classes.versions(), opaque);
  }

  private static DirectMethodHandleDesc describe(Method method) {
    return MethodHandleDesc.ofMethod(
        DirectMethodHandleDesc.Kind.INTERFACE_VIRTUAL,
        ClassDesc.ofDescriptor(method.getDeclaringClass().descriptorString()),
        method.getName(),
        ClassFiles.typeOf(method));
  }

  /** Numbers the parameters that are really used, so that no other table is copied. */
  private static Formula withoutGaps(Formula formula, int arguments, List<Integer> used) {
    return formula.rewrite((builder, term, operands) -> {
      if (term.op() instanceof Op.Argument argument && argument.index() >= arguments) {
        used.add(argument.index() - arguments);
        return builder.argument(arguments + used.size() - 1, term.type(), argument.range());
      }
      return builder.add(term.op(), term.type(), operands);
    });
  }

  /** This translation for another instance of the class, or null if it does not hold there. */
  @Nullable Lifted bind(Serializable lambda, Contract wanted) {
    List<@Nullable Object> values =
        contract.equals(wanted) && versions.areCurrent() ? reads.repeat(lambda) : null;
    return values == null ? null : bind(values);
  }

  Lifted bind(List<@Nullable Object> values) {
    IdentityHashMap<Object, Object> copies = new IdentityHashMap<>(4);
    List<Object> bound = new ArrayList<>();
    for (int read : parameters) {
      Object value = Objects.requireNonNull(values.get(read));
      bound.add(
          read == Reads.LAMBDA
              ? new Lifted.Function(function(value, values, copies))
              : Tables.holdsPrimitives(value)
                  ? Objects.requireNonNull(Tables.copy(value, copies))
                  : value);
    }
    return new Lifted(formula, bound);
  }

  private Object function(
      Object lambda, List<@Nullable Object> values, IdentityHashMap<Object, Object> copies) {
    if (opaque == null) {
      return new Fallback(this, values, copies);
    }
    Object fixed =
        values.stream().anyMatch(Tables::holdsPrimitives)
            ? Lambdas.withArraysCopied(lambda, copies)
            : lambda;
    return opaque.method() != null ? fixed : new ReflectiveCallee(fixed, contract);
  }
}

package dev.lockstep;

import dev.lockstep.graph.Shape;
import dev.lockstep.lift.Contract;
import dev.lockstep.lift.Form;
import dev.lockstep.lift.Lifted;
import dev.lockstep.lift.Lifter;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Builds nodes from users' lambdas. */
final class Mapping {
  /** The only method of each interface in {@link Lambda}. */
  private static final ClassValue<Method> METHODS =
      new ClassValue<>() {
        @Override
        protected Method computeValue(Class<?> type) {
          return type.getMethods()[0];
        }
      };

  private static final int MAX_REUSED = 4;

  private Mapping() {}

  static <F extends Serializable> NdArray map(
      String name, DType result, Class<F> type, F lambda, NdArray... arrays) {
    Contract contract = contract(type, result.scalar);
    ScalarType taken = Form.scalars(contract.arguments()).getFirst();
    List<NdArray> operands = new ArrayList<>();
    for (NdArray array : arrays) {
      operands.add(widened(name, array, taken));
    }
    return apply(name, lambda, contract, operands).getFirst();
  }

  /** A node for each scalar of the result. They share their work where they are fused. */
  static List<NdArray> apply(
      String name, Serializable lambda, Contract contract, List<NdArray> arguments) {
    Lifted lifted = Lifter.lift(lambda, contract);
    List<NdArray> operands = new ArrayList<>(arguments);
    operands.addAll(Parameters.capturedBy(lifted));
    List<NdArray> results = new ArrayList<>();
    for (int i = 0; i < lifted.formula().results().size(); i++) {
      List<NdArray> own = new ArrayList<>(operands);
      results.add(Elementwise.node(name, own, afterOthers(lifted.formula(), i, results, own)));
    }
    return results;
  }

  /**
   * One result, which takes any earlier one that it is made from as a further operand. The planner
   * can then store that one, if they do not end up in one kernel.
   */
  private static Formula afterOthers(
      Formula all, int result, List<NdArray> earlier, List<NdArray> operands) {
    Formula own = all.only(result);
    if (result == 0 || result > MAX_REUSED) {
      return own;
    }
    List<Term> terms = all.results().subList(0, result).stream().map(all.terms()::get).toList();
    int first = operands.size();
    Formula reusing =
        all.rewrite((builder, term, x) ->
                terms.contains(term) && !x.isEmpty()
                    ? builder.argument(
                        first + terms.indexOf(term),
                        term.type(),
                        all.resultRange(terms.indexOf(term)))
                    : builder.add(term.op(), term.type(), x))
            .only(result);
    if (!reusing.has(op -> op instanceof Op.Argument argument && argument.index() >= first)) {
      return own;
    }
    operands.addAll(earlier);
    return reusing;
  }

  static <F extends Serializable> NdArray tabulate(
      DType result, long[] extents, Class<F> type, F lambda) {
    Shape shape = Shape.of(extents);
    int rank = methodOf(type).getParameterCount();
    if (shape.rank() != rank) {
      throw Errors.argument(
          "tabulate",
          "shape %s has %d axes, but the lambda takes %d".formatted(shape, shape.rank(), rank));
    }
    NdArray[] indices = new NdArray[rank];
    for (int axis = 0; axis < rank; axis++) {
      if (extents[axis] > Integer.MAX_VALUE) {
        throw Errors.argument(
            "tabulate", "an int cannot index shape " + shape + "; use mapLong on arange");
      }
      indices[axis] = Creation.indices(shape, axis, ScalarType.I32);
    }
    return map("tabulate", result, type, lambda, indices);
  }

  static Method methodOf(Class<?> type) {
    return METHODS.get(type);
  }

  private static Contract contract(Class<?> type, ScalarType result) {
    Method method = methodOf(type);
    return new Contract(
        method,
        Collections.nCopies(method.getParameterCount(), Form.of(method.getParameterTypes()[0])),
        new Form.Scalar(result));
  }

  /** Converts only where Java would without a cast. A bool is 0 or 1. */
  static NdArray widened(String name, NdArray array, ScalarType type) {
    ScalarType own = array.type();
    boolean widens =
        own.isFloat()
            ? type.isFloat() && own.bits() <= type.bits()
            : type.isFloat() || type.range().contains(own.range());
    if (!widens && !array.isWeak()) {
      throw Errors.argument(
          name,
          "%s elements may not fit the lambda's %s; convert them with astype"
              .formatted(own, type.primitive()));
    }
    return Promotion.assigned(name, array, type);
  }
}

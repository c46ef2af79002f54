package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.math.MathFunction;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Builds map nodes: broadcasts the shapes, promotes the types and traces the formula. */
final class Elementwise {
  /** From this size, an integer divisor or exponent is worth a kernel of its own. */
  private static final long LITERAL_SIZE = 1 << 15;

  /** A fixed body, and the types that it was traced for. There are few enough to keep them all. */
  private record Signature(Object body, ScalarType type, List<ScalarType> operands) {}

  private static final Map<Signature, Formula> TRACED = new ConcurrentHashMap<>();

  private Elementwise() {}

  /** Applies any scalar body to the operands as they are. */
  static NdArray map(String operation, List<NdArray> operands, Function<List<Expr>, Expr> body) {
    return node(operation, operands, Formula.of(types(operands), x -> List.of(body.apply(x))));
  }

  static NdArray apply(Operation operation, List<NdArray> operands) {
    ScalarType type = operation.domain.typeFor(operation.label, operands);
    NdArray result =
        operation.likesLiteral() && type.isInteger()
            ? integerOperation(operation, type, operands)
            : promoted(
                operation.label,
                operation,
                type,
                operands,
                x -> operation.body(x.getFirst(), x.getLast()));
    return weakIfAll(operands, result);
  }

  static NdArray apply(MathFunction function, NdArray... arrays) {
    List<NdArray> operands = List.of(arrays);
    String name = function.toString();
    ScalarType type = Operation.Domain.FLOATS.typeFor(name, operands);
    return weakIfAll(
        operands,
        promoted(
            name, function, type, operands, x -> x.getFirst().builder().add(function, type, x)));
  }

  /** The reciprocal of a power of two is exact, so multiplying by it gives the same bits sooner. */
  static NdArray div(NdArray x, NdArray y) {
    Number number = y.number();
    double divisor = number == null ? 0 : number.doubleValue();
    return ScalarType.hasExactReciprocal(divisor) ? x.times(1 / divisor) : Operation.DIV.of(x, y);
  }

  /** The commonest float exponents take one or two instructions, and are at least as accurate. */
  static NdArray pow(NdArray x, NdArray y) {
    Number exponent = y.number();
    if (exponent != null && x.type().isFloat()) {
      double n = exponent.doubleValue();
      if (n == 2 || n == 3) {
        return n == 2 ? x.times(x) : x.times(x).times(x);
      }
      if (n == 0.5 || n == -1) {
        return n == -1 ? Lockstep.reciprocal(x) : Operation.SQRT.of(x);
      }
    }
    return Operation.POW.of(x, y);
  }

  static NdArray where(NdArray condition, NdArray yes, NdArray no) {
    ScalarType type = Promotion.common(List.of(yes, no));
    List<NdArray> operands =
        List.of(condition, prepared("where", yes, type), prepared("where", no, type));
    return cached(
        "where",
        "where",
        type,
        operands,
        x -> x.get(0).to(ScalarType.BOOL).select(x.get(1).to(type), x.get(2).to(type)));
  }

  /**
   * A bound outside an integer array's range clips nothing, where elsewhere it would be an error.
   */
  static NdArray clip(NdArray x, NdArray low, NdArray high) {
    broadcast("clip", List.of(x, low, high));
    NdArray raised =
        Operation.MAXIMUM.of(x, limited(low, x, Operation.MAXIMUM, x.type().range().min()));
    return Operation.MINIMUM.of(
        raised, limited(high, raised, Operation.MINIMUM, raised.type().range().max()));
  }

  private static NdArray limited(NdArray bound, NdArray x, Operation towards, long limit) {
    return Promotion.mayOverflow(bound, x.type())
        ? towards.of(bound, Lockstep.scalar(limit))
        : bound;
  }

  static NdArray cast(NdArray x, ScalarType type) {
    Storage storage = x.value().storage();
    if (x.type() == type) {
      return x.isWeak() ? new NdArray(x.value()) : x;
    }
    if (storage != null && storage.isFlat() && x.type().primitive() == type.primitive()) {
      return NdArray.stored(x.extents(), type, storage);
    }
    return cached("astype", "astype", type, List.of(x), e -> e.getFirst().to(type));
  }

  /** A cast to an integer or bool type that fails where it would change a value. */
  static NdArray castExactly(String operation, NdArray x, ScalarType type) {
    if (!x.type().isFloat() && type.range().contains(x.type().range())) {
      return cast(x, type);
    }
    return map(
        operation,
        List.of(x, Creation.positions(x.extents())),
        e -> {
          Expr value = e.getFirst();
          Expr changed = value.to(type).to(value.type()).ne(value);
          if (value.type().isFloat()) {
            // The highest integers round up to a power of two, which saturates back to them.
            changed = changed.or(value.lt(type.range().max() + 1.0).not());
          } else if (value.type().bits() <= type.bits()) {
            changed = value.to(type).to(ScalarType.I64).ne(value.to(ScalarType.I64));
          }
          return value
              .failing(changed, operation + ": a value does not fit in " + type, e.get(1))
              .to(type);
        });
  }

  private static NdArray integerOperation(
      Operation operation, ScalarType type, List<NdArray> given) {
    NdArray x = prepared(operation.label, given.get(0), type);
    NdArray y = prepared(operation.label, given.get(1), type);
    Number known = given.get(1).number();
    if (known == null || known.longValue() <= 0) {
      NdArray positions = Creation.positions(broadcast(operation.label, given));
      return cached(
          operation.label,
          operation,
          type,
          List.of(x, y, positions),
          e -> operation.body(e.get(0).to(type), operation.checked(e.get(1).to(type), e.get(2))));
    }
    if (x.size() < LITERAL_SIZE) {
      return promoted(
          operation.label, operation, type, given, e -> operation.body(e.get(0), e.get(1)));
    }
    return map(
        operation.label,
        List.of(x),
        e ->
            operation.body(e.get(0).to(type), e.get(0).builder().literal(type, known.longValue())));
  }

  private static NdArray promoted(
      String operation,
      Object key,
      ScalarType type,
      List<NdArray> given,
      Function<List<Expr>, Expr> body) {
    List<NdArray> operands = new ArrayList<>(given.size());
    for (NdArray operand : given) {
      operands.add(prepared(operation, operand, type));
    }
    return cached(
        operation,
        key,
        type,
        operands,
        x -> {
          List<Expr> converted = new ArrayList<>();
          for (Expr operand : x) {
            converted.add(operand.to(type));
          }
          return body.apply(converted);
        });
  }

  private static NdArray prepared(String operation, NdArray x, ScalarType type) {
    return x.isWeak() && x.type() != type ? Promotion.assigned(operation, x, type) : x;
  }

  private static NdArray weakIfAll(List<NdArray> operands, NdArray result) {
    for (NdArray operand : operands) {
      if (!operand.isWeak()) {
        return result;
      }
    }
    return result.type() == ScalarType.BOOL ? result : NdArray.weak(result.value(), null);
  }

  /** A map whose body is the same for equal keys and types, and so is traced only once. */
  static NdArray cached(
      String operation,
      Object key,
      ScalarType type,
      List<NdArray> operands,
      Function<List<Expr>, Expr> body) {
    Signature signature = new Signature(key, type, types(operands));
    Formula formula = TRACED.get(signature);
    if (formula == null) {
      formula = Formula.of(signature.operands(), x -> List.of(body.apply(x)));
      TRACED.put(signature, formula);
    }
    return node(operation, operands, formula);
  }

  static NdArray node(String operation, List<NdArray> operands, Formula formula) {
    return NdArray.of(
        new Node.Map(formula),
        broadcast(operation, operands),
        formula.resultType(0),
        operands.toArray(new NdArray[0]));
  }

  private static List<ScalarType> types(List<NdArray> operands) {
    List<ScalarType> types = new ArrayList<>(operands.size());
    for (NdArray operand : operands) {
      types.add(operand.type());
    }
    return types;
  }

  static Shape broadcast(String operation, List<NdArray> operands) {
    Shape shape = Shape.SCALAR;
    for (NdArray operand : operands) {
      Shape both = shape.broadcast(operand.extents());
      if (both == null) {
        throw Errors.argument(
            operation,
            "shapes " + shape + " and " + operand.extents() + " do not broadcast together");
      }
      shape = both;
    }
    return shape;
  }
}

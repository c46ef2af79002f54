package dev.lockstep.lift;

import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Calls a lambda on symbols: builds its arguments from scalars, and takes its result apart. */
final class Boundary {
  private final Interpreter interpreter;
  private final State state;

  private Boundary(Interpreter interpreter) {
    this.interpreter = interpreter;
    this.state = new State(Route.always(interpreter.builder), List.of(), Map.of());
  }

  static List<Expr> run(Interpreter interpreter, Contract contract, List<Expr> scalars) {
    Boundary boundary = new Boundary(interpreter);
    Method method = contract.method();
    try {
      List<Symbol> arguments = boundary.assemble(contract.arguments(), scalars.iterator());
      arguments.addFirst(interpreter.captures.lambda());
      Symbol result =
          interpreter.calls.virtual(
              method.getDeclaringClass(),
              method.getName(),
              ClassFiles.typeOf(method),
              arguments,
              boundary.state);
      return boundary.takeApart(contract.result(), result);
    } catch (Interpreter.Thrown _) {
      throw new Unliftable("it never returns a value");
    }
  }

  private List<Symbol> assemble(List<Form> forms, Iterator<Expr> supply) {
    List<Symbol> symbols = new ArrayList<>();
    for (Form form : forms) {
      symbols.add(
          switch (form) {
            case Form.Tuple tuple -> construct(tuple.type(), assemble(tuple.parts(), supply));
            case Form.Constant constant -> new Symbol.Scalar(interpreter.integer(constant.value()));
            case Form.Table table -> {
              Expr elements = supply.next();
              Expr number = supply.next();
              yield new Symbol.Table(
                  table.type(),
                  elements,
                  Stream.generate(supply::next).limit(table.rank()).toList(),
                  number);
            }
            case Form.Scalar _ -> new Symbol.Scalar(JavaTypes.held(supply.next()));
          });
    }
    return symbols;
  }

  /** A record's constructor and accessors are run, since they may check or change its values. */
  private Symbol construct(Class<?> type, List<Symbol> parts) {
    if (type.isArray()) {
      return interpreter.heap.allocate(type, parts, state);
    }
    List<ClassDesc> components =
        Arrays.stream(type.getRecordComponents())
            .map(part -> ClassFiles.typeOf(part.getAccessor()).returnType())
            .toList();
    return interpreter.calls.construct(type, MethodTypeDesc.of(CD_void, components), parts, state);
  }

  private List<Expr> takeApart(Form form, Symbol value) {
    return switch (form) {
      case Form.Scalar(ScalarType type) ->
          List.of(
              (value instanceof Symbol.Boxed box ? box.value() : Symbol.number(value)).to(type));
      case Form.Constant _, Form.Table _ -> List.of();
      case Form.Tuple(Class<?> type, List<Form> parts) -> {
        if (type.isArray()) {
          Expr length = interpreter.heap.length(value, state);
          if (!length.is(parts.size())) {
            interpreter.throwsIf(state, length.ne(interpreter.integer(parts.size())));
          }
        }
        List<Expr> scalars = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
          scalars.addAll(takeApart(parts.get(i), part(type, value, i)));
        }
        yield scalars;
      }
    };
  }

  private Symbol part(Class<?> type, Symbol tuple, int index) {
    if (type.isArray()) {
      return interpreter.heap.element(tuple, interpreter.integer(index), state);
    }
    Method accessor = type.getRecordComponents()[index].getAccessor();
    return interpreter.calls.virtual(
        type, accessor.getName(), ClassFiles.typeOf(accessor), List.of(tuple), state);
  }
}

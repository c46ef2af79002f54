package dev.lockstep.lift;

import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Op;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Method calls. The class of every object is known, so each call has one target, which is inlined.
 */
final class Calls {
  private static final int MAX_DEPTH = 32;

  private final Interpreter interpreter;
  private int depth;

  Calls(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  void invoke(InvokeInstruction call, Class<?> context, State state) {
    MethodTypeDesc type = call.typeSymbol();
    List<Symbol> arguments = state.pop(type.parameterList());
    if (call.opcode() != Opcode.INVOKESTATIC) {
      arguments.addFirst(Heap.used(state.pop(TypeKind.REFERENCE)));
    }
    Class<?> owner = ClassFiles.load(call.owner().asSymbol(), context);
    String name = call.name().stringValue();
    Symbol result =
        call.opcode() == Opcode.INVOKESTATIC || call.opcode() == Opcode.INVOKESPECIAL
            ? direct(owner, name, type, arguments, state)
            : virtual(owner, name, type, arguments, state);
    if (!type.returnType().equals(CD_void)) {
      state.push(result);
    }
  }

  /**
   * A lambda and a switch on types are understood. A string may be built as long as nothing looks
   * at it.
   */
  void invokeDynamic(InvokeDynamicInstruction call, Class<?> context, State state) {
    List<Symbol> arguments = state.pop(call.typeSymbol().parameterList());
    String factory = call.bootstrapMethod().owner().displayName();
    if (factory.equals("LambdaMetafactory")) {
      state.push(
          new Symbol.Closure(
              ClassFiles.load(call.typeSymbol().returnType(), context),
              context,
              call.name().stringValue(),
              (DirectMethodHandleDesc) call.bootstrapArgs().get(1),
              arguments));
    } else if (call.bootstrapMethod().methodName().equals("typeSwitch")) {
      state.push(interpreter.integer(matchingCase(call, arguments, context)));
    } else if (factory.equals("StringConcatFactory")) {
      state.push(new Symbol.Unknown("strings have no vector form"));
    } else {
      throw new Unliftable("the call is linked at run time");
    }
  }

  private static int matchingCase(
      InvokeDynamicInstruction call, List<Symbol> arguments, Class<?> context) {
    if (arguments.getFirst() instanceof Symbol.Null) {
      return -1;
    }
    if (!(Symbol.number(arguments.getLast()).op() instanceof Op.Literal(long first))
        || !call.bootstrapArgs().stream().allMatch(ClassDesc.class::isInstance)) {
      throw new Unliftable("the cases are more than plain types");
    }
    int label = (int) first;
    while (label < call.bootstrapArgs().size()
        && !Heap.isInstance(
            Heap.used(arguments.getFirst()),
            ClassFiles.load((ClassDesc) call.bootstrapArgs().get(label), context))) {
      label++;
    }
    return label;
  }

  /** The receiver is the first of the arguments. */
  Symbol virtual(
      Class<?> owner, String name, MethodTypeDesc type, List<Symbol> arguments, State state) {
    Symbol.Instance receiver = Heap.used(arguments.getFirst());
    if (receiver instanceof Symbol.Outside outside
        && Lambdas.isSerializableLambda(outside.type())) {
      receiver = interpreter.captures.open(outside);
    }
    return switch (receiver) {
      case Symbol.Instance array when array.type().isArray() && name.equals("clone") ->
          interpreter.heap.allocate(array.type(), Heap.cells(array, state), state);
      case Symbol.Closure closure
          when closure.method().equals(name)
              && interpreter.classes.isAbstract(closure.type(), name, type) ->
          closure(closure, type, arguments, state);
      case Symbol.Boxed box when name.endsWith("Value") ->
          new Symbol.Scalar(
              JavaTypes.stored(box.value(), JavaTypes.scalar(TypeKind.from(type.returnType()))));
      case Symbol.Outside constant
          when constant.sample() instanceof Enum
              && name.equals("ordinal")
              && type.parameterCount() == 0 ->
          interpreter.captures.read(new Reads.Ordinal(constant.read()), true);
      default ->
          inline(
              interpreter.classes.dispatch(owner, receiver.type(), name, type), arguments, state);
    };
  }

  private Symbol closure(
      Symbol.Closure closure, MethodTypeDesc called, List<Symbol> given, State state) {
    DirectMethodHandleDesc target = closure.target();
    List<Symbol> arguments = new ArrayList<>(closure.captured());
    for (int i = 1; i < given.size(); i++) {
      arguments.add(
          adapted(
              given.get(i),
              called.parameterType(i - 1),
              target.invocationType().parameterType(arguments.size())));
    }
    Class<?> owner = ClassFiles.load(target.owner(), closure.home());
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(target.lookupDescriptor());
    Symbol result =
        switch (target.kind()) {
          case VIRTUAL, INTERFACE_VIRTUAL ->
              virtual(owner, target.methodName(), type, arguments, state);
          case CONSTRUCTOR -> construct(owner, type, arguments, state);
          default -> direct(owner, target.methodName(), type, arguments, state);
        };
    return called.returnType().equals(CD_void)
        ? result
        : adapted(result, target.invocationType().returnType(), called.returnType());
  }

  Symbol construct(Class<?> type, MethodTypeDesc constructor, List<Symbol> given, State state) {
    List<Symbol> arguments = new ArrayList<>(given);
    arguments.addFirst(interpreter.heap.newObject(type, state));
    direct(type, ConstantDescs.INIT_NAME, constructor, arguments, state);
    return arguments.getFirst();
  }

  /** A method reference may widen, box or unbox on its way in and out. */
  private static Symbol adapted(Symbol value, ClassDesc from, ClassDesc to) {
    if (!to.isPrimitive()) {
      return from.isPrimitive() ? box(value, from) : value;
    }
    Expr number =
        !from.isPrimitive() && Heap.used(value) instanceof Symbol.Boxed box
            ? box.value()
            : Symbol.number(value);
    return new Symbol.Scalar(JavaTypes.stored(number, JavaTypes.scalar(TypeKind.from(to))));
  }

  private static Symbol box(Symbol value, ClassDesc primitive) {
    return new Symbol.Boxed(
        JavaTypes.boxed(ClassFiles.load(primitive, Object.class)), Symbol.number(value));
  }

  private Symbol direct(
      Class<?> owner, String name, MethodTypeDesc type, List<Symbol> arguments, State state) {
    if (name.equals(ConstantDescs.INIT_NAME) && (owner == Object.class || owner == Record.class)) {
      return Symbol.NOTHING;
    }
    if (ClassFiles.isNumeric(owner)
        && type.parameterCount() > 0
        && type.parameterList().stream().allMatch(ClassDesc::isPrimitive)) {
      if (name.equals("valueOf")) {
        return box(arguments.getFirst(), type.parameterType(0));
      }
      Expr result =
          Intrinsics.apply(
              owner,
              name,
              arguments.stream().map(Symbol::number).toList(),
              bad -> interpreter.throwsIf(state, bad));
      if (result != null) {
        return new Symbol.Scalar(result);
      }
    }
    return inline(interpreter.classes.method(owner, name, type), arguments, state);
  }

  private Symbol inline(Bytecode code, List<Symbol> arguments, State state) {
    if (depth == MAX_DEPTH) {
      throw new Unliftable(
          "calls nest more than " + MAX_DEPTH + " deep, as in a recursion on the data");
    }
    State entry = new State(state.route, List.of(), state.heap);
    arguments.forEach(entry::push);
    entry.slots.addAll(Collections.nCopies(code.locals - entry.slots.size(), Symbol.NOTHING));
    depth++;
    State exit = new Walker(interpreter, code).run(entry);
    depth--;
    if (exit == null) {
      throw new Interpreter.Thrown();
    }
    state.heap.clear();
    state.heap.putAll(exit.heap);
    return exit.slots.getFirst();
  }
}

package dev.lockstep.lift;

import static java.lang.constant.ConstantDescs.CD_int;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Instructions on objects and arrays. The lambda's own become plain symbols, so nothing is
 * allocated at run time; those from outside are only read.
 */
final class Heap {
  /** The most elements in an array that a lambda makes. */
  private static final int MAX_LENGTH = 256;

  /** An index that depends on the data costs a select for each element of such an array. */
  private static final int MAX_CHOICES = 16;

  private final Interpreter interpreter;
  private int made;

  Heap(Interpreter interpreter) {
    this.interpreter = interpreter;
  }

  void execute(Instruction instruction, Class<?> context, State state) {
    Function<ClassEntry, Class<?>> types = entry -> ClassFiles.load(entry.asSymbol(), context);
    switch (instruction) {
      case FieldInstruction access -> field(access, types.apply(access.owner()), state);
      case ArrayLoadInstruction _ -> {
        Expr index = state.popNumber(TypeKind.INT);
        state.push(element(state.pop(TypeKind.REFERENCE), index, state));
      }
      case ArrayStoreInstruction store -> storeElement(store.typeKind(), state);
      case NewObjectInstruction object ->
          state.push(newObject(types.apply(object.className()), state));
      case NewPrimitiveArrayInstruction array ->
          newArray(ClassFiles.load(array.typeKind().upperBound(), context).arrayType(), 1, state);
      case NewReferenceArrayInstruction array ->
          newArray(types.apply(array.componentType()).arrayType(), 1, state);
      case NewMultiArrayInstruction array ->
          newArray(types.apply(array.arrayType()), array.dimensions(), state);
      case TypeCheckInstruction check ->
          checkType(check.opcode(), types.apply(check.type()), state);
      default -> throw new Unliftable("the instruction has no vector form");
    }
  }

  /** An object that is being used, which throws if it is null. */
  static Symbol.Instance used(Symbol symbol) {
    return switch (symbol) {
      case Symbol.Instance object -> object;
      case Symbol.Null _ -> throw new Interpreter.Thrown();
      default -> throw Symbol.unusable(symbol);
    };
  }

  Symbol.Local allocate(Class<?> type, List<Symbol> cells, State state) {
    state.heap.put(++made, new State.Cells(cells, false));
    return new Symbol.Local(type, made);
  }

  Symbol.Local newObject(Class<?> type, State state) {
    if (ClassFiles.isPlatform(type)) {
      throw new Unliftable("objects of the JDK have no vector form");
    }
    return allocate(
        type,
        ClassFiles.instanceFields(type).stream()
            .map(field -> JavaTypes.zero(interpreter.builder, field.getType()))
            .toList(),
        state);
  }

  private void newArray(Class<?> type, int dimensions, State state) {
    List<Integer> lengths = new ArrayList<>();
    long size = 1;
    for (Symbol given : state.pop(Collections.nCopies(dimensions, CD_int))) {
      if (!(Symbol.number(given).op() instanceof Op.Literal(long length))
          || length < 0
          || (size *= Math.max(1, length)) > MAX_LENGTH) {
        throw new Unliftable("an array needs a constant size of at most " + MAX_LENGTH);
      }
      lengths.add((int) length);
    }
    state.push(newArray(type, lengths, state));
  }

  private Symbol newArray(Class<?> type, List<Integer> lengths, State state) {
    if (lengths.isEmpty()) {
      return JavaTypes.zero(interpreter.builder, type);
    }
    List<Symbol> cells = new ArrayList<>();
    while (cells.size() < lengths.getFirst()) {
      cells.add(newArray(type.componentType(), lengths.subList(1, lengths.size()), state));
    }
    return allocate(type, cells, state);
  }

  private void field(FieldInstruction access, Class<?> owner, State state) {
    Field field =
        ClassFiles.field(owner, access.name().stringValue(), access.typeSymbol())
            .orElseThrow(() -> new Unliftable("the field cannot be found"));
    switch (access.opcode()) {
      case GETSTATIC -> state.push(outside(Reads.LAMBDA, field));
      case GETFIELD -> {
        Symbol.Instance object = used(state.pop(TypeKind.REFERENCE));
        state.push(
            object instanceof Symbol.Outside held
                ? outside(held.read(), field)
                : cells(object, state).get(indexOf(field, object)));
      }
      case PUTFIELD -> {
        Symbol value = state.pop(TypeKind.from(access.typeSymbol()));
        Symbol.Instance object = used(state.pop(TypeKind.REFERENCE));
        state.writable(object).set(indexOf(field, object), value);
      }
      default -> throw new Unliftable("it changes a static field");
    }
  }

  private static int indexOf(Field field, Symbol.Instance object) {
    return ClassFiles.instanceFields(object.type()).indexOf(field);
  }

  private Symbol outside(int owner, Field field) {
    if (field.isSynthetic()
        && field.getName().equals("$assertionsDisabled")
        && ClassFiles.isPlatform(field.getDeclaringClass())) {
      return new Symbol.Scalar(interpreter.integer(1));
    }
    if (Modifier.isVolatile(field.getModifiers())) {
      throw new Unliftable("the field is volatile");
    }
    if (!field.trySetAccessible() && ClassFiles.isPlatform(field.getDeclaringClass())) {
      throw new Unliftable("it needs private data of the JDK");
    }
    if (!field.trySetAccessible()) {
      throw new Unliftable(
          field.getDeclaringClass().getModule()
              + " does not open the field's package to dev.lockstep");
    }
    return interpreter.captures.read(
        new Reads.FieldOf(owner, field), field.getType().isPrimitive());
  }

  static List<Symbol> cells(Symbol object, State state) {
    List<Symbol> cells = state.cells(object);
    if (cells == null) {
      throw Symbol.unusable(object);
    }
    return cells;
  }

  Expr length(Symbol array, State state) {
    return switch (used(array)) {
      case Symbol.Table table -> table.extents().getFirst();
      case Symbol.Outside outside -> interpreter.integer(Array.getLength(outside.sample()));
      default -> interpreter.integer(cells(array, state).size());
    };
  }

  private void checkIndex(Symbol array, Expr index, State state) {
    Expr length = length(array, state);
    interpreter.throwsIf(
        state, length.is(0) ? length.eq(0) : index.lt(0).or(index.lt(length).not()));
  }

  Symbol element(Symbol array, Expr index, State state) {
    checkIndex(array, index, state);
    Class<?> component = used(array).type().componentType();
    if (array instanceof Symbol.Table(_, Expr elements, List<Expr> extents, Expr row)) {
      Expr position = row.times(extents.getFirst()).plus(index);
      return component.isArray()
          ? new Symbol.Table(component, elements, extents.subList(1, extents.size()), position)
          : new Symbol.Scalar(
              JavaTypes.held(elements.lookup(JavaTypes.scalar(component), position)));
    }
    if (index.op() instanceof Op.Literal(long at)) {
      return array instanceof Symbol.Outside outside
          ? interpreter.captures.read(
              new Reads.Element(outside.read(), (int) at), component.isPrimitive())
          : cells(array, state).get((int) at);
    }
    if (array instanceof Symbol.Outside) {
      throw new Unliftable("only a rectangular array of numbers or booleans can be a table");
    }
    List<Symbol> cells = cells(array, state);
    requireFewChoices(index, cells);
    Symbol chosen = cells.getFirst();
    for (int i = 1; i < cells.size(); i++) {
      chosen = Merger.choose(index.eq(i), cells.get(i), chosen, state);
    }
    return chosen;
  }

  private static void requireFewChoices(Expr index, List<Symbol> cells) {
    if (cells.size() > MAX_CHOICES && !(index.op() instanceof Op.Literal)) {
      throw new Unliftable(
          "the data indexes a local array of more than " + MAX_CHOICES + " elements");
    }
  }

  private void storeElement(TypeKind kind, State state) {
    Symbol value = state.pop(kind);
    Expr index = state.popNumber(TypeKind.INT);
    Symbol.Instance array = used(state.pop(TypeKind.REFERENCE));
    Class<?> component = array.type().componentType();
    checkIndex(array, index, state);
    if (component.isPrimitive()) {
      value =
          new Symbol.Scalar(JavaTypes.stored(Symbol.number(value), JavaTypes.scalar(component)));
    } else if (value instanceof Symbol.Instance object && !isInstance(object, component)) {
      throw new Interpreter.Thrown();
    }
    List<Symbol> cells = state.writable(array);
    requireFewChoices(index, cells);
    for (int i = 0; i < cells.size(); i++) {
      cells.set(i, Merger.choose(index.eq(i), value, cells.get(i), state));
    }
  }

  private void checkType(Opcode opcode, Class<?> type, State state) {
    Symbol object = state.pop(TypeKind.REFERENCE);
    boolean isNull = object instanceof Symbol.Null;
    boolean fits = !isNull && isInstance(used(object), type);
    if (opcode == Opcode.INSTANCEOF) {
      state.push(interpreter.integer(fits ? 1 : 0));
    } else if (fits || isNull) {
      state.push(object);
    } else {
      throw new Interpreter.Thrown();
    }
  }

  static boolean isInstance(Symbol.Instance object, Class<?> type) {
    boolean classIsKnown = object.type() != Number.class && !object.type().isInterface();
    if (!classIsKnown && type != Object.class) {
      throw Symbol.unusable(object);
    }
    return type.isAssignableFrom(object.type());
  }

  /** Java's {@code ==} on references. */
  Expr same(Symbol a, Symbol b) {
    if (a instanceof Symbol.Outside x && b instanceof Symbol.Outside y) {
      return Symbol.number(interpreter.captures.read(new Reads.Same(x.read(), y.read()), true))
          .to(ScalarType.BOOL);
    }
    boolean withNull = a instanceof Symbol.Null || b instanceof Symbol.Null;
    for (Symbol side : List.of(a, b)) {
      if (side instanceof Symbol.Unknown || !(withNull || side instanceof Symbol.Local)) {
        throw Symbol.unusable(side);
      }
    }
    return interpreter.builder.literal(ScalarType.BOOL, a.equals(b) ? 1 : 0);
  }
}

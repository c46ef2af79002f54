package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Unpacks a {@link Frame} into local variables, and addresses the current element of each slot. */
final class Slots {
  static final ClassDesc FRAME = HiddenClasses.describe(Frame.class);

  // The local variables that hold the parameters of Body.run.
  static final int FRAME_LOCAL = 1;
  static final int INDEX = 2;
  static final int END = 3;

  private record Locals(int array, int offset) {}

  private final CodeBuilder code;
  private final List<Address> arguments;
  private final Map<Integer, Locals> locals = new HashMap<>();
  private int index = INDEX;
  private int ahead;

  Slots(CodeBuilder code, Segment segment) {
    this.code = code;
    this.arguments = segment.arguments();
    for (Map.Entry<Integer, ScalarType> slot : segment.slotTypes().entrySet()) {
      Locals own =
          new Locals(code.allocateLocal(TypeKind.REFERENCE), code.allocateLocal(TypeKind.INT));
      locals.put(slot.getKey(), own);
      code.aload(FRAME_LOCAL).getfield(FRAME, "arrays", CD_Object.arrayType());
      code.loadConstant(slot.getKey()).aaload();
      if (slot.getValue() != ScalarType.REFERENCE) {
        code.checkcast(arrayOf(slot.getValue()));
      }
      code.astore(own.array());
      code.aload(FRAME_LOCAL).getfield(FRAME, "offsets", CD_int.arrayType());
      code.loadConstant(slot.getKey()).iaload().istore(own.offset());
    }
  }

  static ClassDesc arrayOf(ScalarType type) {
    return HiddenClasses.describe(type.primitive()).arrayType();
  }

  /** Makes the current element the one {@code distance} past the index in a local variable. */
  void seek(int indexLocal, int distance) {
    index = indexLocal;
    ahead = distance;
  }

  /** Pushes the object in an argument's slot. */
  void reference(Op.Argument argument) {
    code.aload(Objects.requireNonNull(locals.get(arguments.get(argument.index()).slot())).array());
  }

  void address(Op.Argument argument) {
    address(arguments.get(argument.index()));
  }

  /** Pushes the array and the current element's index in it. */
  void address(Address address) {
    Locals own = Objects.requireNonNull(locals.get(address.slot()));
    code.aload(own.array()).iload(own.offset());
    if (!address.uniform()) {
      code.iload(index).iadd();
    }
    int distance = address.distance() + (address.uniform() ? 0 : ahead);
    if (distance != 0) {
      code.loadConstant(distance).iadd();
    }
  }
}

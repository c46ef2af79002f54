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

  private final CodeBuilder code;
  private final List<Address> arguments;

  // The local variable for each slot.
  private final Map<Integer, Integer> arrays = new HashMap<>();
  private final Map<Integer, Integer> offsets = new HashMap<>();

  private int index = INDEX;
  private int ahead;

  Slots(CodeBuilder code, Segment segment) {
    this.code = code;
    this.arguments = segment.arguments();
    segment
        .usedAddresses()
        .forEach((address, type) -> {
          if (!address.counts()) {
            arrays.computeIfAbsent(address.array(), slot -> unpackArray(slot, type));
          }
          offsets.computeIfAbsent(address.slot(), this::unpackOffset);
        });
  }

  private int unpackArray(int slot, ScalarType type) {
    int local = code.allocateLocal(TypeKind.REFERENCE);
    code.aload(FRAME_LOCAL).getfield(FRAME, "arrays", CD_Object.arrayType());
    code.loadConstant(slot).aaload();
    if (type != ScalarType.REFERENCE) {
      code.checkcast(arrayOf(type));
    }
    code.astore(local);
    return local;
  }

  private int unpackOffset(int slot) {
    int local = code.allocateLocal(TypeKind.INT);
    code.aload(FRAME_LOCAL).getfield(FRAME, "offsets", CD_int.arrayType());
    code.loadConstant(slot).iaload().istore(local);
    return local;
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
    code.aload(Objects.requireNonNull(arrays.get(arguments.get(argument.index()).array())));
  }

  Address of(Op.Argument argument) {
    return arguments.get(argument.index());
  }

  void address(Op.Argument argument) {
    address(of(argument));
  }

  /** Pushes the array and the current element's index in it. */
  void address(Address address) {
    code.aload(Objects.requireNonNull(arrays.get(address.array())));
    offset(address);
  }

  /** Pushes that index alone. */
  void offset(Address address) {
    code.iload(Objects.requireNonNull(offsets.get(address.slot())));
    if (!address.uniform()) {
      code.iload(index);
      if (address.step() != 1) {
        code.loadConstant(address.step()).imul();
      }
      code.iadd();
    }
    int distance = address.distance() + (address.uniform() ? 0 : ahead * address.step());
    if (distance != 0) {
      code.loadConstant(distance).iadd();
    }
  }
}

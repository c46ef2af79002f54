package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.cpu.loop.VectorApi.Kind;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a {@link Multiplier} for any type and vector width; a scalar is a vector of one lane. A
 * block of sums stays in registers while the loop runs down a panel, and each sum takes its terms
 * in order, so all forms give the same bits.
 */
final class MultiplierEmitter {
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(
          CD_void,
          CD_Object,
          CD_int,
          CD_Object,
          CD_int,
          CD_int,
          CD_Object,
          CD_int,
          CD_int,
          CD_Object,
          CD_int,
          CD_boolean);

  // The parameters.
  private static final int LEFT = 1;
  private static final int LEFT_AT = 2;
  private static final int RIGHT = 3;
  private static final int RIGHT_AT = 4;
  private static final int PANEL_STEP = 5;
  private static final int RESULT = 6;
  private static final int RESULT_AT = 7;
  private static final int RESULT_STEP = 8;
  private static final int SPARE = 9;
  private static final int DEPTH = 10;
  private static final int ADDS = 11;

  private final CodeBuilder code;
  private final VectorApi api;
  private final ScalarType type;
  private final int lanes;
  private final int panel;
  private final int panels;
  private final int pitch;
  private final TypeKind element;
  private final TypeKind kind;

  /** The local variables of the block, by row and vector. */
  private final int[][] sums;

  private MultiplierEmitter(
      CodeBuilder code, ScalarType type, int rows, int pitch, int panels, int lanes) {
    this.code = code;
    this.panels = panels;
    this.api = new VectorApi(code, lanes);
    this.type = type;
    this.lanes = lanes;
    this.pitch = pitch;
    this.panel = Kernel.Product.panel(type);
    this.element = ScalarCode.stored(type);
    this.kind = lanes == 1 ? element : TypeKind.REFERENCE;
    // Six rows of two, with two loads and a broadcast, are all that 16 registers hold.
    this.sums = new int[rows][Math.min(2, panels * panel / lanes)];
    for (int[] row : sums) {
      Arrays.setAll(row, _ -> code.allocateLocal(kind));
    }
  }

  static Multiplier emit(ScalarType type, int rows, int pitch, int panels, int lanes) {
    return HiddenClasses.implement(
        Multiplier.class,
        lanes == 1 ? "ScalarProduct" : "VectorProduct",
        RUN,
        code -> new MultiplierEmitter(code, type, rows, pitch, panels, lanes).panel());
  }

  private void panel() {
    // A branch of its own, so that empty calls stay out of the loop's profile.
    code.iload(DEPTH).ifThen(Opcode.IFEQ, CodeBuilder::return_);
    for (int array : List.of(LEFT, RIGHT, RESULT, SPARE)) {
      code.aload(array).checkcast(Slots.arrayOf(type)).astore(array);
    }
    if (lanes == 1) {
      // A short method, so that the JIT is soon done with it and gets to the vector form.
      int column = code.allocateLocal(TypeKind.INT);
      code.iconst_0().istore(column);
      LoopEmitter.whileBelow(
          code,
          column,
          () -> code.loadConstant(panel),
          () -> {
            blockAt(0);
            List.of(column, RIGHT_AT, RESULT_AT).forEach(local -> code.iinc(local, sums[0].length));
          });
    } else {
      // Written out, since the JIT would spill sums to keep an outer loop's addresses in registers.
      for (int column = 0; column < panels * panel; column += sums[0].length * lanes) {
        blockAt(column);
      }
    }
    code.return_();
  }

  private void blockAt(int column) {
    block(column);
    code.iload(ADDS).ifThenElse(_ -> store(column, true), _ -> store(column, false));
  }

  private void block(int column) {
    for (int[] row : sums) {
      for (int sum : row) {
        spread(this::zero);
        code.storeLocal(kind, sum);
      }
    }
    int step = code.allocateLocal(TypeKind.INT);
    int factor = code.allocateLocal(kind);
    int[] columns = IntStream.range(0, sums[0].length).map(_ -> code.allocateLocal(kind)).toArray();
    code.iconst_0().istore(step);
    LoopEmitter.whileBelow(
        code,
        step,
        () -> code.iload(DEPTH),
        () -> {
          for (int i = 0; i < columns.length; i++) {
            int distance = column + i * lanes;
            load(() -> {
              code.aload(RIGHT).iload(step).loadConstant(panel).imul().iload(RIGHT_AT).iadd();
              if (distance >= panel) {
                code.iload(PANEL_STEP).iadd();
              }
              code.loadConstant(distance % panel).iadd();
            });
            code.storeLocal(kind, columns[i]);
          }
          for (int row = 0; row < sums.length; row++) {
            int start = row * pitch;
            spread(() ->
                code.aload(LEFT)
                    .iload(step)
                    .iload(LEFT_AT)
                    .iadd()
                    .loadConstant(start)
                    .iadd()
                    .arrayLoad(element));
            code.storeLocal(kind, factor);
            for (int i = 0; i < columns.length; i++) {
              multiplyAdd(factor, columns[i], sums[row][i]);
            }
            // Processors with vectors of a whole panel have registers to spare.
            if (lanes > 1 && lanes < panel && row % 2 == 1 && row + 1 < sums.length) {
              holdBackLoads(sums[row][columns.length - 1]);
            }
          }
          code.iinc(step, 1);
        });
  }

  /**
   * The JIT would load all the rows' factors first, and spill sums to make room. It cannot move a
   * load above a store to an array of its type, whereas the processor can.
   */
  private void holdBackLoads(int sum) {
    push(sum);
    code.aload(SPARE).iconst_0();
    api.store(type);
  }

  private void multiplyAdd(int a, int b, int sum) {
    code.loadLocal(kind, a);
    if (lanes > 1) {
      api.operator(
          type.isFloat() ? Kind.TERNARY : Kind.ASSOCIATIVE, type.isFloat() ? "FMA" : "MUL");
    }
    code.loadLocal(kind, b);
    if (type.isFloat()) {
      push(sum);
      if (lanes > 1) {
        api.lanewise(type, Kind.TERNARY, 2);
      } else {
        ClassDesc own = element.upperBound();
        code.invokestatic(
            HiddenClasses.describe(Math.class), "fma", MethodTypeDesc.of(own, own, own, own));
      }
    } else {
      if (lanes > 1) {
        api.lanewise(type, Kind.ASSOCIATIVE, 1);
      } else {
        code.with(OperatorInstruction.of(element == TypeKind.INT ? Opcode.IMUL : Opcode.LMUL));
      }
      add(() -> push(sum));
    }
    code.storeLocal(kind, sum);
  }

  private void store(int column, boolean adds) {
    for (int row = 0; row < sums.length; row++) {
      for (int i = 0; i < sums[row].length; i++) {
        int own = row;
        int distance = column + i * lanes;
        Runnable address =
            () ->
                code.aload(RESULT)
                    .iload(RESULT_STEP)
                    .loadConstant(own)
                    .imul()
                    .iload(RESULT_AT)
                    .iadd()
                    .loadConstant(distance)
                    .iadd();
        if (lanes == 1) {
          address.run();
        }
        push(sums[row][i]);
        if (adds) {
          add(() -> load(address));
        }
        if (lanes == 1) {
          code.arrayStore(element);
        } else {
          address.run();
          api.store(type);
        }
      }
    }
  }

  private void zero() {
    code.iconst_0();
    if (element != TypeKind.INT) {
      code.conversion(TypeKind.INT, element);
    }
  }

  private void push(int sum) {
    if (lanes == 1) {
      code.loadLocal(kind, sum);
    } else {
      api.loadExactly(type, sum);
    }
  }

  private void add(Runnable other) {
    if (lanes > 1) {
      api.operator(Kind.ASSOCIATIVE, "ADD");
      other.run();
      api.lanewise(type, Kind.ASSOCIATIVE, 1);
    } else {
      other.run();
      code.with(OperatorInstruction.of(Opcode.valueOf(element.name().charAt(0) + "ADD")));
    }
  }

  private void load(Runnable address) {
    if (lanes > 1) {
      api.species(type);
      address.run();
      api.load(type);
    } else {
      address.run();
      code.arrayLoad(element);
    }
  }

  private void spread(Runnable scalar) {
    if (lanes > 1) {
      api.species(type);
      scalar.run();
      api.broadcast(type);
    } else {
      scalar.run();
    }
  }
}

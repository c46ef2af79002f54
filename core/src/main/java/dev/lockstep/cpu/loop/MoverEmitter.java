package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;

/** Writes {@link Mover#run} once, for whichever primitive array it is asked for. */
final class MoverEmitter {
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(CD_void, CD_Object, CD_int, CD_int, CD_int, CD_Object, CD_int, CD_int, CD_int, CD_int, CD_int);
  private static final Map<Class<?>, Mover> MOVERS = new ConcurrentHashMap<>();

  // The parameters' local variables.
  private static final int SOURCE = 1;
  private static final int FROM = 2;
  private static final int FROM_ROW_STEP = 3;
  private static final int FROM_STEP = 4;
  private static final int TARGET = 5;
  private static final int TO = 6;
  private static final int TO_ROW_STEP = 7;
  private static final int TO_STEP = 8;
  private static final int ROWS = 9;
  private static final int COLUMNS = 10;

  private final CodeBuilder code;
  private final ScalarType type;

  private MoverEmitter(CodeBuilder code, ScalarType type) {
    this.code = code;
    this.type = type;
  }

  static Mover of(ScalarType type) {
    return MOVERS.computeIfAbsent(
        type.primitive(),
        _ -> HiddenClasses.implement(Mover.class, "StridedCopy", RUN, code -> new MoverEmitter(code, type).emit()));
  }

  private void emit() {
    code.aload(SOURCE).checkcast(Slots.arrayOf(type)).astore(SOURCE);
    code.aload(TARGET).checkcast(Slots.arrayOf(type)).astore(TARGET);
    // A unit step that the JIT can see spares the target's bounds checks.
    code.iload(TO_STEP).iconst_1().isub();
    Label scattered = code.newLabel();
    code.ifne(scattered);
    rows(true);
    code.labelBinding(scattered);
    rows(false);
  }

  private void rows(boolean denseTarget) {
    int read = code.allocateLocal(TypeKind.INT);
    countTo(ROWS, _ -> {
      code.iload(FROM).istore(read);
      countTo(COLUMNS, column -> {
        code.aload(TARGET).iload(TO).iload(column);
        if (!denseTarget) {
          code.iload(TO_STEP).imul();
        }
        code.iadd().aload(SOURCE).iload(read).arrayLoad(ScalarCode.stored(type)).arrayStore(ScalarCode.stored(type));
        advance(read, FROM_STEP);
      });
      advance(FROM, FROM_ROW_STEP);
      advance(TO, TO_ROW_STEP);
    });
    code.return_();
  }

  private void countTo(int limit, IntConsumer body) {
    int counter = code.allocateLocal(TypeKind.INT);
    Label done = code.newLabel();
    code.iconst_0().istore(counter);
    Label top = code.newBoundLabel();
    code.iload(counter).iload(limit).if_icmpge(done);
    body.accept(counter);
    code.iinc(counter, 1).goto_(top).labelBinding(done);
  }

  private void advance(int local, int step) {
    code.iload(local).iload(step).iadd().istore(local);
  }
}

package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.function.IntConsumer;

/** Writes {@link Mover#run} once, for whichever primitive array it is asked for. */
final class MoverEmitter {
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(
          CD_void, CD_Object, CD_int, CD_int, CD_int, CD_Object, CD_int, CD_int, CD_int, CD_int,
          CD_int);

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
    code.aload(SOURCE).checkcast(Slots.arrayOf(type)).astore(SOURCE);
    code.aload(TARGET).checkcast(Slots.arrayOf(type)).astore(TARGET);
  }

  static Mover scalar(ScalarType type) {
    return HiddenClasses.implement(
        Mover.class, "StridedCopy", RUN, code -> new MoverEmitter(code, type).elements());
  }

  /**
   * A form for blocks of at least {@code side} rows and columns, whose source steps by 1 from row
   * to row and whose target steps by 1 from column to column.
   */
  static Mover transposing(ScalarType type, int side) {
    return HiddenClasses.implement(
        Mover.class, "VectorTranspose", RUN, code -> new MoverEmitter(code, type).squares(side));
  }

  /**
   * A form for at least {@code lanes} rows of {@code planes} columns, whose source steps by 1 from
   * row to row and whose target is dense.
   */
  static Mover interleaving(ScalarType type, int lanes, int planes) {
    return HiddenClasses.implement(
        Mover.class, "VectorWeave", RUN, code -> new MoverEmitter(code, type).weave(lanes, planes));
  }

  private void weave(int lanes, int planes) {
    VectorApi api = new VectorApi(code, lanes);
    code.iload(ROWS).ifThen(Opcode.IFEQ, CodeBuilder::return_);
    countTo(
        ROWS,
        lanes,
        rows -> {
          int row = pulledBack(rows, ROWS, lanes);
          for (int vector = 0; vector < planes; vector++) {
            woven(api, lanes, planes, row, vector * lanes);
            code.aload(TARGET).iload(row).loadConstant(planes).imul().iload(TO).iadd();
            code.loadConstant(vector * lanes).iadd();
            api.store(type);
          }
        });
    code.return_();
  }

  /** Pushes the target's vector that starts {@code first} elements into a row. */
  private void woven(VectorApi api, int lanes, int planes, int row, int first) {
    // The picking sees the planes end to end, each between margins of a vector.
    int pitch = 3 * lanes;
    new Picking(
            lanes,
            lane -> (first + lane) % planes * pitch + lanes + (first + lane) / planes,
            new Range(0, (long) planes * pitch))
        .emit(
            api,
            type,
            place -> {
              api.species(type);
              code.aload(SOURCE).iload(FROM_STEP).loadConstant(place / pitch).imul();
              code.iload(FROM).iadd().iload(row).iadd().loadConstant(place % pitch - lanes).iadd();
              api.load(type);
            });
  }

  private void elements() {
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
    countTo(
        ROWS,
        1,
        _ -> {
          code.iload(FROM).istore(read);
          countTo(
              COLUMNS,
              1,
              column -> {
                code.aload(TARGET).iload(TO).iload(column);
                if (!denseTarget) {
                  code.iload(TO_STEP).imul();
                }
                code.iadd()
                    .aload(SOURCE)
                    .iload(read)
                    .arrayLoad(ScalarCode.stored(type))
                    .arrayStore(ScalarCode.stored(type));
                advance(read, FROM_STEP);
              });
          advance(FROM, FROM_ROW_STEP);
          advance(TO, TO_ROW_STEP);
        });
    code.return_();
  }

  private void squares(int side) {
    VectorApi api = new VectorApi(code, side);
    code.iload(ROWS).ifThen(Opcode.IFEQ, CodeBuilder::return_);
    countTo(
        ROWS,
        side,
        rows -> {
          int row = pulledBack(rows, ROWS, side);
          countTo(
              COLUMNS, side, columns -> square(api, side, row, pulledBack(columns, COLUMNS, side)));
        });
    code.return_();
  }

  /** The last square overlaps the one before, so that no edge is left over. */
  private int pulledBack(int counter, int limit, int side) {
    int local = code.allocateLocal(TypeKind.INT);
    code.iload(counter).iload(limit).loadConstant(side).isub();
    LoopEmitter.min(code);
    code.istore(local);
    return local;
  }

  /**
   * For each bit of the index, pairs of vectors that differ in it swap the lanes that differ in it.
   */
  private void square(VectorApi api, int side, int row, int column) {
    int[] vectors = new int[side];
    for (int i = 0; i < side; i++) {
      vectors[i] = code.allocateLocal(TypeKind.REFERENCE);
      api.species(type);
      code.aload(SOURCE)
          .iload(column)
          .loadConstant(i)
          .iadd()
          .iload(FROM_STEP)
          .imul()
          .iload(FROM)
          .iadd()
          .iload(row)
          .iadd();
      api.load(type);
      code.astore(vectors[i]);
    }
    int swapped = code.allocateLocal(TypeKind.REFERENCE);
    for (int bit = 1; bit < side; bit *= 2) {
      for (int i = 0; i < side; i++) {
        if ((i & bit) == 0) {
          blend(api, vectors[i + bit], vectors[i], bit);
          int partner = bit;
          api.permute(type, lane -> lane ^ partner);
          code.astore(swapped);
          blend(api, vectors[i], swapped, bit);
          code.astore(vectors[i]);
          blend(api, swapped, vectors[i + bit], bit);
          code.astore(vectors[i + bit]);
        }
      }
    }
    for (int i = 0; i < side; i++) {
      code.aload(vectors[i])
          .aload(TARGET)
          .iload(row)
          .loadConstant(i)
          .iadd()
          .iload(TO_ROW_STEP)
          .imul()
          .iload(TO)
          .iadd()
          .iload(column)
          .iadd();
      api.store(type);
    }
  }

  private void blend(VectorApi api, int whereClear, int whereSet, int bit) {
    code.aload(whereClear).aload(whereSet);
    api.blend(type, lane -> (lane & bit) != 0);
  }

  private void countTo(int limit, int step, IntConsumer body) {
    int counter = code.allocateLocal(TypeKind.INT);
    code.iconst_0().istore(counter);
    LoopEmitter.whileBelow(
        code,
        counter,
        () -> code.iload(limit),
        () -> {
          body.accept(counter);
          code.iinc(counter, step);
        });
  }

  private void advance(int local, int step) {
    code.iload(local).iload(step).iadd().istore(local);
  }
}

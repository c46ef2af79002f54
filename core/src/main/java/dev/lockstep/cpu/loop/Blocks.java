package dev.lockstep.cpu.loop;

import dev.lockstep.plan.Operand;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies two-dimensional blocks of one type, in whichever way suits their strides. */
public final class Blocks extends Tiered<Mover> {
  /** Rows shorter than this are not worth a call each. */
  private static final int SHORT_ROW = 16;

  /** Columns of a transposed block that are moved together, while their cache lines last. */
  private static final int BAND = 256;

  /** The same where the lines collide in the cache, for the vector and the scalar form. */
  private static final int NARROW_BAND = 64;

  private static final int NARROW_SCALAR_BAND = 8;

  private final ScalarType type;
  private final List<Interleaving> interleavings = new ArrayList<>();
  private @Nullable Mover scalar;

  /** The side of the squares that the vector form transposes. It is set before that form exists. */
  private int side;

  Blocks(ScalarType type, Vectorising vectorising) {
    super(type == ScalarType.BOOL ? Vectorising.NEVER : vectorising);
    this.type = type;
    for (int planes = 2; planes <= Interleaving.MAX_PLANES && type != ScalarType.BOOL; planes++) {
      interleavings.add(new Interleaving(type, planes, this, vectorising));
    }
  }

  /** The parameters are those of {@link Mover#run}. */
  public void copy(
      Object source,
      int from,
      int fromRowStep,
      int fromStep,
      Object target,
      int to,
      int toRowStep,
      int toStep,
      int rows,
      int columns) {
    if (fromRowStep == 0
        && toStep == 1
        && toRowStep == columns
        && rows > 2
        && columns < SHORT_ROW) {
      copy(source, from, 0, fromStep, target, to, columns, 1, 1, columns);
      repeat(target, to, columns, rows * columns);
    } else if (fromStep == 1 && toStep == 1 && (columns >= SHORT_ROW || rows == 1)) {
      for (int row = 0; row < rows; row++) {
        System.arraycopy(source, from + row * fromRowStep, target, to + row * toRowStep, columns);
      }
    } else if (rows > 1 && fromRowStep == 1 && toStep == 1 && columns >= SHORT_ROW) {
      transpose(source, from, fromStep, target, to, toRowStep, rows, columns);
    } else if (fromRowStep == 1
        && toStep == 1
        && toRowStep == columns
        && rows >= SHORT_ROW
        && columns >= 2
        && columns - 2 < interleavings.size()) {
      interleavings.get(columns - 2).run(source, from, fromStep, target, to, rows);
    } else if (columns < SHORT_ROW && rows > columns) {
      scalar()
          .run(source, from, fromStep, fromRowStep, target, to, toStep, toRowStep, columns, rows);
    } else {
      scalar()
          .run(source, from, fromRowStep, fromStep, target, to, toRowStep, toStep, rows, columns);
    }
  }

  /** Fills {@code count} elements with copies of the first {@code given}, by doubling. */
  static void repeat(Object array, int from, int given, int count) {
    for (int filled = given; filled < count; filled += Math.min(filled, count - filled)) {
      System.arraycopy(array, from, array, from + filled, Math.min(filled, count - filled));
    }
  }

  private void transpose(
      Object source,
      int from,
      int fromStep,
      Object target,
      int to,
      int toRowStep,
      int rows,
      int columns) {
    Mover vector = vector(rows * columns);
    boolean bySquares = vector != null && rows >= side;
    boolean collides = fromStep * type.bytes() % Operand.COLLIDING_BYTES == 0;
    int band = !collides ? BAND : bySquares ? NARROW_BAND : NARROW_SCALAR_BAND;
    for (int column = 0; column < columns; ) {
      int count = Math.min(band, columns - column);
      Mover mover = vector != null && bySquares && count >= side ? vector : scalar();
      mover.run(
          source,
          from + column * fromStep,
          1,
          fromStep,
          target,
          to + column,
          toRowStep,
          1,
          rows,
          count);
      column += count;
    }
  }

  @Override
  Mover scalar() {
    Mover known = scalar;
    if (known == null) {
      known = MoverEmitter.scalar(type);
      scalar = known;
    }
    return known;
  }

  @Override
  Mover emitVector() {
    side = Math.min(8, VectorApi.registerBits() / type.bits());
    return MoverEmitter.transposing(type, side);
  }

  @Override
  String lanes() {
    return "squares of " + side;
  }

  @Override
  Trial<Mover> newTrial() {
    int length = 4 * side;
    Object source = type.newArray(length * length);
    Object target = type.newArray(length * length);
    return new Trial<>() {
      @Override
      public void idle(Mover form) {
        form.run(source, 0, 1, length, target, 0, length, 1, 0, 0);
      }

      @Override
      public void rehearse(Mover form) {
        form.run(source, 0, 1, length, target, 0, length, 1, side + 1, side + 1);
      }

      @Override
      public void probe(Mover form) {
        form.run(source, 0, 1, length, target, 0, length, 1, length, length);
      }

      @Override
      public long instructions() {
        return 8L * length * length / side;
      }
    };
  }
}

package dev.lockstep.cpu.loop;

import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.ScalarType;
import org.jspecify.annotations.Nullable;

/** The {@link Multiplier} for some rows of one type, in whichever form is ready. */
public final class Multiplication extends Tiered<Multiplier> {
  /** The most rows that one takes. */
  public static final int ROWS = 6;

  private static final int TRIAL_DEPTH = 128;

  private final ScalarType type;
  private final int rows;
  private final int pitch;
  private final @Nullable Multiplication half;
  private final Multiplier scalar;

  /** With a {@code half} it takes two panels. */
  Multiplication(
      ScalarType type,
      int rows,
      int pitch,
      @Nullable Multiplication half,
      Vectorising vectorising) {
    super(vectorising);
    this.type = type;
    this.rows = rows;
    this.pitch = pitch;
    this.half = half;
    this.scalar =
        half == null
            ? MultiplierEmitter.emit(type, rows, pitch, 1, 1)
            : twice(half.scalar, Kernel.Product.panel(type));
  }

  private static Multiplier twice(Multiplier one, int panel) {
    return (left,
        leftAt,
        right,
        rightAt,
        panelStep,
        result,
        resultAt,
        resultStep,
        spare,
        depth,
        adds) -> {
      for (int i = 0; i < 2; i++) {
        one.run(
            left,
            leftAt,
            right,
            rightAt + i * panelStep,
            panelStep,
            result,
            resultAt + i * panel,
            resultStep,
            spare,
            depth,
            adds);
      }
    };
  }

  private int panels() {
    return half == null ? 1 : 2;
  }

  /** The same for one panel. */
  public Multiplication single() {
    return half == null ? this : half;
  }

  /** For about so many multiplications. */
  public Multiplier form(int work) {
    Multiplier vector = vector(work);
    return vector == null ? scalar : vector;
  }

  /** Whether {@link #form} is the vector form. Asking counts as so much use. */
  public boolean isWarm(int work) {
    return vector(work) != null;
  }

  public String describe() {
    return status();
  }

  @Override
  Multiplier scalar() {
    return scalar;
  }

  private int count() {
    return Math.min(Kernel.Product.panel(type), VectorApi.registerBits() / type.bits());
  }

  @Override
  Multiplier emitVector() {
    return MultiplierEmitter.emit(type, rows, pitch, panels(), count());
  }

  @Override
  String lanes() {
    return rows + " rows at a time, on " + count() + " lanes of " + type.bits() + " bits";
  }

  @Override
  Trial<Multiplier> newTrial() {
    int panel = Kernel.Product.panel(type);
    Object left = type.newArray(rows * pitch + TRIAL_DEPTH);
    Object right = type.newArray(TRIAL_DEPTH * panel * panels());
    Object spare = type.newArray(panel);
    Object result = type.newArray(rows * panel * panels());
    return new Trial<>() {
      @Override
      public void idle(Multiplier form) {
        run(form, 0, false);
      }

      @Override
      public void rehearse(Multiplier form) {
        run(form, 1, false);
        run(form, 2, true);
      }

      @Override
      public void probe(Multiplier form) {
        run(form, TRIAL_DEPTH, true);
      }

      @Override
      public long instructions() {
        return (long) TRIAL_DEPTH * (rows + 1) * 2 * panel * panels() / count();
      }

      private void run(Multiplier form, int depth, boolean adds) {
        form.run(
            left,
            0,
            right,
            0,
            TRIAL_DEPTH * panel,
            result,
            0,
            panel * panels(),
            spare,
            depth,
            adds);
      }
    };
  }
}

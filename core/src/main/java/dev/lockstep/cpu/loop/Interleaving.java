package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.ScalarType;
import java.lang.reflect.Array;

/** Weaves a few planes into one, as from an image's channels to its pixels. */
final class Interleaving extends Tiered<Mover> {
  static final int MAX_PLANES = 4;

  private final ScalarType type;
  private final int planes;
  private final Blocks blocks;

  /** Set before the vector form exists. */
  private int lanes;

  Interleaving(ScalarType type, int planes, Blocks blocks, Vectorising vectorising) {
    super(vectorising);
    this.type = type;
    this.planes = planes;
    this.blocks = blocks;
  }

  /** Takes {@code count} elements of each plane. The planes start {@code apart} from each other. */
  void run(Object source, int from, int apart, Object target, int to, int count) {
    Mover vector = vector(count * planes);
    int first = 0;
    int end = 0;
    if (vector != null) {
      // Its loads reach up to a vector beyond what they want, on either side.
      long farthest = (planes - 1L) * apart;
      first = Math.clamp(lanes - (from + Math.min(0, farthest)), 0, count);
      end = Math.clamp(Array.getLength(source) - lanes - (from + Math.max(0, farthest)), 0, count);
      if (end - first >= lanes) {
        vector.run(
            source,
            from + first,
            1,
            apart,
            target,
            to + first * planes,
            planes,
            1,
            end - first,
            planes);
      } else {
        end = first;
      }
    }
    byScalars(source, from, apart, target, to, first);
    byScalars(source, from + end, apart, target, to + end * planes, count - end);
  }

  private void byScalars(Object source, int from, int apart, Object target, int to, int count) {
    if (count > 0) {
      scalar().run(source, from, apart, 1, target, to, 1, planes, planes, count);
    }
  }

  @Override
  Mover scalar() {
    return blocks.scalar();
  }

  @Override
  Mover emitVector() {
    lanes = VectorApi.registerBits() / type.bits();
    return MoverEmitter.interleaving(type, lanes, planes);
  }

  @Override
  String lanes() {
    return planes + " planes";
  }

  @Override
  Trial<Mover> newTrial() {
    int count = 16 * lanes;
    Object source = type.newArray((planes + 1) * count);
    Object target = type.newArray(planes * count);
    return new Trial<>() {
      @Override
      public void idle(Mover form) {
        weave(form, 0);
      }

      @Override
      public void rehearse(Mover form) {
        weave(form, lanes + 1);
      }

      @Override
      public void probe(Mover form) {
        weave(form, count);
      }

      private void weave(Mover form, int elements) {
        form.run(source, lanes, 1, count, target, 0, planes, 1, elements, planes);
      }

      @Override
      public long instructions() {
        return 2L * planes * planes * count / lanes;
      }
    };
  }
}

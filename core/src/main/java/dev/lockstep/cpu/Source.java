package dev.lockstep.cpu;

import dev.lockstep.plan.Buffer;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What fills one slot of a frame: an operand, and any others that walk the same buffer a few
 * elements further on, as the taps of a stencil or the channels of a pixel do.
 *
 * @param buffer null for an index
 * @param shifts each operand's distance from the first, in rising order
 * @param panel see {@link dev.lockstep.plan.Operand#panel}
 * @param readsAhead whether the same strip of the following rows will be wanted next
 */
record Source(
    @Nullable Buffer buffer,
    ScalarType type,
    Walk walk,
    Access access,
    List<Integer> shifts,
    int panel,
    boolean readsAhead) {

  /** Whether it is an index that the loop computes. */
  boolean counts() {
    return buffer == null && access == Access.DIRECT;
  }

  /** Whether a loop copies it faster than a {@link Walk} does. */
  boolean suitsALoop() {
    return access == Access.UNIFORM || (access == Access.DIRECT && walk.step != 1);
  }

  /** How its elements reach the loop. */
  enum Access {
    /** One value for each strip. */
    UNIFORM,
    /** In the buffer for every strip, consecutive or a small step apart. */
    DIRECT,
    /** Always copied to scratch. */
    GATHERED,
    /** In the buffer, a panel or scratch, depending on the strip. */
    EITHER
  }
}

package dev.lockstep.cpu;

import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Operand;
import dev.lockstep.scalar.ScalarType;
import org.jspecify.annotations.Nullable;

/**
 * An operand, with how a template has chosen to read it.
 *
 * @param buffer null for an index
 * @param uniform whether it has one value throughout each strip
 * @param panel see {@link Operand#panel}
 */
record Source(@Nullable Buffer buffer, ScalarType type, Walk walk, boolean uniform, int panel) {

  /** Strips will never cross a multiple of {@code boundary}. */
  static Source of(Operand operand, long boundary) {
    Walk walk = new Walk(operand.layout(), operand.type());
    boolean uniform = walk.step == 0 && walk.row % boundary == 0;
    return new Source(operand.buffer(), operand.type(), walk, uniform, operand.panel());
  }

  /** Whether a loop can use the buffer itself, for any strip that stays within a row. */
  boolean isDirect() {
    return buffer != null && (uniform || walk.step == 1);
  }
}

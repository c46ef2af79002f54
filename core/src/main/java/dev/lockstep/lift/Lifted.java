package dev.lockstep.lift;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import java.util.List;

/**
 * A lambda as a formula. Its arguments are the scalars of the lambda's, and then the parameters.
 *
 * @param parameters what the lambda captured, as it is now. Each is a boxed primitive; a copy of an
 *     array of primitives, flat or rectangular; or a {@link Function}
 */
public record Lifted(Formula formula, List<Object> parameters) {
  /** Whether the formula only calls the real lambda. */
  public boolean isOpaque() {
    return formula.has(op -> op instanceof Op.Call call && call.opaque() != null);
  }

  /** What an {@link dev.lockstep.scalar.Op.Call} calls. */
  public record Function(Object target) {}
}

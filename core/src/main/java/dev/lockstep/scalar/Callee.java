package dev.lockstep.scalar;

import org.jspecify.annotations.Nullable;

/** Java code that a formula calls through an {@link Op.Call}, with everything boxed. */
public interface Callee {
  /** One of its results, as a number, a character or a boolean. */
  Object call(int result, Object[] arguments);

  /**
   * If it only stands by for a lifted lambda's rare elements: the same in a form that can be
   * serialised.
   */
  default @Nullable Callee standby() {
    return null;
  }
}

package dev.lockstep.scalar;

/** Java code that a formula calls through an {@link Op.Call}, with everything boxed. */
public interface Callee {
  /** One of its results, as a number, a character or a boolean. */
  Object call(int result, Object[] arguments);
}

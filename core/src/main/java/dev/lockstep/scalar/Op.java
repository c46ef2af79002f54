package dev.lockstep.scalar;

import java.util.List;

/** What one {@link Term} of a formula does with its operands. */
public sealed interface Op
    permits Primitive, Op.Argument, Op.Literal, Op.Function, Op.Shortcut, Op.Escape, Op.Check {

  /** A rough count of machine instructions. */
  default int cost() {
    return 0;
  }

  /** Whether its first operand is a rare condition, without which it is just its second. */
  default boolean isGuard() {
    return this instanceof Shortcut || this instanceof Escape || this instanceof Check;
  }

  /** The formula's argument at {@code index}, which the caller promises lies in {@code range}. */
  record Argument(int index, Range range) implements Op {}

  /** An integer's value, a bool's 0 or 1, or the bits of a float widened to double. */
  record Literal(long bits) implements Op {
    public double asDouble() {
      return Double.longBitsToDouble(bits);
    }
  }

  /** A function that an engine may replace by its definition in simpler terms. */
  non-sealed interface Function extends Op {
    Expr expand(List<Expr> operands);

    default Range range(List<Range> operands) {
      return Range.ALL;
    }
  }

  /**
   * Takes {@code (rare, usual, general)} and is {@code general}. Unless {@code rare} holds, {@code
   * usual} is the same value for less work.
   */
  record Shortcut() implements Op {}

  /**
   * Takes {@code (rare, usual, arguments...)}: is {@code usual} unless {@code rare} holds, and then
   * the named library routine of the arguments. It keeps extreme inputs out of vector code.
   */
  record Escape(String routine) implements Op {
    @Override
    public int cost() {
      return 2;
    }
  }

  /**
   * Takes {@code (bad, value, position)} and is {@code value}. If {@code bad} holds anywhere, the
   * evaluation fails with the message and the lowest such position.
   */
  record Check(String message) implements Op {
    @Override
    public int cost() {
      return 2;
    }
  }
}

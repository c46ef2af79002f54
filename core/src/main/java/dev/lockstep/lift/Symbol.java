package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import java.lang.constant.DirectMethodHandleDesc;
import java.util.List;

/** What the lifter knows of the value in a local variable, on the stack or in an object. */
sealed interface Symbol {
  /** Fills the second slot of a long or a double, and variables that hold nothing yet. */
  Symbol NOTHING = new Unknown("the value is not defined on every path");

  /** An int, long, float or double, as the JVM holds all its primitives. */
  record Scalar(Expr value) implements Symbol {}

  /** The result of {@code lcmp} and its kin, kept apart so that a branch can compare directly. */
  record Comparison(Expr left, Expr right, boolean nanIsGreater) implements Symbol {}

  /** A value that stops the lifter only if it is used. */
  record Unknown(String reason) implements Symbol {}

  record Null() implements Symbol {}

  /** An object of a known class. */
  sealed interface Instance extends Symbol {
    Class<?> type();
  }

  /** An object or array that the lambda made, whose cells are in the {@link State}. */
  record Local(Class<?> type, int id) implements Instance {}

  /** An object or array that has no identity and cannot change. */
  record Tuple(Class<?> type, List<Symbol> cells) implements Instance {}

  /** A wrapper such as {@code Integer}, or {@code Number} if it may be one of several. */
  record Boxed(Class<?> type, Expr value) implements Instance {}

  /** An object from outside the lambda: which of the {@link Reads} gives it, and what it is now. */
  record Outside(int read, Object sample) implements Instance {
    @Override
    public Class<?> type() {
      return sample.getClass();
    }

    // The sample's own methods are the user's, and are never called.
    @Override
    public boolean equals(Object other) {
      return other instanceof Outside that && read == that.read;
    }

    @Override
    public int hashCode() {
      return read;
    }
  }

  /**
   * A captured array of primitives, or a row of one.
   *
   * @param row its number among the rows of its depth
   */
  record Table(Class<?> type, Expr elements, List<Expr> extents, Expr row) implements Instance {}

  /**
   * A lambda, whose {@code method} calls {@code target} with the captured values first.
   *
   * @param home a class whose loader knows the target
   */
  record Closure(
      Class<?> type,
      Class<?> home,
      String method,
      DirectMethodHandleDesc target,
      List<Symbol> captured)
      implements Instance {}

  /** The number in a symbol. */
  static Expr number(Symbol symbol) {
    return switch (symbol) {
      case Scalar scalar -> scalar.value();
      case Comparison comparison -> Arithmetic.signum(comparison);
      default -> throw unusable(symbol);
    };
  }

  static Unliftable unusable(Symbol symbol) {
    return new Unliftable(
        switch (symbol) {
          case Unknown unknown -> unknown.reason();
          case Instance object ->
              "this use of a " + object.type().getSimpleName() + " has no vector form";
          default -> "this use of a value has no vector form";
        });
  }
}

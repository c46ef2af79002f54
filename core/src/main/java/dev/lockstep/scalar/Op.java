package dev.lockstep.scalar;

import java.io.Serializable;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one {@link Term} of a formula does with its operands. */
public sealed interface Op extends Serializable
    permits Primitive,
        Op.Argument,
        Op.Literal,
        Op.Function,
        Op.Lookup,
        Op.Repeat,
        Op.Part,
        Op.Shortcut,
        Op.Escape,
        Op.Check,
        Op.Call {

  /** A rough count of machine instructions. */
  default int cost() {
    return 0;
  }

  /** Whether its first operand is a rare condition, without which it is just its second. */
  default boolean isGuard() {
    return this instanceof Shortcut
        || this instanceof Escape
        || this instanceof Check
        || this instanceof Call;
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
   * Takes a table and an I32 index, and is that element. Outside the table it is some value that
   * the caller must not use.
   */
  record Lookup() implements Op {
    @Override
    public int cost() {
      return 20;
    }
  }

  /**
   * A loop. Its operands are the first state, and then values that stay the same. From those the
   * body gives a bool and the next state, which is taken for as long as the bool holds. The last
   * state is read with {@link Part}.
   */
  record Repeat(Formula body) implements Op {
    private static final int NOMINAL_TURNS = 16;
    private static final int MAX_COST = 2000;

    public int parts() {
      return body.results().size() - 1;
    }

    @Override
    public int cost() {
      return Math.min(MAX_COST, NOMINAL_TURNS * (1 + body.cost()));
    }
  }

  /** Takes a {@link Repeat}, and is one part of its last state. */
  record Part(int index) implements Op {}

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
   * Takes {@code (bad, value, position, details...)} and is {@code value}. If {@code bad} holds
   * anywhere, the evaluation fails for the lowest such position.
   *
   * @param message a format for up to two integer details
   */
  record Check(Problem problem, String message) implements Op {
    @Override
    public int cost() {
      return 2;
    }
  }

  /**
   * Takes {@code (needed, usual, function, arguments...)}: is {@code usual} unless {@code needed}
   * holds, and then what the Java function gives. Whatever it throws ends the evaluation.
   *
   * @param result which result of a {@link Callee}
   * @param opaque null if it is rarely needed
   */
  record Call(int result, @Nullable Opaque opaque) implements Op {
    @Override
    public int cost() {
      return opaque == null ? 2 : 200;
    }
  }

  /**
   * A function that is called for every element.
   *
   * @param reason why, for {@code explain}
   * @param kind the name of its class. Each gets its own loop, into which the JIT can inline it
   * @param method an interface method that takes the arguments unboxed; null for a {@link Callee}
   */
  record Opaque(String reason, String kind, @Nullable DirectMethodHandleDesc method)
      implements Serializable {
    private Object writeReplace() {
      return method == null
          ? this
          : new Written(
              reason,
              kind,
              method.owner().descriptorString(),
              method.methodName(),
              method.lookupDescriptor());
    }

    private record Written(String reason, String kind, String owner, String name, String descriptor)
        implements Serializable {
      private Object readResolve() {
        return new Opaque(
            reason,
            kind,
            MethodHandleDesc.of(
                DirectMethodHandleDesc.Kind.INTERFACE_VIRTUAL,
                ClassDesc.ofDescriptor(owner),
                name,
                descriptor));
      }
    }
  }
}

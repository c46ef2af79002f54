package dev.lockstep.graph;

import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;

/**
 * An irregular algorithm. Its portable body defines it, and an engine may know a faster way by its
 * name. Routines are equal if their names and attributes are.
 *
 * @param body built only if an engine asks for it
 */
public record Routine(Name name, List<Long> attributes, Supplier<Body> body)
    implements Serializable {
  // The errors in pointers, which a body and a substitute both report.
  public static final String BAD_POINTER = "pointers: %d is no node among %d";
  public static final String SHARED_SUCCESSOR = "pointers: two nodes point to the node";
  public static final String CYCLE = "pointers: there is a cycle where a list or tree must end";

  /** What each computes, from its only operand unless it says otherwise. */
  public enum Name {
    /**
     * Each row in the order of {@link dev.lockstep.scalar.SortKeys#of}, from the attribute's rank
     * on.
     */
    SORT,
    /** The same for the I64 indices that sort each row of integers stably. */
    ARGSORT,
    /**
     * Along rows of I64, the element of each window at a rank. The attributes are width and rank.
     */
    RANK_WINDOWS,
    /**
     * From the I32 offsets and columns of compressed rows, their floats, and a dense operand: the
     * product.
     */
    SPARSE_ROWS,
    /** How often each of the 256 values of U8 occurs, as I64. */
    COUNT_BYTES,
    /** From I32 successors in lists, each node's head times 2^32 plus its distance from there. */
    RANK_LISTS,
    /** From I32 successors in cycles, the least node of each one's cycle. */
    LABEL_CYCLES,
    /**
     * The I32 number of each element's region of equal values, from 1 in order of first elements,
     * and 0 for zeros. The attribute is 1 if corners touch.
     */
    LABEL
  }

  /** A program whose inputs are the operands, and then these constants. */
  public record Body(Program program, List<Storage> constants) implements Serializable {}

  /** Whether it checks its operands' elements. */
  public boolean canFail() {
    return name == Name.RANK_LISTS || name == Name.LABEL_CYCLES;
  }

  /** Whether each row of its result comes from that row of its operand. */
  public boolean isByRows() {
    return name == Name.SORT || name == Name.ARGSORT;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Routine that && name == that.name && attributes.equals(that.attributes);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + attributes.hashCode();
  }

  private Object writeReplace() {
    return new Written(name, attributes, body.get());
  }

  private record Written(Name name, List<Long> attributes, Body body) implements Serializable {
    private Object readResolve() {
      return new Routine(name, attributes, () -> body);
    }
  }
}

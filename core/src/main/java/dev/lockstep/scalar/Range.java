package dev.lockstep.scalar;

import java.io.Serializable;
import java.util.function.LongBinaryOperator;

/** Inclusive bounds on an integer. Arithmetic that might overflow a long gives {@link #ALL}. */
public record Range(long min, long max) implements Serializable {
  public static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);

  public static Range of(long value) {
    return new Range(value, value);
  }

  public boolean contains(Range other) {
    return min <= other.min && other.max <= max;
  }

  public boolean contains(long value) {
    return min <= value && value <= max;
  }

  public long length() {
    return max - min + 1;
  }

  public Range union(Range other) {
    return new Range(Math.min(min, other.min), Math.max(max, other.max));
  }

  public Range plus(Range other) {
    return combine(other, Math::addExact);
  }

  /** The bounds of a function that takes its extremes at the corners. */
  Range combine(Range other, LongBinaryOperator exact) {
    if (isAll() || other.isAll()) {
      return ALL;
    }
    try {
      return of(exact.applyAsLong(min, other.min))
          .union(of(exact.applyAsLong(min, other.max)))
          .union(of(exact.applyAsLong(max, other.min)))
          .union(of(exact.applyAsLong(max, other.max)));
    } catch (ArithmeticException overflow) {
      return ALL;
    }
  }

  private boolean isAll() {
    return contains(ALL);
  }
}

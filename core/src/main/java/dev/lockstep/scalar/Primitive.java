package dev.lockstep.scalar;

import java.util.List;

/**
 * The operations that every engine implements. Floats follow IEEE 754, and integers wrap. Operands
 * share one type, apart from the condition of {@link #SELECT}.
 */
public enum Primitive implements Op {
  ADD,
  SUB,
  MUL,
  /** Floats only. */
  DIV,
  NEG,
  ABS,
  /** As {@link Math#min}: NaN wins, and -0.0 is below 0.0. */
  MIN,
  MAX,
  SQRT,
  FMA,
  AND,
  OR,
  XOR,
  NOT,
  /** The count of a shift is below the type's width. */
  SHL,
  /** Arithmetic for signed types, logical for unsigned ones. */
  SHR,
  /** Logical, for I32 and I64. */
  USHR,
  EQ,
  NE,
  LT,
  LE,
  SELECT,
  /** As Java's casts, from a bool as 0 or 1, and never to a bool. */
  CAST,
  /** Between a float and the integer of its width. */
  BITCAST;

  public boolean isComparison() {
    return this == EQ || this == NE || this == LT || this == LE;
  }

  public boolean isShift() {
    return this == SHL || this == SHR || this == USHR;
  }

  @Override
  public int cost() {
    return this == DIV || this == SQRT ? 10 : this == BITCAST ? 0 : 1;
  }

  /** Bounds on the result of integer operands, were it computed without wrapping. */
  public Range range(List<Range> operands) {
    Range a = operands.getFirst();
    Range b = operands.getLast();
    return switch (this) {
      case ADD -> a.plus(b);
      case SUB -> a.combine(b, Math::subtractExact);
      case MUL -> a.combine(b, Math::multiplyExact);
      case NEG -> Range.of(0).combine(a, Math::subtractExact);
      case ABS -> a.min() == Long.MIN_VALUE ? Range.ALL : new Range(0, Math.max(a.max(), -a.min()));
      case MIN -> new Range(Math.min(a.min(), b.min()), Math.min(a.max(), b.max()));
      case MAX -> new Range(Math.max(a.min(), b.min()), Math.max(a.max(), b.max()));
      case AND ->
          b.min() >= 0 ? new Range(0, b.max()) : a.min() >= 0 ? new Range(0, a.max()) : Range.ALL;
      case SHR ->
          b.min() == b.max() ? new Range(a.min() >> b.min(), a.max() >> b.min()) : Range.ALL;
      case SELECT -> operands.get(1).union(b);
      case CAST -> a;
      default -> Range.ALL;
    };
  }
}

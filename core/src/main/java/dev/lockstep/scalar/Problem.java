package dev.lockstep.scalar;

/** The kinds of error in the data. */
public enum Problem {
  ARITHMETIC,
  INDEX,
  ARGUMENT;

  /** A negative position stands for the array as a whole. */
  public RuntimeException at(String message, long position) {
    String text =
        position < 0 ? message : message + " at element " + position + " (in row-major order)";
    return switch (this) {
      case ARITHMETIC -> new ArithmeticException(text);
      case INDEX -> new IndexOutOfBoundsException(text);
      case ARGUMENT -> new IllegalArgumentException(text);
    };
  }
}

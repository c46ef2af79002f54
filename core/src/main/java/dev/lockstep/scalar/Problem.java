package dev.lockstep.scalar;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of error in the data. */
public enum Problem {
  ARITHMETIC,
  INDEX,
  ARGUMENT;

  private static final Pattern POSITION =
      Pattern.compile("at element (\\d+) \\(in row-major order\\)$");

  /** That of an exception from {@link #at}; for any other, the greatest long. */
  public static long positionOf(Throwable thrown) {
    Matcher found = POSITION.matcher(String.valueOf(thrown.getMessage()));
    return found.find() ? Long.parseLong(found.group(1)) : Long.MAX_VALUE;
  }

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

package dev.lockstep.cpu.loop;

import org.jspecify.annotations.Nullable;

/**
 * What generated code calls, such as the routines that an {@link dev.lockstep.scalar.Op.Escape}
 * names.
 */
final class Routines {
  private Routines() {}

  static double sin(double x) {
    return StrictMath.sin(x);
  }

  static double cos(double x) {
    return StrictMath.cos(x);
  }

  static double tan(double x) {
    return StrictMath.tan(x);
  }

  static double remainder(double x, double y) {
    return x % y;
  }

  static double toFloat(long n) {
    return (float) n;
  }

  static long toLong(double x) {
    return (long) x;
  }

  static double power(double x, double y) {
    return StrictMath.pow(x, y);
  }

  /** A function's boxed result. */
  static Number number(@Nullable Object result) {
    if (result instanceof Number number) {
      return number;
    }
    if (result instanceof Boolean bool) {
      return bool ? 1 : 0;
    }
    if (result instanceof Character character) {
      return (int) character;
    }
    throw new IllegalArgumentException(
        "a lambda must return a number or a boolean, not "
            + (result == null ? "null" : "a " + result.getClass().getName()));
  }

  static boolean isTrue(@Nullable Object result) {
    return number(result).doubleValue() != 0;
  }

  static long pow(long base, long exponent) {
    long result = 1;
    long square = base;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      result *= (rest & 1) == 0 ? 1 : square;
      square *= square;
    }
    return result;
  }
}

package dev.lockstep.cpu.loop;

/**
 * The routines that an {@link dev.lockstep.scalar.Op.Escape} may name. Generated code calls them.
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

  /** A zero divisor has been reported by now, and its result is never seen. */
  static long floorDiv(long x, long y) {
    return y == 0 ? 0 : Math.floorDiv(x, y);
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

package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Division by a constant as {@code (x + increment) * multiplier >> shift}. Vectors cannot give the
 * high half of a product, so the multiplier is applied digit by digit from the low end, shifting as
 * it goes.
 *
 * @param digits of the multiplier, lowest first, each {@code width} bits apart
 */
record Reciprocal(ScalarType lanes, int increment, List<Long> digits, int width, int shift) {
  /** Beyond this many partial products, dividing as floats is as quick. */
  private static final int MAX_DIGITS = 4;

  private static final int MAX_SHIFT = 62;

  /** The cheapest way in the narrowest lanes, for x from 0 to {@code largest}; or null. */
  static @Nullable Reciprocal of(long divisor, long largest) {
    if (largest > Integer.MAX_VALUE) {
      return null;
    }
    for (ScalarType lanes : List.of(ScalarType.U16, ScalarType.I32, ScalarType.I64)) {
      Reciprocal best = null;
      for (int increment = 0; increment <= 1; increment++) {
        int shift = leastShift(divisor, largest, increment);
        for (int width = 1; shift <= MAX_SHIFT && width < lanes.bits() - 1; width++) {
          Reciprocal way =
              new Reciprocal(
                  lanes,
                  increment,
                  digitsOf(multiplier(divisor, shift, increment), width),
                  width,
                  shift);
          best = way.fits(largest) && (best == null || way.cost() < best.cost()) ? way : best;
        }
      }
      if (best != null) {
        return best;
      }
    }
    return null;
  }

  /** Rounded up, or else rounded down and made good by the increment. */
  private static long multiplier(long divisor, int shift, int increment) {
    return (1L << shift) / divisor + 1 - increment;
  }

  /** The first shift at which the multiplier's error cannot add up to a whole. */
  private static int leastShift(long divisor, long largest, int increment) {
    int shift = Long.SIZE - Long.numberOfLeadingZeros(divisor);
    while (shift <= MAX_SHIFT
        && Math.abs(multiplier(divisor, shift, increment) * divisor - (1L << shift))
            > (1L << shift) / (largest + 1)) {
      shift++;
    }
    return shift;
  }

  private static List<Long> digitsOf(long multiplier, int width) {
    List<Long> digits = new ArrayList<>();
    for (long rest = multiplier; rest != 0; rest >>>= width) {
      digits.add(rest & ((1L << width) - 1));
    }
    return digits;
  }

  private boolean fits(long largest) {
    long n = largest + increment;
    long sum = 0;
    for (long digit : digits) {
      sum >>= width;
      if (n > 0 && Math.max(digit, 1) > (lanes.range().max() - sum) / n) {
        return false;
      }
      sum += digit * n;
    }
    return digits.size() <= MAX_DIGITS && lastShift() < lanes.bits();
  }

  private int lastShift() {
    return shift - (digits.size() - 1) * width;
  }

  /** Equal digits share one product. */
  private long cost() {
    return increment
        + 2L * digits.size()
        + digits.stream().filter(digit -> digit > 1).distinct().count();
  }

  Expr apply(Expr x) {
    // Where it cannot overflow, the increment joins whatever was added to x before.
    Expr n =
        x.range().max() < x.type().range().max()
            ? x.plus(increment).to(lanes)
            : x.to(lanes).plus(increment);
    Expr sum = n.constant(0);
    for (long digit : digits) {
      sum = sum.shr(width).plus(n.times(n.constant(digit)));
    }
    return sum.shr(lastShift()).to(x.type());
  }
}

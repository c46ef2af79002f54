package dev.lockstep;

import dev.lockstep.scalar.Problem;
import java.util.OptionalLong;

/**
 * The length of a result whose count depends on the data: the count itself, which is then computed
 * at once, or a length that the caller fixed.
 */
record Capacity(OptionalLong fixed) {
  static final Capacity EXACT = new Capacity(OptionalLong.empty());

  static Capacity of(String name, long length) {
    if (length < 0) {
      throw Errors.argument(name, "the capacity " + length + " is negative");
    }
    return new Capacity(OptionalLong.of(length));
  }

  boolean isExact() {
    return fixed.isEmpty();
  }

  long length(String name, NdArray count) {
    if (isExact() && count.value().isTraced()) {
      throw new IllegalStateException(
          name
              + ": the result's shape depends on the data, which compile and iterate do not have yet; use a form with a capacity or a minlength");
    }
    return isExact() ? count.getLong() : fixed.getAsLong();
  }

  /**
   * The array, which fails if the count is over the capacity; the count is at most {@code bound}.
   */
  private NdArray guarding(String name, NdArray array, NdArray count, long bound) {
    if (isExact() || fixed.getAsLong() >= bound) {
      return array;
    }
    NdArray length = Lockstep.scalar(fixed.getAsLong());
    return Checks.failing(
        array,
        count.gt(length),
        Problem.ARGUMENT,
        name + ": %d elements do not fit the capacity %d",
        count,
        length);
  }

  Counted counted(String name, NdArray values, NdArray count, long bound) {
    return new Counted(guarding(name, values, count, bound), guarding(name, count, count, bound));
  }
}

package dev.lockstep.plan;

import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import org.jspecify.annotations.Nullable;

/**
 * What a formula's argument is at each index of a kernel.
 *
 * @param buffer where the layout's offsets point; or null, when the offset itself is the value
 */
public record Operand(@Nullable Buffer buffer, Layout layout, ScalarType type, Range range) {
  private static final int CACHE_LINE = 64;

  /** Strides that are multiples of this fall into few sets of the cache, and lines do not last. */
  public static final int COLLIDING_BYTES = 1024;

  private static final int MAX_PANEL = 1 << 20;

  public static Operand whole(Buffer buffer, Range range) {
    return new Operand(buffer, Layout.dense(buffer.shape()), buffer.type(), range);
  }

  /** Whether any element of the buffer may be read at any index. */
  public boolean isTable() {
    return type == ScalarType.REFERENCE;
  }

  public Operand with(Layout other) {
    return new Operand(buffer, other, type, range);
  }

  /**
   * For a transposed operand, whose neighbours in memory are far apart in position: how many
   * positions must be read together to use whole cache lines. Otherwise 0.
   */
  public int panel() {
    Layout rows = layout.merged();
    int last = rows.shape().rank() - 1;
    // A run of at most a line is as far from the next as a single element would be.
    long run = rows.stride(last) == 1 && last > 1 ? rows.shape().extent(last--) : 1;
    long distance = Math.abs(rows.stride(last)) * type.bytes();
    if (buffer == null || distance < CACHE_LINE || run * type.bytes() > CACHE_LINE) {
      return 0;
    }
    // Where lines do not last from one panel to the next, the prefetched ones must be used at once.
    int depth = CACHE_LINE * (distance % COLLIDING_BYTES == 0 || run > 1 ? 8 : 1);
    long inside = rows.shape().extent(last) * run;
    for (int axis = last - 1; axis >= 0 && inside <= MAX_PANEL / 2; axis--) {
      long bytes = Math.abs(rows.stride(axis)) * type.bytes();
      long extent = rows.shape().extent(axis);
      if (bytes > 0 && bytes < depth && (bytes < CACHE_LINE || run > 1)) {
        // A small array still makes several panels, for several threads.
        long share = Math.min(extent, Math.max(Long.highestOneBit(extent / 8), CACHE_LINE / bytes));
        return (int) (inside * Math.min(Math.min(share, depth / bytes), MAX_PANEL / inside));
      }
      inside *= extent;
    }
    return 0;
  }
}

package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Range;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Maps each index of a shape to an offset in a buffer: a start, plus a stride along each axis. A
 * <em>position</em> is an index counted in row-major order.
 */
public final class Layout {
  private final Shape shape;
  private final long start;
  private final long[] strides;

  private Layout(Shape shape, long start, long[] strides) {
    this.shape = shape;
    this.start = start;
    this.strides = strides;
    for (int axis = 0; axis < strides.length; axis++) {
      // So that layouts which give the same offsets are equal.
      if (shape.extent(axis) == 1) {
        strides[axis] = 0;
      }
    }
  }

  public static Layout dense(Shape shape) {
    return new Layout(shape, 0, shape.strides());
  }

  public Shape shape() {
    return shape;
  }

  public long start() {
    return start;
  }

  public long stride(int axis) {
    return strides[axis];
  }

  Layout view(Affine affine, Shape view) {
    long viewStart = start;
    for (int axis = 0; axis < strides.length; axis++) {
      viewStart += affine.origin().get(axis) * strides[axis];
    }
    long[] viewStrides = new long[view.rank()];
    for (int axis = 0; axis < viewStrides.length; axis++) {
      Affine.Move move = affine.moves().get(axis);
      viewStrides[axis] = move.distance() == 0 ? 0 : move.distance() * strides[move.axis()];
    }
    return new Layout(view, viewStart, viewStrides);
  }

  /** The given axes in the given order, with the others at their first index. */
  Layout along(List<Integer> axes) {
    return view(Affine.along(shape.rank(), axes), shape.select(axes));
  }

  public Layout movedBy(long distance) {
    return new Layout(shape, start + distance, strides.clone());
  }

  /** Its only index along the first axis, so many times over and {@code stride} apart. */
  Layout repeated(long times, long stride) {
    long[] repeated = strides.clone();
    repeated[0] = stride;
    return new Layout(shape.with(0, times), start, repeated);
  }

  /**
   * Its last two axes as one that takes in the gaps between rows; or null, unless rows are {@code
   * pitch} apart or all the same element.
   */
  @Nullable Layout joined(long pitch) {
    int last = strides.length - 1;
    if ((strides[last] != 0 && strides[last] != 1) || strides[last - 1] != pitch * strides[last]) {
      return null;
    }
    long[] extents = Arrays.copyOf(shape.toArray(), last);
    long[] steps = Arrays.copyOf(strides, last);
    extents[last - 1] = (shape.extent(last - 1) - 1) * pitch + shape.extent(last);
    steps[last - 1] = strides[last];
    return new Layout(Shape.of(extents), start, steps);
  }

  /** Whether it walks a box of a dense array, with the axes in their order. */
  boolean isBoxIn(Shape whole) {
    long[] dense = whole.strides();
    return strides.length == dense.length
        && IntStream.range(0, dense.length)
            .allMatch(axis ->
                (shape.extent(axis) == 1 || strides[axis] == dense[axis])
                    && corner(whole, axis) + shape.extent(axis) <= whole.extent(axis));
  }

  /** Where such a box starts along an axis. */
  long corner(Shape whole, int axis) {
    return start / whole.strides()[axis] % whole.extent(axis);
  }

  /** The same offsets in the same order under another shape, or null if no strides give that. */
  public @Nullable Layout reshaped(Shape target) {
    Layout runs = merged();
    long[] targetStrides = new long[target.rank()];
    int run = runs.shape.rank();
    long left = 1;
    long stride = 0;
    for (int axis = target.rank() - 1; axis >= 0; axis--) {
      if (target.extent(axis) == 1) {
        continue;
      }
      if (left == 1) {
        run--;
        left = runs.shape.extent(run);
        stride = runs.strides[run];
      }
      if (left % target.extent(axis) != 0) {
        return null;
      }
      targetStrides[axis] = stride;
      stride *= target.extent(axis);
      left /= target.extent(axis);
    }
    return new Layout(target, start, targetStrides);
  }

  /** The same offsets in the same order, on as few axes as possible and at least one. */
  public Layout merged() {
    long[] extents = new long[strides.length + 1];
    long[] steps = new long[strides.length + 1];
    int rank = 0;
    extents[0] = 1;
    for (int axis = 0; axis < strides.length; axis++) {
      long extent = shape.extent(axis);
      if (extent == 1) {
        continue;
      }
      boolean continues = rank > 0 && steps[rank - 1] == strides[axis] * extent;
      rank += continues ? 0 : 1;
      extents[rank - 1] = continues ? extents[rank - 1] * extent : extent;
      steps[rank - 1] = strides[axis];
    }
    rank = Math.max(rank, 1);
    return new Layout(Shape.of(Arrays.copyOf(extents, rank)), start, Arrays.copyOf(steps, rank));
  }

  /** Whether each position is its own offset. */
  boolean isDense() {
    return equals(dense(shape));
  }

  /** Whether every index gives the same offset. */
  public boolean isConstant() {
    for (long stride : strides) {
      if (stride != 0) {
        return false;
      }
    }
    return true;
  }

  public long offsetAt(long position) {
    long offset = start;
    long rest = position;
    for (int axis = strides.length - 1; axis > 0; axis--) {
      long outer = rest / shape.extent(axis);
      offset += (rest - outer * shape.extent(axis)) * strides[axis];
      rest = outer;
    }
    return strides.length == 0 ? offset : offset + rest * strides[0];
  }

  public Range offsets() {
    return offsets(new Range(0, shape.size() - 1));
  }

  /** The least and greatest offset among some positions. */
  Range offsets(Range positions) {
    if (rises()) {
      return new Range(offsetAt(positions.min()), offsetAt(positions.max()));
    }
    return offsets(0, shape.size(), positions.min(), positions.max()).plus(Range.of(start));
  }

  /** Whether no offset is less than the one before. */
  private boolean rises() {
    long span = 0;
    for (int axis = strides.length - 1; axis >= 0; axis--) {
      if (shape.extent(axis) > 1 && strides[axis] < span) {
        return false;
      }
      span += strides[axis] * (shape.extent(axis) - 1);
    }
    return true;
  }

  /** The same within one block of {@code size} positions, which spans the axes from this one on. */
  private Range offsets(int axis, long size, long first, long last) {
    if (axis == strides.length) {
      return Range.of(0);
    }
    long inner = size / shape.extent(axis);
    long low = first / inner;
    long high = last / inner;
    if (low == high || (first % inner == 0 && last % inner == inner - 1)) {
      return steps(axis, low, high).plus(offsets(axis + 1, inner, first % inner, last % inner));
    }
    Range ends =
        offsets(axis, size, first, (low + 1) * inner - 1)
            .union(offsets(axis, size, high * inner, last));
    return high - low < 2
        ? ends
        : ends.union(offsets(axis, size, (low + 1) * inner, high * inner - 1));
  }

  private Range steps(int axis, long low, long high) {
    return Range.of(low * strides[axis]).union(Range.of(high * strides[axis]));
  }

  /** For a layout whose offsets rise with position, how many of them are below {@code offset}. */
  public long countBelow(long offset) {
    long count = 0;
    long rest = offset - start;
    long inner = shape.size();
    for (int axis = 0; axis < strides.length && rest > 0; axis++) {
      inner /= shape.extent(axis);
      long whole = strides[axis] == 0 ? 0 : Math.min(rest / strides[axis], shape.extent(axis) - 1);
      count += whole * inner;
      rest -= whole * strides[axis];
    }
    return rest > 0 ? count + 1 : count;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Layout that
        && start == that.start
        && shape.equals(that.shape)
        && Arrays.equals(strides, that.strides);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * Long.hashCode(start) + shape.hashCode()) + Arrays.hashCode(strides);
  }
}

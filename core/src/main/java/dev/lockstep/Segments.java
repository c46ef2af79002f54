package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** A division of an axis into runs, for {@link Scan#within} and {@link NdArray#reduceSegments}. */
public final class Segments {
  private final NdArray marks;
  private final boolean byOffsets;

  private Segments(NdArray marks, boolean byOffsets) {
    this.marks = marks;
    this.byOffsets = byOffsets;
  }

  /**
   * A segment starts at the first element, and wherever a flag is true. The flags are a vector as
   * long as the axis or, for a scan, an array that broadcasts to the values.
   */
  public static Segments ofFlags(NdArray starts) {
    return new Segments(starts.astype(DType.BOOL), false);
  }

  /**
   * Segment {@code i} runs from {@code offsets[i]} up to {@code offsets[i + 1]}, and may be empty.
   * The offsets go from 0 to the axis's length and never fall.
   */
  public static Segments ofOffsets(NdArray offsets) {
    Gathering.requireIntegers("segments", offsets);
    if (offsets.ndim() != 1 || offsets.size() == 0) {
      throw Errors.argument(
          "segments", "the offsets must be a vector of at least one, not " + offsets.extents());
    }
    return new Segments(offsets.astype(DType.I64), true);
  }

  /** Flags that have the shape's rank. */
  NdArray starts(String name, Shape shape, int axis) {
    long length = shape.extent(axis);
    if (byOffsets) {
      NdArray flags =
          Scattering.at(
              Lockstep.zeros(DType.BOOL, length + 1),
              checkedEnds(name, length),
              Scalars.exactly(name, 1, ScalarType.BOOL),
              Combiner.LAST,
              name);
      return Views.onAxis(Views.along(flags, 0, 0, 1, length), axis, shape.rank());
    }
    if (marks.ndim() != 1) {
      return Views.broadcastTo(name, marks, shape);
    }
    if (marks.size() != length) {
      throw Errors.argument(
          name, "%d flags do not fit axis %d of shape %s".formatted(marks.size(), axis, shape));
    }
    return Views.onAxis(marks, axis, shape.rank());
  }

  NdArray ends(String name, Shape shape, int axis) {
    NdArray starts = starts(name, shape, axis);
    return starts.size() == 0 ? starts : starts.shift(-1, axis, Border.constant(1));
  }

  /** All offsets but the first as I32, once they have been checked. */
  private NdArray checkedEnds(String name, long length) {
    NdArray last = Scalars.exactly(name, HeapStorage.length(Shape.of(length)), ScalarType.I64);
    long count = marks.size();
    if (count == 1 && length > 0) {
      throw Errors.argument(name, "a single offset leaves no segment for " + length + " elements");
    }
    NdArray earlier = Views.along(marks, 0, 0, 1, count - 1);
    NdArray later = Views.along(marks, 0, 1, 1, count - 1);
    NdArray bad = later.lt(earlier).or(later.gt(last)).or(later.lt(0));
    String message = name + ": offsets must rise from 0 to %2$d, but reach %1$d";
    NdArray badEnd = Lockstep.where(marks.get(0).ne(0), marks.get(0), marks.get(-1));
    NdArray limit =
        Checks.failing(
            last, marks.get(0).ne(0).or(badEnd.ne(last)), Problem.ARGUMENT, message, badEnd, last);
    return Checks.failing(
            Lockstep.where(bad, limit, later),
            bad,
            Problem.ARGUMENT,
            message + " in the segment",
            later,
            last)
        .astype(DType.I32);
  }

  /** Each segment's total is where its scan ends. */
  NdArray reduce(String name, NdArray x, Combiner combiner, int given) {
    int axis = Axes.resolve(name, given, x.extents());
    NdArray running = Scan.along(axis).within(this).of(name, combiner, List.of(x)).getFirst();
    if (!byOffsets) {
      if (marks.ndim() != 1) {
        throw Errors.argument(name, "the flags must be a vector, not " + marks.extents());
      }
      return Packing.along(name, running, ends(name, marks.extents(), 0), axis);
    }
    NdArray ends = checkedEnds(name, x.shape(axis));
    NdArray nothing = combiner.running(name, List.of(x)).ofNothing();
    NdArray totals =
        x.shape(axis) == 0
            ? Views.broadcastTo(name, nothing, x.extents().with(axis, ends.size()))
            : Gathering.takeValid(running, Lockstep.maximum(ends.minus(1), 0), axis);
    return Lockstep.where(
        Views.onAxis(ends.eq(Views.along(marks, 0, 0, 1, ends.size())), axis, x.ndim()),
        nothing,
        totals);
  }
}

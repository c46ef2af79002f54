package dev.lockstep.box;

import dev.lockstep.graph.Shape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The indices of an array from a start up to a stop, along each axis. */
public final class Box implements Serializable {
  private static final long serialVersionUID = 1;

  private final long[] start;
  private final long[] stop;

  private Box(long[] start, long[] stop) {
    this.start = start;
    this.stop = stop;
  }

  public static Box of(int rank, IntToLongFunction start, IntToLongFunction stop) {
    Box box = new Box(new long[rank], new long[rank]);
    for (int axis = 0; axis < rank; axis++) {
      box.start[axis] = start.applyAsLong(axis);
      box.stop[axis] = stop.applyAsLong(axis);
    }
    return box;
  }

  public static Box whole(Shape shape) {
    return new Box(new long[shape.rank()], shape.toArray());
  }

  /** The least that holds the row-major positions from one up to another. */
  public static Box around(Shape shape, long from, long to) {
    Box box = whole(shape);
    long[] strides = shape.strides();
    for (int axis = 0; axis < shape.rank() && (axis == 0 || box.extent(axis - 1) == 1); axis++) {
      box =
          box.with(
              axis,
              from / strides[axis] % shape.extent(axis),
              (to - 1) / strides[axis] % shape.extent(axis) + 1);
    }
    return box;
  }

  public int rank() {
    return start.length;
  }

  public long start(int axis) {
    return start[axis];
  }

  public long stop(int axis) {
    return stop[axis];
  }

  public long extent(int axis) {
    return Math.max(0, stop[axis] - start[axis]);
  }

  public Shape shape() {
    long[] extents = new long[rank()];
    Arrays.setAll(extents, this::extent);
    return Shape.of(extents);
  }

  public long size() {
    long size = 1;
    for (int axis = 0; axis < rank(); axis++) {
      size *= extent(axis);
    }
    return size;
  }

  public boolean isEmpty() {
    return size() == 0;
  }

  public Box with(int axis, long newStart, long newStop) {
    Box box = new Box(start.clone(), stop.clone());
    box.start[axis] = newStart;
    box.stop[axis] = newStop;
    return box;
  }

  /** Made of some of its axes. */
  public Box select(List<Integer> axes) {
    return of(axes.size(), i -> start[axes.get(i)], i -> stop[axes.get(i)]);
  }

  public Box movedBy(IntToLongFunction distance) {
    return of(
        rank(),
        axis -> start[axis] + distance.applyAsLong(axis),
        axis -> stop[axis] + distance.applyAsLong(axis));
  }

  /** In the indices of an array that holds just {@code outer}. */
  public Box within(Box outer) {
    return movedBy(axis -> -outer.start[axis]);
  }

  public Box intersection(Box other) {
    return of(
        rank(),
        axis -> Math.max(start[axis], other.start[axis]),
        axis -> Math.min(stop[axis], other.stop[axis]));
  }

  /** The least box that holds both. */
  public Box hull(Box other) {
    return of(
        rank(),
        axis -> Math.min(start[axis], other.start[axis]),
        axis -> Math.max(stop[axis], other.stop[axis]));
  }

  public boolean contains(Box other) {
    for (int axis = 0; axis < rank(); axis++) {
      if (other.start[axis] < start[axis] || other.stop[axis] > stop[axis]) {
        return false;
      }
    }
    return true;
  }

  public boolean overlaps(Box other) {
    for (int axis = 0; axis < rank(); axis++) {
      if (other.stop[axis] <= start[axis] || other.start[axis] >= stop[axis]) {
        return false;
      }
    }
    return true;
  }

  /** What is left of it outside {@code other}, in boxes that do not overlap. */
  public List<Box> without(Box other) {
    if (!overlaps(other)) {
      return List.of(this);
    }
    List<Box> parts = new ArrayList<>();
    Box rest = this;
    for (int axis = 0; axis < rank(); axis++) {
      long from = Math.max(start[axis], other.start[axis]);
      long to = Math.min(stop[axis], other.stop[axis]);
      if (from > start[axis]) {
        parts.add(rest.with(axis, start[axis], from));
      }
      if (to < stop[axis]) {
        parts.add(rest.with(axis, to, stop[axis]));
      }
      rest = rest.with(axis, from, to);
    }
    return List.copyOf(parts);
  }

  /** Some boxes and this one, where those that nearly fill their hull have become that. */
  public List<Box> addedTo(List<Box> others) {
    if (isEmpty() || holderAmong(others) != null) {
      return others;
    }
    if (others.isEmpty()) {
      return List.of(this);
    }
    List<Box> apart = new ArrayList<>(others);
    Box grown = this;
    for (int i = 0; i < apart.size(); i++) {
      Box hull = grown.hull(apart.get(i));
      if (hull.size() <= grown.size() + apart.get(i).size()) {
        grown = hull;
        apart.remove(i);
        i = -1;
      }
    }
    apart.add(grown);
    return List.copyOf(apart);
  }

  /** The first that contains it, if any. */
  public @Nullable Box holderAmong(List<Box> others) {
    for (Box other : others) {
      if (other.contains(this)) {
        return other;
      }
    }
    return null;
  }

  /** Takes elements that are consecutive in two arrays. */
  @FunctionalInterface
  public interface Runs {
    void accept(long inFirst, long inSecond, int length);
  }

  /** Its elements in row-major order, by their positions in two arrays that hold it. */
  public void forEachRun(Box first, Box second, Runs runs) {
    if (isEmpty()) {
      return;
    }
    // The last axes that are whole in both are one run.
    long run = 1;
    int outer = rank() - 1;
    for (boolean joins = true; outer >= 0 && joins; outer--) {
      run *= extent(outer);
      joins = extent(outer) == first.extent(outer) && extent(outer) == second.extent(outer);
    }
    long[] firstStrides = first.shape().strides();
    long[] secondStrides = second.shape().strides();
    for (long index = 0, count = size() / run; index < count; index++) {
      long inFirst = 0;
      long inSecond = 0;
      long rest = index;
      for (int axis = rank() - 1; axis >= 0; axis--) {
        long at = start[axis] + (axis > outer ? 0 : rest % extent(axis));
        rest /= axis > outer ? 1 : extent(axis);
        inFirst += (at - first.start[axis]) * firstStrides[axis];
        inSecond += (at - second.start[axis]) * secondStrides[axis];
      }
      runs.accept(inFirst, inSecond, Math.toIntExact(run));
    }
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Box that
        && Arrays.equals(start, that.start)
        && Arrays.equals(stop, that.stop);
  }

  @Override
  public int hashCode() {
    // Blocks start at multiples of a power of two, which a small multiplier would not spread.
    long hash = 0;
    for (int axis = 0; axis < rank(); axis++) {
      hash = ((hash + start[axis]) * 0x9E3779B97F4A7C15L + stop[axis]) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> Integer.SIZE);
  }

  @Override
  public String toString() {
    return IntStream.range(0, rank())
        .mapToObj(axis -> start[axis] + ":" + stop[axis])
        .collect(Collectors.joining(", ", "[", "]"));
  }
}

package dev.lockstep.graph;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The extent of an array along each axis. */
public final class Shape implements Serializable {
  private static final long serialVersionUID = 1;

  public static final int MAX_RANK = 64;
  public static final Shape SCALAR = new Shape(new long[0]);

  private final long[] extents;
  private final long size;

  private Shape(long[] extents) {
    this.extents = extents;
    if (extents.length > MAX_RANK) {
      throw new IllegalArgumentException(
          "an array has at most " + MAX_RANK + " axes, not " + extents.length);
    }
    long product = 1;
    boolean empty = false;
    for (long extent : extents) {
      if (extent < 0) {
        throw new IllegalArgumentException("shape " + this + " has a negative extent");
      }
      if (extent > Long.MAX_VALUE / product) {
        throw new IllegalArgumentException("shape " + this + " has 2^63 elements or more");
      }
      empty |= extent == 0;
      product *= Math.max(extent, 1);
    }
    this.size = empty ? 0 : product;
  }

  public static Shape of(long... extents) {
    return new Shape(extents.clone());
  }

  public static Shape of(List<Long> extents) {
    long[] array = new long[extents.size()];
    for (int i = 0; i < array.length; i++) {
      array[i] = extents.get(i);
    }
    return new Shape(array);
  }

  public int rank() {
    return extents.length;
  }

  public long extent(int axis) {
    return extents[axis];
  }

  public long size() {
    return size;
  }

  public long[] toArray() {
    return extents.clone();
  }

  /** The extents, in a list that the caller may change. */
  public List<Long> toList() {
    List<Long> list = new ArrayList<>();
    for (long extent : extents) {
      list.add(extent);
    }
    return list;
  }

  /** The shape that both broadcast to, or null if there is none. */
  public @Nullable Shape broadcast(Shape other) {
    if (other.rank() > rank()) {
      return other.broadcast(this);
    }
    if (other.rank() == 0 || equals(other)) {
      return this;
    }
    long[] both = extents.clone();
    for (int axis = 0; axis < other.rank(); axis++) {
      int own = axis + rank() - other.rank();
      if (both[own] == 1) {
        both[own] = other.extent(axis);
      } else if (other.extent(axis) != 1 && other.extent(axis) != both[own]) {
        return null;
      }
    }
    return new Shape(both);
  }

  public Shape with(int axis, long extent) {
    long[] changed = extents.clone();
    changed[axis] = extent;
    return new Shape(changed);
  }

  /** The shape made of the given axes, in the given order. */
  public Shape select(List<Integer> axes) {
    long[] selected = new long[axes.size()];
    for (int i = 0; i < selected.length; i++) {
      selected[i] = extents[axes.get(i)];
    }
    return new Shape(selected);
  }

  /** The axes that are not among {@code axes}, in order. */
  public List<Integer> axesOtherThan(List<Integer> axes) {
    List<Integer> others = new ArrayList<>();
    for (int axis = 0; axis < extents.length; axis++) {
      if (!axes.contains(axis)) {
        others.add(axis);
      }
    }
    return others;
  }

  /** The distance between neighbours along each axis, in row-major order. */
  public long[] strides() {
    long[] strides = new long[extents.length];
    long stride = 1;
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      strides[axis] = stride;
      stride *= extents[axis];
    }
    return strides;
  }

  @Override
  public boolean equals(Object other) {
    return this == other || (other instanceof Shape that && Arrays.equals(extents, that.extents));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(extents);
  }

  @Override
  public String toString() {
    return Arrays.toString(extents);
  }
}

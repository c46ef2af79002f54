package dev.lockstep;

import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The axes to reduce, for when they should be kept: {@code x.sum(Axes.of(1).keepdims())}. */
public final class Axes {
  private final int @Nullable [] axes;
  private final boolean kept;

  private Axes(int @Nullable [] axes, boolean kept) {
    this.axes = axes;
    this.kept = kept;
  }

  public static Axes all() {
    return new Axes(null, false);
  }

  /** The given axes, counting from the end if negative. None at all means every axis. */
  public static Axes of(int... axes) {
    return axes.length == 0 ? all() : new Axes(axes.clone(), false);
  }

  /** Leaves each reduced axis in the result with extent 1, so that it broadcasts back. */
  public Axes keepdims() {
    return new Axes(axes, true);
  }

  /** The axes of {@code shape} that are meant, in the order given. */
  List<Integer> resolve(String operation, Shape shape) {
    if (axes == null) {
      return shape.axesOtherThan(List.of());
    }
    List<Integer> resolved = new ArrayList<>();
    for (int axis : axes) {
      int own = resolve(operation, axis, shape);
      if (resolved.contains(own)) {
        throw Errors.argument(operation, "axis " + own + " is given twice");
      }
      resolved.add(own);
    }
    return resolved;
  }

  /** The shape that reducing these axes leaves. */
  Shape resultShape(String operation, Shape shape) {
    List<Integer> reduced = resolve(operation, shape);
    Shape left = shape;
    for (int axis : reduced) {
      left = left.with(axis, 1);
    }
    return kept ? left : shape.select(shape.axesOtherThan(reduced));
  }

  static int resolve(String operation, int axis, Shape shape) {
    return resolve(operation, axis, shape, shape.rank());
  }

  /** For an operation whose result has {@code rank} axes to choose from. */
  static int resolve(String operation, int axis, Shape shape, int rank) {
    if (axis < -rank || axis >= rank) {
      throw Errors.argument(operation, "axis " + axis + " is out of range for shape " + shape);
    }
    return axis < 0 ? axis + rank : axis;
  }
}

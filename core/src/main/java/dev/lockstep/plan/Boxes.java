package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The boxes into which some cuts along each axis divide a shape. */
final class Boxes {
  private Boxes() {}

  /** The indices of {@code shape} from a corner on. */
  record Box(Affine corner, Shape shape) {
    /**
     * Its corner within another box of {@code whole}; or null, if it lies outside that along one of
     * the axes from {@code firstAxis} on.
     */
    @Nullable Affine within(Layout other, Shape whole, int firstAxis) {
      Affine within = corner;
      for (int axis = firstAxis; axis < shape.rank(); axis++) {
        long first = corner.origin().get(axis) - other.corner(whole, axis);
        if (first < 0 || first >= other.shape().extent(axis)) {
          return null;
        }
        within = within.with(axis, first, 1);
      }
      return within;
    }
  }

  /** The box of {@code whole} that a layout walks. */
  static Box of(Layout layout, Shape whole) {
    Affine corner = Affine.identity(whole.rank());
    for (int axis = 0; axis < whole.rank(); axis++) {
      corner = corner.with(axis, layout.corner(whole, axis), 1);
    }
    return new Box(corner, layout.shape());
  }

  static double count(List<List<Long>> cuts) {
    return cuts.stream().mapToDouble(along -> along.size() - 1).reduce(1, (a, b) -> a * b);
  }

  /** In row-major order. The cuts rise, and include both ends. */
  static List<Box> between(List<List<Long>> cuts) {
    List<Box> boxes =
        List.of(new Box(Affine.identity(cuts.size()), Shape.of(new long[cuts.size()])));
    for (int axis = 0; axis < cuts.size(); axis++) {
      List<Long> along = cuts.get(axis);
      List<Box> finer = new ArrayList<>();
      for (Box box : boxes) {
        for (int i = 1; i < along.size(); i++) {
          finer.add(
              new Box(
                  box.corner().with(axis, along.get(i - 1), 1),
                  box.shape().with(axis, along.get(i) - along.get(i - 1))));
        }
      }
      boxes = finer;
    }
    return boxes;
  }
}

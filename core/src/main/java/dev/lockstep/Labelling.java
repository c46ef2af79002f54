package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Neighbourhood;
import dev.lockstep.graph.Routine;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Connected regions: their labels and their boundaries. */
final class Labelling {
  /** The neighbours triple with each axis. */
  static final int MAX_RANK = 5;

  private Labelling() {}

  static NdArray label(NdArray x, Connectivity connectivity) {
    requireGrid("label", x);
    if (x.size() > Integer.MAX_VALUE) {
      throw Errors.argument("label", "I32 cannot number the elements of shape " + x.extents());
    }
    boolean full = isFull(connectivity);
    return Routines.call(
        Routine.Name.LABEL,
        x,
        x.extents(),
        ScalarType.I32,
        values -> portable(values, full),
        full ? 1L : 0L);
  }

  private static NdArray portable(NdArray x, boolean full) {
    boolean hasNodes = x.size() <= Integer.MAX_VALUE / Borders.SIDES;
    NdArray firsts = x.ndim() == 2 && hasNodes ? Borders.firstPixels(x, full) : hooked(x, full);
    NdArray foreground = x.astype(DType.BOOL);
    NdArray leads = firsts.eq(Doubling.nodes(firsts)).and(foreground);
    NdArray numbers = leads.flatten().cumsum().astype(DType.I32);
    return Lockstep.where(foreground, Gathering.lookup(numbers, firsts), 0);
  }

  /**
   * Each region's first element, at any rank. Trees of elements hook their roots under the least
   * root that they touch, and pointer doubling flattens them again, until no two trees touch.
   */
  private static NdArray hooked(NdArray x, boolean full) {
    return Lockstep.iterate(Doubling.nodes(x), Lockstep.zeros(DType.BOOL))
        .until(state -> state.get(1))
        .applyAll(state -> {
          NdArray roots = state.getFirst();
          NdArray least = roots;
          for (long[] step : Neighbourhood.steps(x.ndim(), full)) {
            least =
                Lockstep.where(
                    continues(x, step), Lockstep.minimum(least, neighbour(roots, step)), least);
          }
          NdArray parents =
              Scattering.at(
                  roots.flatten(), roots.flatten(), least.flatten(), Combiner.MIN, "label");
          return List.of(
              Views.reshape(Doubling.toEnds(parents).nodes(), x.extents()), least.eq(roots).all());
        })
        .getFirst();
  }

  /** Whether a step from each element stays in the array and meets the same value. */
  static NdArray continues(NdArray x, long... step) {
    NdArray same = neighbour(x, step).eq(x);
    for (int axis = 0; axis < step.length; axis++) {
      if (step[axis] != 0) {
        same =
            same.and(
                Creation.indices(x.extents(), axis, ScalarType.I32)
                    .ne(step[axis] < 0 ? 0 : x.shape(axis) - 1));
      }
    }
    return same;
  }

  /** What lies a step away, or at the edge the nearest element. */
  private static NdArray neighbour(NdArray x, long[] step) {
    Affine corner = Affine.identity(x.ndim());
    for (int axis = 0; axis < step.length; axis++) {
      corner = corner.with(axis, 1 + step[axis], 1);
    }
    return Views.view(x.pad(1, Border.NEAREST), corner, x.extents());
  }

  static NdArray boundaries(NdArray x, Connectivity connectivity) {
    requireGrid("boundaries", x);
    if (x.size() == 0) {
      return x.astype(DType.BOOL);
    }
    List<NdArray> operands = new ArrayList<>();
    Neighbourhood.steps(x.ndim(), isFull(connectivity))
        .forEach(step -> operands.add(neighbour(x, step)));
    operands.addFirst(x);
    return Elementwise.map(
        "boundaries",
        operands,
        e ->
            e.stream()
                .skip(1)
                .map(e.getFirst()::ne)
                .reduce(Expr::or)
                .orElseThrow()
                .and(e.getFirst().to(ScalarType.BOOL)));
  }

  private static boolean isFull(Connectivity connectivity) {
    return Objects.requireNonNull(connectivity, "the connectivity is null") == Connectivity.FULL;
  }

  static void requireGrid(String name, NdArray x) {
    if (x.type().isFloat()) {
      throw Errors.argument(
          name,
          "regions are bools or integers, not " + x.type() + "; compare it or convert it first");
    }
    if (x.ndim() == 0 || x.ndim() > MAX_RANK) {
      throw Errors.argument(
          name, "shape %s needs from 1 to %d axes".formatted(x.extents(), MAX_RANK));
    }
  }
}

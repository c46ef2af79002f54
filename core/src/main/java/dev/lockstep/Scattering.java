package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** Writing at indices that are data, and the permutations. */
final class Scattering {
  private Scattering() {}

  static NdArray slices(NdArray x, NdArray indices, NdArray values, Combiner combiner, int given) {
    int axis = Axes.resolve("scatter", given, x.extents());
    return at(
        x,
        Gathering.positions(
            x.extents(), Gathering.checked("scatter", indices, x.shape(axis)), axis),
        values,
        combiner,
        "scatter");
  }

  static NdArray alongAxis(
      NdArray x, NdArray indices, NdArray values, Combiner combiner, int axis) {
    return at(
        x,
        Gathering.positionsAlongAxis("scatterAlongAxis", x.extents(), indices, axis),
        values,
        combiner,
        "scatterAlongAxis");
  }

  /** Combines values into a copy of {@code x}, at valid I32 positions in row-major order. */
  static NdArray at(NdArray x, NdArray positions, NdArray given, Combiner combiner, String name) {
    return at(x, positions, given, combiner, name, false);
  }

  /** The same, where the caller knows whether the positions never fall. */
  static NdArray at(
      NdArray x,
      NdArray positions,
      NdArray given,
      Combiner combiner,
      String name,
      boolean isSorted) {
    // Many small terms would stall a sum of floats.
    boolean inDoubles = combiner.is(Monoids.SUM) && x.type().isFloat();
    NdArray values =
        Views.broadcastTo(
            name, fitted(name, given, inDoubles ? ScalarType.F64 : x.type()), positions.extents());
    if (values.size() == 0) {
      return x;
    }
    if (combiner.is(Monoids.FIRST)) {
      return at(x, positions.flip(), values.flip(), Combiner.LAST, name);
    }
    boolean replaces = combiner.is(Monoids.LAST);
    Combination combination =
        replaces || inDoubles
            ? Combination.of(replaces ? Monoids.REPLACE : Monoids.SIGNED_SUM, values)
            : combiner.on(name, List.of(values));
    ScalarType type = combination.values().getFirst().type();
    if (Promotion.common(type, x.type()) != type
        || (x.type() == ScalarType.I64 && type.isFloat())) {
      throw Errors.argument(
          name,
          "the combiner's %s cannot hold every %s of the target"
              .formatted(type.primitive(), x.type()));
    }
    NdArray target = Elementwise.cast(x, type).flatten();
    NdArray result =
        NdArray.of(
            new Node.Scatter(combination.monoid(), !replaces, isSorted),
            target.extents(),
            type,
            combination.operandsAfter(target, positions));
    return fitted(name, Views.reshape(result, x.extents()), x.type());
  }

  /** A value that an integer target cannot hold is an error. */
  private static NdArray fitted(String name, NdArray values, ScalarType type) {
    return values.isWeak() || type.isFloat()
        ? Promotion.assigned(name, values, type)
        : Elementwise.castExactly(name, values, type);
  }

  static NdArray inversePermutation(NdArray order) {
    String name = "inversePermutation";
    NdArray places =
        Creation.positions(
            Shape.of(order.shape(Axes.resolve(name, -1, order.extents()))), ScalarType.I32);
    NdArray inverse =
        at(
            Lockstep.full(DType.I32, -1, order.shape()),
            Gathering.positionsAlongAxis(name, order.extents(), order, -1),
            places,
            Combiner.LAST,
            name);
    return Checks.failing(
            inverse,
            inverse.lt(0),
            Problem.ARGUMENT,
            name + ": an index repeats, so that %d is missing",
            places)
        .astype(DType.I64);
  }

  /** Within whole blocks of twice the distance this is a view, and so is each part of the rest. */
  static NdArray swap(NdArray x, long distance, int given) {
    int axis = Axes.resolve("swap", given, x.extents());
    if (distance < 1 || Long.bitCount(distance) != 1) {
      throw Errors.argument("swap", "the distance " + distance + " is not a power of two");
    }
    long length = x.shape(axis);
    if (length <= distance) {
      return x;
    }
    long blocks = length / distance / 2;
    long whole = blocks * 2 * distance;
    List<Long> split = x.extents().with(axis, distance).toList();
    split.addAll(axis, List.of(blocks, 2L));
    NdArray swapped =
        Views.reshape(
            Views.reshape(Views.along(x, axis, 0, 1, whole), Shape.of(split)).flip(axis + 1),
            x.extents().with(axis, whole));
    long paired = Math.max(0, length - whole - distance);
    return Lockstep.concatenate(
        List.of(
            swapped,
            Views.along(x, axis, length - paired, 1, paired),
            Views.along(x, axis, whole + paired, 1, length - whole - 2 * paired),
            Views.along(x, axis, whole, 1, paired)),
        axis);
  }
}

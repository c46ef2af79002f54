package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An array that is put together from pieces: a concatenation, or a copy with a slice replaced. */
final class Assembly {
  private final Shape shape;
  private final ScalarType type;
  private final List<NdArray> pieces = new ArrayList<>();
  private final List<Affine> places = new ArrayList<>();

  Assembly(Shape shape, ScalarType type) {
    this.shape = shape;
    this.type = type;
  }

  void add(NdArray piece, Affine place) {
    if (piece.size() > 0) {
      pieces.add(piece);
      places.add(place);
    }
  }

  NdArray build() {
    if (!pieces.isEmpty() && pieces.getLast().extents().equals(shape)) {
      return pieces.getLast();
    }
    return NdArray.of(
        new Node.Assemble(List.copyOf(places)), shape, type, pieces.toArray(new NdArray[0]));
  }

  static NdArray concatenate(String operation, List<NdArray> arrays, int axis) {
    Shape first = first(operation, arrays).extents();
    int own = Axes.resolve(operation, axis, first);
    ScalarType type = arrays.getFirst().type();
    long total = 0;
    for (NdArray array : arrays) {
      if (array.ndim() != first.rank()
          || !array.extents().with(own, 0).equals(first.with(own, 0))) {
        throw Errors.argument(
            operation,
            "shapes %s and %s differ outside axis %d".formatted(first, array.extents(), own));
      }
      type = Promotion.common(type, array.type());
      total = Math.addExact(total, array.shape(own));
    }
    Assembly assembly = new Assembly(first.with(own, total), type);
    long start = 0;
    for (NdArray array : arrays) {
      assembly.add(
          Elementwise.cast(array, type), Affine.identity(first.rank()).with(own, start, 1));
      start += array.shape(own);
    }
    return assembly.build();
  }

  static NdArray stack(List<NdArray> arrays, int axis) {
    Shape first = first("stack", arrays).extents();
    List<NdArray> layers = new ArrayList<>();
    for (NdArray array : arrays) {
      if (!array.extents().equals(first)) {
        throw Errors.argument("stack", "shapes " + first + " and " + array.extents() + " differ");
      }
      layers.add(Views.expandDims("stack", array, axis));
    }
    return concatenate("stack", layers, axis);
  }

  private static NdArray first(String operation, List<NdArray> arrays) {
    if (arrays.isEmpty()) {
      throw Errors.argument(operation, "at least one array is needed");
    }
    return arrays.getFirst();
  }

  static NdArray update(NdArray x, List<Slice> slices, NdArray values) {
    Indexing part = Indexing.of(x.extents(), slices);
    NdArray fitted = values;
    while (fitted.ndim() > part.shape().rank() && fitted.shape(0) == 1) {
      fitted = fitted.squeeze(0);
    }
    fitted = Views.broadcastTo("with", Promotion.assigned("with", fitted, x.type()), part.shape());
    if (fitted.size() == 0) {
      return x;
    }
    // A place keeps every axis and steps forwards, so the values are turned to suit.
    long[] counts = new long[x.ndim()];
    long[] steps = new long[x.ndim()];
    Arrays.fill(counts, 1);
    Arrays.fill(steps, 1);
    for (int axis = 0; axis < part.shape().rank(); axis++) {
      Affine.Move move = part.affine().moves().get(axis);
      if (move.distance() != 0) {
        counts[move.axis()] = part.shape().extent(axis);
        steps[move.axis()] = move.distance();
      }
    }
    fitted = fitted.reshape(counts);
    Assembly assembly = new Assembly(x.extents(), x.type());
    NdArray box = x;
    Affine corner = Affine.identity(x.ndim());
    Affine place = corner;
    for (int axis = 0; axis < x.ndim(); axis++) {
      long reach = (counts[axis] - 1) * steps[axis];
      long start = part.affine().origin().get(axis) + Math.min(reach, 0);
      long end = start + Math.abs(reach) + 1;
      assembly.add(Views.along(box, axis, 0, 1, start), corner);
      assembly.add(Views.along(box, axis, end, 1, x.shape(axis) - end), corner.with(axis, end, 1));
      box = Views.along(box, axis, start, 1, end - start);
      corner = corner.with(axis, start, 1);
      place = place.with(axis, start, Math.abs(steps[axis]));
      fitted = steps[axis] < 0 ? fitted.flip(axis) : fitted;
    }
    if (box.size() > fitted.size()) {
      assembly.add(box, corner);
    }
    assembly.add(fitted, place);
    return assembly.build();
  }
}

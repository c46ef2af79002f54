package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Affine.Move;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Rearrangements of one array, which move no element until a kernel reads it. */
final class Views {
  private Views() {}

  static NdArray view(NdArray x, Affine affine, Shape shape) {
    boolean same = shape.equals(x.extents()) && affine.equals(Affine.identity(shape.rank()));
    return same ? x : NdArray.of(new Node.View(affine), shape, x.type(), x);
  }

  static NdArray get(NdArray x, List<Slice> slices) {
    Indexing part = Indexing.of(x.extents(), slices);
    return view(x, part.affine(), part.shape());
  }

  /** Elements {@code start}, {@code start + step}, and so on along one axis. */
  static NdArray along(NdArray x, int axis, long start, long step, long count) {
    return view(
        x, Affine.identity(x.ndim()).with(axis, start, step), x.extents().with(axis, count));
  }

  /** Puts two axes in the place of one: so many runs, which may overlap, and a run's elements. */
  static NdArray runs(NdArray x, int axis, long count, long step, long length) {
    List<Move> moves = new ArrayList<>(Affine.identity(x.ndim()).moves());
    moves.add(axis, new Move(axis, step));
    List<Long> extents = x.extents().with(axis, length).toList();
    extents.add(axis, count);
    return view(x, Affine.of(x.ndim(), moves), Shape.of(extents));
  }

  /** A vector as an array of the given rank, which lies along one axis. */
  static NdArray onAxis(NdArray vector, int axis, int rank) {
    return reshape(vector, Shape.of(Collections.nCopies(rank, 1L)).with(axis, vector.size()));
  }

  static NdArray reshape(NdArray x, Shape shape) {
    Storage storage = x.value().storage();
    if (shape.equals(x.extents())) {
      return x;
    }
    return storage != null && storage.isFlat()
        ? NdArray.stored(shape, x.type(), storage)
        : NdArray.of(new Node.Reshape(), shape, x.type(), x);
  }

  /** One extent may be -1, which stands for whatever is left. */
  static NdArray reshape(NdArray x, long... extents) {
    long[] known = extents.clone();
    int open = -1;
    for (int axis = 0; axis < known.length && open < 0; axis++) {
      if (known[axis] == -1) {
        open = axis;
        known[axis] = 1;
      }
    }
    Shape shape = Arrays.stream(known).allMatch(extent -> extent >= 0) ? Shape.of(known) : null;
    if (shape != null && open >= 0) {
      shape = shape.size() == 0 ? null : shape.with(open, x.size() / shape.size());
    }
    if (shape == null || shape.size() != x.size()) {
      throw Errors.argument(
          "reshape", "shape " + x.extents() + " cannot become " + Arrays.toString(extents));
    }
    return reshape(x, shape);
  }

  static NdArray transpose(NdArray x, int... axes) {
    List<Integer> order = Axes.of(axes).resolve("transpose", x.extents());
    if (order.size() != x.ndim()) {
      throw Errors.argument(
          "transpose", Arrays.toString(axes) + " does not name every axis of shape " + x.extents());
    }
    return permute(x, axes.length == 0 ? order.reversed() : order);
  }

  static NdArray moveaxis(NdArray x, int source, int destination) {
    int from = Axes.resolve("moveaxis", source, x.extents());
    List<Integer> order = x.extents().axesOtherThan(List.of(from));
    order.add(Axes.resolve("moveaxis", destination, x.extents()), from);
    return permute(x, order);
  }

  static NdArray permute(NdArray x, List<Integer> order) {
    return view(x, Affine.along(x.ndim(), order), x.extents().select(order));
  }

  static NdArray broadcastTo(String operation, NdArray x, Shape shape) {
    if (!Objects.equals(x.extents().broadcast(shape), shape)) {
      throw Errors.argument(operation, "shape " + x.extents() + " does not broadcast to " + shape);
    }
    return shape.equals(x.extents()) ? x : view(x, Affine.broadcast(x.extents(), shape), shape);
  }

  static NdArray flip(NdArray x, int... axes) {
    Affine affine = Affine.identity(x.ndim());
    for (int axis : Axes.of(axes).resolve("flip", x.extents())) {
      affine = affine.with(axis, x.extents().extent(axis) - 1, -1);
    }
    return view(x, affine, x.extents());
  }

  static NdArray squeeze(NdArray x, int... axes) {
    List<Integer> dropped = Axes.of(axes).resolve("squeeze", x.extents());
    if (dropped.removeIf(axis -> x.extents().extent(axis) != 1) && axes.length > 0) {
      throw Errors.argument(
          "squeeze",
          "axes "
              + Arrays.toString(axes)
              + " of shape "
              + x.extents()
              + " do not all have extent 1");
    }
    return reshape(x, x.extents().select(x.extents().axesOtherThan(dropped)));
  }

  static NdArray expandDims(String operation, NdArray x, int axis) {
    List<Long> extents = x.extents().toList();
    extents.add(Axes.resolve(operation, axis, x.extents(), x.ndim() + 1), 1L);
    return reshape(x, Shape.of(extents));
  }

  /** With leading axes of one element, as broadcasting would add. */
  static NdArray withRank(NdArray x, int rank) {
    List<Long> extents = x.extents().toList();
    extents.addAll(0, Collections.nCopies(rank - x.ndim(), 1L));
    return reshape(x, Shape.of(extents));
  }

  /** Puts a repeating axis before each axis, and then merges the pairs. */
  static NdArray tile(NdArray x, long... repeats) {
    int rank = Math.max(x.ndim(), repeats.length);
    List<Move> moves = new ArrayList<>();
    List<Long> paired = new ArrayList<>();
    List<Long> merged = new ArrayList<>();
    for (int fromEnd = rank; fromEnd > 0; fromEnd--) {
      int axis = x.ndim() - fromEnd;
      long times = fromEnd > repeats.length ? 1 : repeats[repeats.length - fromEnd];
      long extent = axis < 0 ? 1 : x.extents().extent(axis);
      if (times < 0) {
        throw Errors.argument(
            "tile", "the repeats " + Arrays.toString(repeats) + " cannot be negative");
      }
      if (times != 1) {
        moves.add(Move.NONE);
        paired.add(times);
      }
      if (extent != 1) {
        moves.add(new Move(axis, 1));
        paired.add(extent);
      }
      merged.add(Shape.of(times, extent).size());
    }
    return reshape(view(x, Affine.of(x.ndim(), moves), Shape.of(paired)), Shape.of(merged));
  }

  static List<NdArray> split(NdArray x, int sections, int axis) {
    long extent = x.extents().extent(Axes.resolve("split", axis, x.extents()));
    if (sections < 1 || extent % sections != 0) {
      throw Errors.argument(
          "split",
          "axis %d of shape %s does not make %d equal sections"
              .formatted(axis, x.extents(), sections));
    }
    long[] cuts = new long[sections - 1];
    Arrays.setAll(cuts, i -> extent / sections * (i + 1));
    return split(x, cuts, axis);
  }

  static List<NdArray> split(NdArray x, long[] cuts, int axis) {
    List<Slice> index =
        new ArrayList<>(
            Collections.nCopies(Axes.resolve("split", axis, x.extents()) + 1, Slice.all()));
    List<NdArray> parts = new ArrayList<>();
    for (int i = 0; i <= cuts.length; i++) {
      index.set(
          index.size() - 1,
          Slice.range(i == 0 ? 0 : cuts[i - 1], i == cuts.length ? Long.MAX_VALUE : cuts[i]));
      parts.add(get(x, index));
    }
    return List.copyOf(parts);
  }

  static NdArray diff(NdArray x, int order, int axis) {
    int own = Axes.resolve("diff", axis, x.extents());
    if (order < 0) {
      throw Errors.argument("diff", "the order " + order + " is negative");
    }
    NdArray result = x;
    for (int i = 0; i < order && result.shape(own) > 0; i++) {
      long count = result.shape(own) - 1;
      NdArray later = along(result, own, 1, 1, count);
      NdArray earlier = along(result, own, 0, 1, count);
      result = x.dtype() == DType.BOOL ? later.ne(earlier) : later.minus(earlier);
    }
    return result;
  }

  /** As NumPy's default: the first vector runs along the second axis, and the second the first. */
  static List<NdArray> meshgrid(List<NdArray> vectors) {
    long[] extents = new long[vectors.size()];
    int[] axes = new int[vectors.size()];
    for (int i = 0; i < axes.length; i++) {
      axes[i] = i < 2 && axes.length > 1 ? 1 - i : i;
      extents[axes[i]] = vectors.get(i).size();
    }
    List<NdArray> grids = new ArrayList<>();
    for (int i = 0; i < axes.length; i++) {
      List<Move> moves = new ArrayList<>(Collections.nCopies(axes.length, Move.NONE));
      moves.set(axes[i], new Move(0, 1));
      grids.add(view(vectors.get(i).flatten(), Affine.of(1, moves), Shape.of(extents)));
    }
    return List.copyOf(grids);
  }
}

package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Steele's enumerate and pack, and its inverse, which repeats. */
final class Packing {
  private Packing() {}

  /** The elements where the mask holds, in row-major order, and zeros up to {@code length}. */
  static NdArray pack(NdArray values, NdArray mask, long length) {
    HeapStorage.length(Shape.of(length));
    return values.size() == 0
        ? Lockstep.zeros(values.dtype(), length)
        : NdArray.of(new Node.Pack(), Shape.of(length), values.type(), values, mask);
  }

  static NdArray count(NdArray mask) {
    if (mask.size() > Integer.MAX_VALUE) {
      return mask.sum();
    }
    // Narrower lanes count faster.
    return new Reduction("count", mask, Axes.all())
        .by(Combination.of(Monoids.SUM, mask.astype(DType.I32)))
        .astype(DType.I64);
  }

  /** A mask on the leading axes selects whole slices, as in NumPy. */
  static Counted select(String name, NdArray x, NdArray given, Capacity capacity) {
    NdArray mask = given.astype(DType.BOOL);
    List<Long> extents = x.extents().toList();
    if (mask.ndim() > x.ndim()
        || !extents.subList(0, mask.ndim()).equals(mask.extents().toList())) {
      throw Errors.argument(
          name,
          "a mask of shape %s does not match shape %s".formatted(mask.extents(), x.extents()));
    }
    NdArray count = count(mask);
    extents.subList(0, mask.ndim()).clear();
    extents.addFirst(capacity.length(name, count));
    Shape shape = Shape.of(extents);
    List<Long> aligned = mask.extents().toList();
    aligned.addAll(Collections.nCopies(x.ndim() - mask.ndim(), 1L));
    NdArray packed =
        pack(
            x,
            Views.broadcastTo(name, Views.reshape(mask, Shape.of(aligned)), x.extents()),
            shape.size());
    return capacity.counted(name, Views.reshape(packed, shape), count, mask.size());
  }

  /** The slices along an axis for which a vector of flags holds. */
  static NdArray along(String name, NdArray x, NdArray mask, int given) {
    int axis = Axes.resolve(name, given, x.extents());
    if (mask.ndim() != 1 || mask.size() != x.shape(axis)) {
      throw Errors.argument(
          name,
          "a mask of shape %s does not match axis %d of shape %s"
              .formatted(mask.extents(), axis, x.extents()));
    }
    NdArray flags = mask.astype(DType.BOOL);
    Shape shape = x.extents().with(axis, Capacity.EXACT.length(name, count(flags)));
    return Views.reshape(
        pack(
            x,
            Views.broadcastTo(name, Views.onAxis(flags, axis, x.ndim()), x.extents()),
            shape.size()),
        shape);
  }

  static Counted flatnonzero(String name, NdArray x, Capacity capacity) {
    return select(name, Creation.positions(x.extents()), x, capacity);
  }

  static List<NdArray> nonzero(NdArray x) {
    if (x.ndim() == 0) {
      throw Errors.argument("nonzero", "a 0-d array has no axis to index");
    }
    NdArray flat = flatnonzero("nonzero", x, Capacity.EXACT).values();
    if (x.ndim() == 1 || flat.size() == 0) {
      return Collections.nCopies(x.ndim(), flat);
    }
    flat.eval();
    long[] strides = x.extents().strides();
    return IntStream.range(0, x.ndim())
        .mapToObj(axis -> flat.floorDiv(strides[axis]).rem(x.shape(axis)))
        .toList();
  }

  /** Each element's place comes from enumerating the true ones, and then the false. */
  static Counted partition(NdArray x, NdArray given, int axis) {
    String name = "partitionBy";
    int own = Axes.resolve(name, axis, x.extents());
    NdArray flags = Segments.ofFlags(given).starts(name, x.extents(), own);
    NdArray ones = flags.astype(DType.I32);
    NdArray before =
        Scan.along(own).exclusive().of(name, Combination.of(Monoids.SUM, ones), false).getFirst();
    NdArray trues = flags.sum(Axes.of(own).keepdims());
    NdArray places =
        Lockstep.where(
            flags,
            before,
            Creation.indices(x.extents(), own, ScalarType.I32)
                .minus(before)
                .plus(trues.astype(DType.I32)));
    NdArray moved = x.size() == 0 ? x : Scattering.alongAxis(x, places, x, Combiner.LAST, own);
    return new Counted(
        moved, given.ndim() == 1 ? Views.reshape(trues, Shape.SCALAR) : trues.squeeze(own));
  }

  static NdArray repeat(NdArray x, long times, int given) {
    int axis = Axes.resolve("repeat", given, x.extents());
    if (times < 0) {
      throw Errors.argument("repeat", "the count " + times + " is negative");
    }
    NdArray spread = x.expandDims(axis + 1);
    return Views.reshape(
        Views.broadcastTo("repeat", spread, spread.extents().with(axis + 1, times)),
        x.extents().with(axis, Shape.of(x.shape(axis), times).size()));
  }

  /** Marks where each run ends, and counts the marks to find which element a place repeats. */
  static Counted repeat(NdArray x, NdArray counts, int given, Capacity capacity) {
    String name = "repeat";
    int axis = Axes.resolve(name, given, x.extents());
    Gathering.requireIntegers(name, counts);
    NdArray each = Views.broadcastTo(name, counts.astype(DType.I64), Shape.of(x.shape(axis)));
    each =
        Checks.failing(
            Lockstep.clip(each, 0, Integer.MAX_VALUE),
            each.lt(0).or(each.gt(HeapStorage.MAX_LENGTH)),
            Problem.ARGUMENT,
            name + ": %d is no count",
            each);
    NdArray total = each.sum();
    long length = HeapStorage.length(Shape.of(capacity.length(name, total)));
    if (x.shape(axis) == 0) {
      return new Counted(
          Lockstep.zeros(x.dtype(), x.extents().with(axis, length).toArray()), total);
    }
    NdArray ends = Lockstep.minimum(each.cumsum(), length).astype(DType.I32);
    NdArray marks =
        Scattering.at(
            Lockstep.zeros(DType.I32, length + 1), ends, Lockstep.scalar(1), Combiner.SUM, name);
    NdArray sources =
        Scan.along(0)
            .of(name, Combination.of(Monoids.SUM, Views.along(marks, 0, 0, 1, length)), false)
            .getFirst();
    NdArray values = Gathering.takeValid(x, sources, axis);
    if (!capacity.isExact()) {
      values =
          Lockstep.where(
              Views.onAxis(sources.lt(x.shape(axis)), axis, x.ndim()),
              values,
              Scalars.exactly(name, 0, x.type()));
    }
    return capacity.counted(name, values, total, Long.MAX_VALUE);
  }
}

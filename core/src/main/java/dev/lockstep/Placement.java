package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a window lies about each site of an array, and what happens at the edges.
 *
 * @param size an extent for each of the array's axes
 * @param border null to leave out the positions where it does not fit
 * @param keepsEdges whether those positions keep the array's own values instead
 * @param offset how many elements precede the site along each axis; null if it is centred
 */
record Placement(
    String name,
    Shape size,
    @Nullable Border border,
    boolean keepsEdges,
    @Nullable List<Long> offset) {

  static Placement of(String name, Shape shape, long... sizes) {
    if (sizes.length > shape.rank() || Arrays.stream(sizes).anyMatch(extent -> extent < 1)) {
      throw Errors.argument(
          name,
          "size %s needs positive extents, for no more axes than shape %s has"
              .formatted(Arrays.toString(sizes), shape));
    }
    long[] all = Arrays.copyOf(sizes, shape.rank());
    Arrays.fill(all, sizes.length, all.length, 1);
    return new Placement(name, Shape.of(all), null, false, null);
  }

  /** The same, except that a single size is for every axis. */
  static Placement ofFilter(String name, Shape shape, long... sizes) {
    if (sizes.length == 0) {
      throw Errors.argument(name, "a size is needed");
    }
    return of(
        name,
        shape,
        sizes.length > 1
            ? sizes
            : LongStream.generate(() -> sizes[0]).limit(shape.rank()).toArray());
  }

  Placement with(Border outside) {
    return new Placement(
        name, size, Objects.requireNonNull(outside, "the border is null"), false, offset);
  }

  Placement keepingEdges() {
    return new Placement(name, size, null, true, offset);
  }

  Placement offsetBy(long... given) {
    long[] all = Arrays.copyOf(given, size.rank());
    if (given.length > all.length
        || IntStream.range(0, all.length).anyMatch(i -> all[i] < 0 || all[i] >= size.extent(i))) {
      throw Errors.argument(
          name, "offset %s lies outside size %s".formatted(Arrays.toString(given), size));
    }
    Arrays.setAll(all, axis -> axis < given.length ? all[axis] : before(axis));
    return new Placement(name, size, border, keepsEdges, Arrays.stream(all).boxed().toList());
  }

  /** The same box turned about its site, as a convolution and a dilation need it. */
  Placement mirrored() {
    return offsetBy(axes().mapToLong(this::after).toArray());
  }

  /** Just its part along some axes. */
  Placement along(List<Integer> kept) {
    return new Placement(
        name,
        Shape.of(axes().mapToLong(axis -> kept.contains(axis) ? size.extent(axis) : 1).toArray()),
        border,
        keepsEdges,
        offset == null
            ? null
            : axes().mapToObj(axis -> kept.contains(axis) ? before(axis) : 0).toList());
  }

  /** The same for an array that is padded already. */
  Placement inside() {
    return new Placement(name, size, null, false, befores());
  }

  /** Null if no site in particular wants each result. */
  @Nullable List<Long> befores() {
    return border == null && !keepsEdges ? offset : axes().mapToObj(this::before).toList();
  }

  long before(int axis) {
    return offset == null ? size.extent(axis) / 2 : offset.get(axis);
  }

  private long after(int axis) {
    return size.extent(axis) - 1 - before(axis);
  }

  /** The axes along which it is more than one element. */
  List<Integer> wideAxes() {
    return axes().filter(axis -> size.extent(axis) > 1).boxed().toList();
  }

  private IntStream axes() {
    return IntStream.range(0, size.rank());
  }

  NdArray padded(NdArray x) {
    return border == null ? x : padded(x, Scalars.exactly(name, border.value, x.type()));
  }

  /** With {@code fill} for the border's constant. */
  NdArray padded(NdArray x, NdArray fill) {
    return border == null || x.size() == 0
        ? x
        : Extension.pad(
            name,
            x,
            axes().mapToLong(this::before).toArray(),
            axes().mapToLong(this::after).toArray(),
            border,
            fill);
  }

  /** The positions where it fits in a padded array. */
  Shape positions(Shape padded) {
    if (padded.size() == 0 && (border != null || keepsEdges)) {
      return padded;
    }
    long[] fitting =
        axes().mapToLong(axis -> padded.extent(axis) - size.extent(axis) + 1).toArray();
    if (!keepsEdges && wideAxes().stream().anyMatch(axis -> fitting[axis] < 1)) {
      throw Errors.argument(
          name, "size %s does not fit in shape %s; give it a border".formatted(size, padded));
    }
    return Shape.of(Arrays.stream(fitting).map(extent -> Math.max(extent, 0)).toArray());
  }

  /** For each position, the element that is at {@code tap} in its window, in row-major order. */
  NdArray tap(NdArray padded, long tap) {
    return Views.view(padded, corner(tap), positions(padded.extents()));
  }

  /** Starts where the first window has that element. */
  Affine corner(long tap) {
    Affine corner = Affine.identity(size.rank());
    long[] strides = size.strides();
    for (int axis = 0; axis < strides.length; axis++) {
      corner = corner.with(axis, tap / strides[axis] % size.extent(axis), 1);
    }
    return corner;
  }

  List<NdArray> taps(NdArray padded) {
    return LongStream.range(0, size.size()).mapToObj(tap -> tap(padded, tap)).toList();
  }

  /** Every window at once, with the window's axes before those of the positions. */
  NdArray sliding(NdArray padded) {
    List<Affine.Move> moves = new ArrayList<>(Affine.identity(size.rank()).moves());
    moves.addAll(List.copyOf(moves));
    List<Long> extents = size.toList();
    extents.addAll(positions(padded.extents()).toList());
    return Views.view(padded, Affine.of(size.rank(), moves), Shape.of(extents));
  }

  /** The results for the positions of {@code source}, with its own edges if those are kept. */
  NdArray framed(NdArray source, NdArray results) {
    if (!keepsEdges) {
      return results;
    }
    if (results.size() == 0) {
      return Elementwise.cast(source, results.type());
    }
    List<Slice> inside =
        axes()
            .<Slice>mapToObj(axis -> Slice.range(before(axis), before(axis) + results.shape(axis)))
            .toList();
    return Assembly.update(Elementwise.cast(source, results.type()), inside, results);
  }
}

package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A box that slides over an array, from {@link NdArray#window}. Without a border it takes only the
 * positions where it fits. A NaN or a huge value affects only the windows that hold it.
 */
public final class Window {
  private final NdArray source;
  private final Shape size;
  private final @Nullable Border border;

  private Window(NdArray source, Shape size, @Nullable Border border) {
    this.source = source;
    this.size = size;
    this.border = border;
  }

  static Window over(NdArray source, long... sizes) {
    if (sizes.length > source.ndim() || Arrays.stream(sizes).anyMatch(extent -> extent < 1)) {
      throw Errors.argument(
          "window",
          "size %s needs positive extents, for no more axes than shape %s has"
              .formatted(Arrays.toString(sizes), source.extents()));
    }
    long[] all = Arrays.copyOf(sizes, source.ndim());
    Arrays.fill(all, sizes.length, all.length, 1);
    return new Window(source, Shape.of(all), null);
  }

  /**
   * Centres the window on every element, so that the result keeps the array's shape. An even window
   * has one more element before its centre than after, as in SciPy's ndimage.
   */
  public Window border(Border outside) {
    return new Window(source, size, Objects.requireNonNull(outside, "the border is null"));
  }

  /** I64 for integers and bools. */
  public NdArray sum() {
    return source.type().isFloat()
        ? reduce(Monoids.SUM, source.type())
        : reduce(Monoids.SUM, exactSumType()).astype(DType.I64);
  }

  /** F64 for integers and bools. */
  public NdArray mean() {
    ScalarType type = source.type().isFloat() ? source.type() : ScalarType.F64;
    boolean exact = !source.type().isFloat() && source.type() != ScalarType.I64;
    NdArray sum = reduce(Monoids.SUM, exact ? exactSumType() : type);
    return Elementwise.map(
        "mean",
        List.of(sum),
        x -> x.getFirst().to(type).div(x.getFirst().builder().literal(type, size.size())));
  }

  public NdArray min() {
    return reduce(Monoids.MIN, source.type());
  }

  public NdArray max() {
    return reduce(Monoids.MAX, source.type());
  }

  /** The narrowest type in which no window's sum can overflow. */
  private ScalarType exactSumType() {
    return ScalarType.holding(
        Primitive.MUL.range(List.of(source.type().range(), Range.of(size.size()))));
  }

  /**
   * One axis after another, each padded just before its turn, so that padding seldom needs a copy.
   */
  private NdArray reduce(Monoids monoid, ScalarType type) {
    // A constant that the first pass would change must be there from the start.
    boolean padsFirst = border != null && monoid == Monoids.SUM && border.value.doubleValue() != 0;
    NdArray result = border != null && padsFirst ? padded(source, size, border) : source;
    for (int axis = 0; axis < size.rank(); axis++) {
      long width = size.extent(axis);
      if (width > 1 && (border == null || source.size() > 0)) {
        long[] along = new long[size.rank()];
        Arrays.fill(along, 1);
        along[axis] = width;
        NdArray covered =
            border == null || padsFirst ? result : padded(result, Shape.of(along), border);
        if (covered.shape(axis) < width) {
          throw Errors.argument(
              "window",
              "size %s does not fit in shape %s; give it a border"
                  .formatted(size, source.extents()));
        }
        Shape positions = covered.extents().with(axis, covered.shape(axis) - width + 1);
        result =
            NdArray.of(
                new Node.Window(monoid.over(type), axis, width),
                positions,
                type,
                Elementwise.cast(covered, type));
      }
    }
    return Elementwise.cast(result, type);
  }

  private static NdArray padded(NdArray x, Shape window, Border outside) {
    long[] before = new long[window.rank()];
    long[] after = new long[window.rank()];
    Arrays.setAll(before, axis -> window.extent(axis) / 2);
    Arrays.setAll(after, axis -> (window.extent(axis) - 1) / 2);
    return x.size() == 0 ? x : Extension.pad("window", x, before, after, outside);
  }
}

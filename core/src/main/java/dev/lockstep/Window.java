package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;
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
      throw Errors.argument("window", "size %s needs positive extents, for no more axes than shape %s has".formatted(Arrays.toString(sizes), source.extents()));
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
    return new Window(source, size, outside);
  }

  /** I64 for integers and bools. */
  public NdArray sum() {
    return source.type().isFloat() ? reduce(Monoids.SUM, source.type()) : reduce(Monoids.SUM, exactSumType()).astype(DType.I64);
  }

  /** F64 for integers and bools. */
  public NdArray mean() {
    ScalarType type = source.type().isFloat() ? source.type() : ScalarType.F64;
    boolean exact = !source.type().isFloat() && source.type() != ScalarType.I64;
    NdArray sum = reduce(Monoids.SUM, exact ? exactSumType() : type);
    return Elementwise.map("mean", List.of(sum), x -> x.getFirst().to(type).div(x.getFirst().builder().literal(type, size.size())));
  }

  public NdArray min() {
    return reduce(Monoids.MIN, source.type());
  }

  public NdArray max() {
    return reduce(Monoids.MAX, source.type());
  }

  /** The narrowest type in which no window's sum can overflow. */
  private ScalarType exactSumType() {
    return ScalarType.holding(Primitive.MUL.range(List.of(source.type().range(), Range.of(size.size()))));
  }

  private NdArray reduce(Monoids monoid, ScalarType type) {
    if (border != null && source.size() == 0) {
      return Elementwise.cast(source, type);
    }
    NdArray covered = border == null ? source : padded(border);
    long[] positions = new long[size.rank()];
    for (int axis = 0; axis < positions.length; axis++) {
      positions[axis] = covered.shape(axis) - size.extent(axis) + 1;
      if (positions[axis] < 1 && size.extent(axis) > 1) {
        throw Errors.argument("window", "size %s does not fit in shape %s; give it a border".formatted(size, source.extents()));
      }
    }
    return NdArray.of(new Node.Window(monoid.over(type), size), Shape.of(positions), type, Elementwise.cast(covered, type));
  }

  private NdArray padded(Border outside) {
    long[] before = new long[size.rank()];
    long[] after = new long[size.rank()];
    Arrays.setAll(before, axis -> size.extent(axis) / 2);
    Arrays.setAll(after, axis -> (size.extent(axis) - 1) / 2);
    return Extension.pad("window", source, before, after, outside);
  }
}

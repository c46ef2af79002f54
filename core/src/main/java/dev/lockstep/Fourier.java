package dev.lockstep;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.graph.Affine;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/**
 * The discrete Fourier transform, on the array API. The work is all done down columns, by
 * Stockham's passes, so that vectors run across many transforms and twiddles are scalars. Anything
 * else is rearranged to that.
 */
final class Fourier {
  /** A radix of 8 walks 32 streams at once, which takes longer than the passes that it saves. */
  private static final List<Integer> RADICES = List.of(4, 2, 3, 5, 7);

  /** Fewer columns than this do not fill a loop. */
  static final int MANY_COLUMNS = 96;

  /** A shorter transform is not worth folding into columns. */
  private static final int MIN_FOLDED = 256;

  private static final BoundedCache<Roots, Object> ROOTS =
      new BoundedCache<>(
          1 << 22, roots -> (int) Math.min(Integer.MAX_VALUE, 2 * roots.rows() * roots.columns()));

  private Fourier() {}

  /** The powers {@code row × column} of the first root of unity of this order, clockwise. */
  private record Roots(long rows, long columns, ScalarType type) {
    /** Of shape [2, rows, columns]. */
    NdArray table() {
      return Lockstep.wrap(ROOTS.get(this, Roots::compute)).reshape(2, rows, columns);
    }

    private Object compute() {
      Complex roots =
          powers(
              Lockstep.arange(rows).expandDims(1).times(Lockstep.arange(columns)), rows * columns);
      NdArray both = Elementwise.cast(Lockstep.stack(roots.re(), roots.im()), type);
      return both.into(type.newArray(HeapStorage.length(both.extents())));
    }
  }

  /** Angles stay within half a turn, where they round least. */
  private static Complex powers(NdArray exponents, long order) {
    NdArray angles =
        exponents.plus(order / 2).rem(order).minus(order / 2).times(-2 * Math.PI / order);
    return new Complex(Lockstep.cos(angles), Lockstep.sin(angles));
  }

  static Complex forward(String name, Complex x, int given) {
    Shape shape = x.re().extents();
    int axis = Axes.resolve(name, given, shape);
    long length = shape.extent(axis);
    if (length == 0) {
      throw Errors.argument(name, "axis %d of shape %s has no elements".formatted(given, shape));
    }
    if (shape.size() == 0) {
      return x;
    }
    long inner = shape.strides()[axis];
    Complex lines = x.map(part -> part.reshape(-1, length, inner));
    return (inner >= MANY_COLUMNS
            ? alongMiddle(lines)
            : alongMiddle(lines.map(part -> part.transpose(1, 0, 2).reshape(1, length, -1)))
                .map(part -> part.reshape(length, -1, inner).transpose(1, 0, 2)))
        .map(part -> Views.reshape(part, shape));
  }

  static Complex inverse(String name, Complex x, int axis) {
    Complex unscaled = forward(name, x.swapped(), axis).swapped();
    return unscaled.map(part -> part.div((double) part.shape(axis)));
  }

  /** So that asking for one part does not leave the other to be transformed again. */
  static Complex together(Complex x) {
    Value.settleTogether(NdArray.values(List.of(x.re(), x.im())));
    return x;
  }

  /** For parts of three axes. */
  private static Complex alongMiddle(Complex x) {
    long length = x.re().shape(1);
    if (rough(length) > 1) {
      return bluestein(x);
    }
    if (x.re().shape(2) >= MANY_COLUMNS || length < MIN_FOLDED) {
      return columns(x);
    }
    // Folded into a matrix: transforms down the columns, twiddles, and transforms along the rows.
    long rows = (long) Math.sqrt((double) length);
    while (length % rows != 0) {
      rows--;
    }
    long height = rows;
    long width = length / rows;
    long outer = x.re().shape(0);
    NdArray roots = new Roots(height, width, x.re().type()).table().expandDims(3);
    Complex turned =
        columns(x.map(part -> part.reshape(outer, height, -1)))
            .map(part -> part.reshape(outer, height, width, -1))
            .times(new Complex(roots.get(0), roots.get(1)));
    return columns(turned.map(part -> part.transpose(0, 2, 1, 3).reshape(outer, width, -1)))
        .map(part -> part.reshape(outer, length, -1));
  }

  private static Complex columns(Complex x) {
    return x.re().shape(1) == 1
        ? x
        : parts(downColumns(x.map(part -> part.expandDims(1)))).map(part -> part.squeeze(1));
  }

  /**
   * Transforms the third of four axes, whose length must be a product of the radices. Each index of
   * the first axis is worked through on its own, so it can stay in cache.
   *
   * @return both parts, along a new second axis
   */
  static NdArray downColumns(Complex x) {
    Complex state = x;
    for (long left = x.re().shape(2); ; ) {
      long rest = left;
      int radix = RADICES.stream().filter(each -> rest % each == 0).findFirst().orElseThrow();
      left /= radix;
      NdArray both = pass(state, radix, left);
      if (left == 1) {
        return both;
      }
      state = parts(both);
    }
  }

  static Complex parts(NdArray both) {
    return new Complex(both.get(Slice.all(), Slice.at(0)), both.get(Slice.all(), Slice.at(1)));
  }

  /** Splits each transform into {@code radix} interleaved ones of length {@code left}. */
  private static NdArray pass(Complex x, int radix, long left) {
    Shape whole = x.re().extents();
    long outer = whole.extent(0);
    long middle = whole.extent(1);
    ScalarType type = x.re().type();
    Complex blocks = x.map(part -> part.reshape(outer, 1, middle, radix, left, 1, -1));
    List<NdArray> operands = new ArrayList<>();
    for (int i = 0; i < radix; i++) {
      operands.add(Views.along(blocks.re(), 3, i, 1, 1).squeeze(3));
      operands.add(Views.along(blocks.im(), 3, i, 1, 1).squeeze(3));
    }
    NdArray roots = new Roots(left, radix, type).table();
    for (int i = 1; i < radix && left > 1; i++) {
      operands.add(
          roots.get(Slice.at(0), Slice.all(), Slice.at(i), Slice.NEW_AXIS, Slice.NEW_AXIS));
      operands.add(
          roots.get(Slice.at(1), Slice.all(), Slice.at(i), Slice.NEW_AXIS, Slice.NEW_AXIS));
    }
    Shape shape = operands.getFirst().extents().with(1, 2).with(4, radix);
    Assembly next = new Assembly(shape, type);
    List<Formula> formulas = Butterfly.of(radix, type, left > 1);
    for (int i = 0; i < formulas.size(); i++) {
      next.add(
          Elementwise.node("fft", operands, formulas.get(i)),
          Affine.identity(shape.rank()).with(1, i % 2, 1).with(4, i / 2, 1));
    }
    return next.build().reshape(outer, 2, middle, whole.extent(2), -1);
  }

  /** Any length is a convolution with a chirp, which a longer transform can do. */
  private static Complex bluestein(Complex x) {
    long length = x.re().shape(1);
    long longer = smooth(2 * length - 1);
    DType type = x.re().dtype();
    Complex exact =
        powers(Lockstep.square(Lockstep.arange(length)), 2 * length)
            .map(part -> part.reshape(1, length, 1));
    Complex chirp = exact.map(part -> part.astype(type));
    Complex filter =
        alongMiddle(
            exact
                .conj()
                .map(part ->
                    Lockstep.concatenate(
                        List.of(
                            part,
                            Lockstep.zeros(1, longer - 2 * length + 1, 1),
                            part.get(":, :0:-1")),
                        1)));
    Complex padded =
        x.times(chirp)
            .map(part -> part.pad(new long[3], new long[] {0, longer - length, 0}, Border.ZERO));
    Complex product =
        alongMiddle(padded).times(filter.map(part -> part.div((double) longer).astype(type)));
    return alongMiddle(product.swapped())
        .swapped()
        .map(part -> Views.along(part, 1, 0, 1, length))
        .times(chirp);
  }

  /** The least length from this one on with no factors but 2, 3 and 5. */
  static long smooth(long length) {
    long best = Long.MAX_VALUE;
    for (long fives = 1; fives < 2 * length; fives *= 5) {
      for (long odd = fives; odd < 2 * length; odd *= 3) {
        best = Math.min(best, odd * Long.highestOneBit(2 * Math.ceilDiv(length, odd) - 1));
      }
    }
    return best;
  }

  /** What is left of a length without the factors that have a butterfly. */
  private static long rough(long length) {
    long rest = length;
    for (int radix : RADICES) {
      while (rest % radix == 0) {
        rest /= radix;
      }
    }
    return rest;
  }
}

package dev.lockstep;

import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The named linear filters, with the weights of SciPy's ndimage. */
final class Filters {
  /** A Gaussian ends at this many standard deviations. */
  private static final double TRUNCATE = 4;

  private static final double MAX_SIGMA = 1e6;

  private Filters() {}

  static NdArray gaussian(NdArray x, double sigma, Border border, int[] axes) {
    if (!(sigma >= 0 && sigma <= MAX_SIGMA)) {
      throw Errors.argument(
          "gaussian", "sigma %s is not between 0 and %.0f".formatted(sigma, MAX_SIGMA));
    }
    int radius = (int) (TRUNCATE * sigma + 0.5);
    double[] bell =
        IntStream.rangeClosed(-radius, radius)
            .mapToDouble(i -> i == 0 ? 1 : StrictMath.exp(-0.5 * (i / sigma) * (i / sigma)))
            .toArray();
    double total = Arrays.stream(bell).sum();
    Arrays.setAll(bell, i -> bell[i] / total);
    return separable(
        "gaussian",
        x,
        Promotion.floatFor(x.type()),
        border,
        resolve("gaussian", x, axes),
        _ -> bell);
  }

  static NdArray sobel(NdArray x, int along, Border border, int[] axes) {
    int own = Axes.resolve("sobel", along, x.extents());
    List<Integer> all = resolve("sobel", x, axes);
    if (!all.contains(own)) {
      throw Errors.argument("sobel", "axis " + along + " is not among the axes " + all);
    }
    return separable(
        "sobel",
        x,
        widened(x),
        border,
        all,
        axis -> axis == own ? new double[] {-1, 0, 1} : new double[] {1, 2, 1});
  }

  static NdArray laplace(NdArray x, Border border, int[] axes) {
    List<Integer> all = resolve("laplace", x, axes);
    Placement placement = placement("laplace", x, border, all, _ -> 3);
    NdArray padded = Elementwise.cast(placement.padded(x), widened(x));
    long centre = placement.size().size() / 2;
    NdArray own = placement.tap(padded, centre);
    NdArray sum = Creation.full(0, own.type(), own.extents());
    for (int axis : all) {
      long stride = placement.size().strides()[axis];
      NdArray curvature =
          placement
              .tap(padded, centre - stride)
              .minus(own)
              .plus(placement.tap(padded, centre + stride).minus(own));
      sum = axis == all.getFirst() ? curvature : sum.plus(curvature);
    }
    return sum;
  }

  private static NdArray separable(
      String name,
      NdArray x,
      ScalarType type,
      Border border,
      List<Integer> axes,
      IntFunction<double[]> line) {
    List<Weights> factors =
        axes.stream().map(axis -> Weights.line(x.ndim(), axis, line.apply(axis))).toList();
    return new Correlation(type)
        .inTurn(placement(name, x, border, axes, axis -> line.apply(axis).length), x, factors);
  }

  private static Placement placement(
      String name, NdArray x, Border border, List<Integer> axes, IntUnaryOperator width) {
    long[] size = new long[x.ndim()];
    Arrays.setAll(size, axis -> axes.contains(axis) ? width.applyAsInt(axis) : 1);
    return Placement.of(name, x.extents(), size).with(border);
  }

  private static List<Integer> resolve(String name, NdArray x, int[] axes) {
    return Axes.of(axes).resolve(name, x.extents()).stream().sorted().toList();
  }

  private static ScalarType widened(NdArray x) {
    return x.type().isFloat() ? x.type() : ScalarType.I64;
  }
}

package dev.lockstep;

import dev.lockstep.scalar.ScalarType;
import java.util.function.UnaryOperator;

/** Vector norms, which overflow and underflow only where their answers do. */
final class Norms {
  // Blue's method: magnitudes beyond these are scaled before they are squared, and summed apart.
  private static final double LARGE = 0x1p480;
  private static final double SMALL = 0x1p-480;
  private static final double SCALE = 0x1p600;

  private Norms() {}

  static NdArray of(NdArray given, double order, Axes axes) {
    if (!(order >= 1)) {
      throw Errors.argument("norm", "the order " + order + " is not 1 or more");
    }
    NdArray x = Promotion.asFloats(given);
    NdArray magnitudes = Lockstep.abs(x);
    if (order == 1 || x.size() == 0) {
      return magnitudes.sum(axes);
    }
    if (order == Double.POSITIVE_INFINITY) {
      return magnitudes.max(axes);
    }
    if (order == 2) {
      return given.type() == ScalarType.F64
          ? inThreeRanges(magnitudes, axes)
          : Lockstep.sqrt(Lockstep.square(x.astype(DType.F64)).sum(axes)).astype(x.dtype());
    }
    NdArray greatest = magnitudes.max(axes.keepdims());
    NdArray scale = Lockstep.where(greatest.gt(0).and(Lockstep.isfinite(greatest)), greatest, 1);
    NdArray scaled = magnitudes.div(scale).pow(order).sum(axes).pow(1 / order);
    return scaled.times(Views.reshape(scale, scaled.extents()));
  }

  private static NdArray inThreeRanges(NdArray magnitudes, Axes axes) {
    NdArray large = magnitudes.gt(LARGE);
    NdArray small = magnitudes.lt(SMALL);
    UnaryOperator<NdArray> length = part -> Lockstep.sqrt(Lockstep.square(part).sum(axes));
    NdArray ordinary = length.apply(Lockstep.where(large.or(small), 0, magnitudes));
    NdArray above = length.apply(Lockstep.where(large, magnitudes, 0).div(SCALE)).times(SCALE);
    NdArray below = length.apply(Lockstep.where(small, magnitudes, 0).times(SCALE)).div(SCALE);
    // A NaN is among the ordinary ones, and hypot would let an infinity hide it.
    return Lockstep.where(
        Lockstep.isnan(ordinary), ordinary, Lockstep.hypot(Lockstep.hypot(ordinary, below), above));
  }
}

package dev.lockstep.cli;

import static dev.lockstep.Lockstep.isfinite;
import static dev.lockstep.Lockstep.isinf;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.where;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;

/** Changes of type that never wrap around. */
final class Casts {
  private Casts() {}

  /** Refuses a value that is outside the type's range. */
  static NdArray rounded(NdArray x, DType type) {
    NdArray near = x.dtype().isFloat() && !type.isFloat() ? round(x) : x;
    NdArray cast = near.astype(type);
    NdArray lost =
        type.isFloat()
            ? isinf(cast).and(isfinite(x))
            : cast.ne(near)
                .or(
                    near.astype(DType.F64)
                        .gt(x.dtype().isFloat() ? Math.nextDown(0x1p63) : 0x1p63));
    if (lost.any().getBoolean()) {
      throw new IllegalArgumentException(
          "%s cannot hold the value %s; --stretch scales the values to fit"
              .formatted(type, x.flatten().get(lost.argmax().getLong())));
    }
    return cast;
  }

  /** By the range of {@code all}, of which it is a part. */
  static NdArray stretched(NdArray given, NdArray all, DType type) {
    if (given.size() == 0) {
      return given.astype(type);
    }
    // Halved, so that the span cannot overflow.
    NdArray x = given.astype(DType.F64).div(2);
    NdArray finite = where(isfinite(all), all.astype(DType.F64).div(2), Double.NaN);
    NdArray least = finite.nanmin().eval();
    NdArray share = x.minus(least).div(finite.nanmax().minus(least));
    share = where(share.gt(0), Lockstep.minimum(share, 1), 0);
    if (type.isFloat()) {
      return share.astype(type);
    }
    double steps = type == DType.BOOL ? 2 : Math.scalb(1.0, Byte.SIZE * type.bytes());
    boolean signed = type != DType.BOOL && type != DType.U8 && type != DType.U16;
    return round(share.times(steps - 1)).minus(signed ? steps / 2 : 0).astype(type);
  }
}

package dev.lockstep.io;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.clip;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.isfinite;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.where;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Colours an array of any shape, lazily. The result is u8, with a new last axis for R, G and B. */
public final class ColourMaps {
  /** Evenly spaced, and each lighter than the last, so that a grey print keeps the order. */
  private static final int[][] HEAT = {
    {8, 8, 40}, {88, 32, 136}, {208, 72, 88}, {248, 168, 40}, {255, 252, 216}
  };

  private static final int[] NOT_A_NUMBER = {0, 255, 255};

  // The fractions of the golden ratio and of √2, in units of 2^-32. Their multiples spread evenly.
  private static final int HUE_STEP = 0x9E3779B9;
  private static final int SHADE_STEP = 0x6A09E667;

  private ColourMaps() {}

  /**
   * Black for 0, and a bright colour for any other integer. Consecutive labels are over a third of
   * the colour wheel apart, and a label's colour does not depend on the others.
   */
  public static NdArray labels(NdArray labels) {
    if (labels.dtype().isFloat()) {
      throw new IllegalArgumentException(
          "labels: labels are integers or bools, not %s; use astype, or heat for measurements"
              .formatted(labels.dtype()));
    }
    NdArray shade = fractionOfMultiple(labels, SHADE_STEP).times(85).plus(170);
    return rgb(channel -> {
      // A channel is full within a sixth of the wheel from its own hue, and fades over the next.
      NdArray turn = fractionOfMultiple(labels, HUE_STEP).plus(channel / 3.0).rem(1);
      NdArray strength = clip(abs(turn.times(6).minus(3)).minus(1), 0, 1);
      return where(labels.eq(0), 0, strength.times(0.8).plus(0.2).times(shade));
    });
  }

  /**
   * As {@link #heat(NdArray, double, double)}, from the least finite value to the greatest. If
   * those are equal, they take the middle colour.
   */
  public static NdArray heat(NdArray values) {
    NdArray x = values.astype(DType.F64);
    if (x.size() == 0) {
      return ramp(x);
    }
    NdArray low = where(isfinite(x), x, Double.POSITIVE_INFINITY).min();
    NdArray high = where(isfinite(x), x, Double.NEGATIVE_INFINITY).max();
    return ramp(where(isfinite(x), where(low.lt(high), position(x, low, high), 0.5), x));
  }

  /**
   * From dark blue at {@code low}, through purple, red and orange, to cream at {@code high}. Values
   * beyond them take the nearer end's colour, and NaN is cyan.
   */
  public static NdArray heat(NdArray values, double low, double high) {
    if (!Double.isFinite(low) || !Double.isFinite(high) || low >= high) {
      throw new IllegalArgumentException(
          "heat: the range must be finite and rising, not %s to %s".formatted(low, high));
    }
    return ramp(position(values.astype(DType.F64), full(low), full(high)));
  }

  /** 0 at low and 1 at high. A range too wide for a double is halved first. */
  private static NdArray position(NdArray x, NdArray low, NdArray high) {
    NdArray scale = where(isfinite(high.minus(low)), 1.0, 0.5);
    return x.times(scale).minus(low.times(scale)).div(high.times(scale).minus(low.times(scale)));
  }

  /** A sum of clipped slopes, because a lookup in a table would not be vectorised. */
  private static NdArray ramp(NdArray position) {
    NdArray stops = position.astype(DType.F32).times(HEAT.length - 1);
    return rgb(channel -> {
      NdArray level = scalar(HEAT[0][channel]);
      for (int stop = 0; stop + 1 < HEAT.length; stop++) {
        int rise = HEAT[stop + 1][channel] - HEAT[stop][channel];
        level = level.plus(clip(stops.minus(stop), 0, 1).times(rise));
      }
      return where(isnan(stops), NOT_A_NUMBER[channel], level);
    });
  }

  /** The product wraps, so large labels lose no precision. */
  private static NdArray fractionOfMultiple(NdArray labels, int step) {
    return labels.astype(DType.I32).times(step).shr(16).and(0xFFFF).astype(DType.F32).div(65536);
  }

  private static NdArray rgb(IntFunction<NdArray> levels) {
    return stack(
        IntStream.range(0, 3).mapToObj(c -> round(levels.apply(c)).astype(DType.U8)).toList(), -1);
  }
}

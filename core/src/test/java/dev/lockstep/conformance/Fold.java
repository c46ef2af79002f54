package dev.lockstep.conformance;

import dev.lockstep.Axes;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.Window;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** The reductions, beside their meaning in plain Java. */
enum Fold {
  SUM,
  NANSUM,
  MEAN,
  VAR,
  MIN,
  MAX,
  NANMAX,
  ARGMIN,
  ARGMAX,
  ANY,
  ALL;

  NdArray over(NdArray x, Axes axes) {
    return switch (this) {
      case SUM -> x.sum(axes);
      case NANSUM -> x.nansum(axes);
      case MEAN -> x.mean(axes);
      case VAR -> x.var(axes);
      case MIN -> x.min(axes);
      case MAX -> x.max(axes);
      case NANMAX -> x.nanmax(axes);
      case ARGMIN -> x.argmin(axes);
      case ARGMAX -> x.argmax(axes);
      case ANY -> x.any(axes);
      case ALL -> x.all(axes);
    };
  }

  NdArray over(Window window) {
    return switch (this) {
      case SUM -> window.sum();
      case MEAN -> window.mean();
      case MIN -> window.min();
      default -> window.max();
    };
  }

  DType resultType(DType type) {
    return switch (this) {
      case SUM, NANSUM -> type.isFloat() ? type : DType.I64;
      case MEAN, VAR -> type.isFloat() ? type : DType.F64;
      case MIN, MAX, NANMAX -> type;
      case ARGMIN, ARGMAX -> DType.I64;
      case ANY, ALL -> DType.BOOL;
    };
  }

  boolean rounds(DType type) {
    return EnumSet.of(SUM, NANSUM, MEAN, VAR).contains(this) && resultType(type).isFloat();
  }

  Number of(Plain x) {
    boolean floats = x.type().isFloat();
    return switch (this) {
      case SUM -> floats ? (Number) doubles(x).reduce(0, Double::sum) : (Number) longs(x).sum();
      case NANSUM ->
          floats
              ? (Number) doubles(x).filter(v -> !Double.isNaN(v)).reduce(0, Double::sum)
              : SUM.of(x);
      case MEAN -> doubles(x).average().orElseThrow();
      case VAR -> {
        double mean = MEAN.of(x).doubleValue();
        yield doubles(x).map(v -> (v - mean) * (v - mean)).average().orElseThrow();
      }
      case MIN ->
          floats ? (Number) doubles(x).min().orElseThrow() : (Number) longs(x).min().orElseThrow();
      case MAX ->
          floats ? (Number) doubles(x).max().orElseThrow() : (Number) longs(x).max().orElseThrow();
      case NANMAX ->
          floats
              ? (Number) doubles(x).filter(v -> !Double.isNaN(v)).max().orElse(Double.NaN)
              : MAX.of(x);
      case ARGMIN -> firstPosition(x, MIN.of(x));
      case ARGMAX -> firstPosition(x, MAX.of(x));
      case ANY -> doubles(x).anyMatch(v -> v != 0) ? 1 : 0;
      case ALL -> doubles(x).allMatch(v -> v != 0) ? 1 : 0;
    };
  }

  private static long firstPosition(Plain x, Number best) {
    int i = 0;
    while (!x.elements()[i].equals(best)
        && !(best.doubleValue() == 0 && x.elements()[i].doubleValue() == 0)) {
      i++;
    }
    return i;
  }

  private static DoubleStream doubles(Plain x) {
    return Arrays.stream(x.elements()).mapToDouble(Number::doubleValue);
  }

  private static LongStream longs(Plain x) {
    return Arrays.stream(x.elements()).mapToLong(Number::longValue);
  }
}

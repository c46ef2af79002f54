package dev.lockstep;

import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.SortKeys;
import java.util.List;

/** The {@link SortKeys} of whole arrays, and the way back. */
final class Keys {
  private Keys() {}

  /** Integers in the order of the values, with -0.0 below 0.0 and NaN last. */
  static NdArray of(NdArray x) {
    return Elementwise.cached(
        "sort", "sort key", x.type(), List.of(x), e -> SortKeys.of(e.getFirst()));
  }

  /** An exact minimum of floats takes six instructions, and one of integers takes one. */
  static NdArray ofFloats(NdArray x, boolean nanIsGreatest) {
    return Elementwise.cached(
        "sort",
        List.of("keys", nanIsGreatest),
        x.type(),
        List.of(x),
        e -> SortKeys.of(e.getFirst(), nanIsGreatest));
  }

  /** Integers in the order of the values, and equal where those are. */
  static NdArray forEquality(NdArray x) {
    return x.type().isInteger()
        ? x
        : Elementwise.cached(
            "sort", "equality key", x.type(), List.of(x), e -> SortKeys.forEquality(e.getFirst()));
  }

  /** What has that type already is left alone. */
  static NdArray values(NdArray keys, ScalarType type) {
    return keys.type() == type
        ? keys
        : Elementwise.cached(
            "sort", "values", type, List.of(keys), e -> SortKeys.valueOf(e.getFirst(), type));
  }
}

package dev.lockstep;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Weighted sums over windows. A weight of zero leaves its element out, even a NaN.
 *
 * @param type what the sums are worked out in
 */
record Correlation(ScalarType type) {
  /** Up to this many weights are one formula, which fuses with what comes after it. */
  private static final int MAX_WRITTEN_OUT = 27;

  /** What another pass costs, in weights. */
  private static final int PASS = 3;

  /** Integers up to this are exact as doubles, and so are their products. */
  private static final double MAX_WHOLE = 1 << 26;

  static NdArray of(String name, NdArray x, NdArray weights, Border border, boolean convolves) {
    Placement centred = Placement.of(name, x.extents(), weights.shape()).with(border);
    Placement placement = convolves ? centred.mirrored() : centred;
    ScalarType type =
        x.type().isFloat()
            ? x.type()
            : weights.type().isFloat()
                ? Promotion.common(x.type(), weights.type())
                : ScalarType.I64;
    NdArray own = Views.reshape(convolves ? weights.flip() : weights, placement.size());
    Correlation correlation = new Correlation(type);
    if (!own.value().isTraced()) {
      double[] values = own.astype(DType.F64).toDoubleArray();
      if (type.isFloat() || Arrays.stream(values).allMatch(value -> Math.abs(value) <= MAX_WHOLE)) {
        List<Weights> factors = factors(new Weights(placement.size(), values), type);
        return correlation.inTurn(placement, x, factors);
      }
    }
    return correlation.byReduction(
        placement, placement.padded(x), Elementwise.cast(own, type), true);
  }

  /** Splits off each axis along which the weights are separable, where that saves work. */
  private static List<Weights> factors(Weights weights, ScalarType precision) {
    List<Weights> factors = new ArrayList<>();
    Weights rest = weights;
    for (int axis = 0; axis < weights.shape().rank(); axis++) {
      Weights.Factors two = rest.along(axis, precision);
      if (two != null
          && two.line().nonzero().length + two.rest().nonzero().length + PASS
              < rest.nonzero().length) {
        factors.add(two.line());
        rest = two.rest();
      }
    }
    factors.add(rest);
    return factors;
  }

  /** Applies the product of some weights, no two of which are wide along the same axis. */
  NdArray inTurn(Placement placement, NdArray x, List<Weights> factors) {
    Border border = placement.border();
    // A constant that the first factor would change must be there from the start.
    boolean padsFirst = border != null && border.value.doubleValue() != 0;
    NdArray result = padsFirst ? placement.padded(x) : x;
    for (Weights weights : factors) {
      List<Integer> axes =
          IntStream.range(0, x.ndim())
              .filter(axis -> weights.shape().extent(axis) > 1)
              .boxed()
              .toList();
      Placement own = (padsFirst ? placement.inside() : placement).along(axes);
      result = apply(own, own.padded(result), weights);
    }
    return Elementwise.cast(result, type);
  }

  private NdArray apply(Placement placement, NdArray padded, Weights weights) {
    int[] taps = weights.nonzero();
    if (taps.length == 0) {
      return Creation.full(0, type, placement.positions(padded.extents()));
    }
    if (taps.length
        > Math.max(MAX_WRITTEN_OUT, Math.min(weights.values().length / 4, 4 * MAX_WRITTEN_OUT))) {
      NdArray all =
          Elementwise.cast(Views.reshape(Lockstep.wrap(weights.values()), weights.shape()), type);
      return byReduction(placement, padded, all, taps.length < weights.values().length);
    }
    NdArray converted = Elementwise.cast(padded, type);
    List<NdArray> operands = new ArrayList<>();
    for (int tap : taps) {
      operands.add(placement.tap(converted, tap));
      operands.add(Scalars.exactly(placement.name(), weights.values()[tap], type));
    }
    return Elementwise.map(
        placement.name(),
        operands,
        x -> {
          Expr sum = null;
          for (int i = 0; i < taps.length; i++) {
            sum = addKnown(sum, x.get(2 * i), x.get(2 * i + 1), weights.values()[taps[i]]);
          }
          return Objects.requireNonNull(sum);
        });
  }

  /** An integer is built into the code, where its range keeps the lanes narrow. */
  private Expr addKnown(@Nullable Expr sum, Expr tap, Expr weight, double value) {
    if (Math.abs(value) == 1) {
      return sum == null
          ? (value > 0 ? tap : tap.neg())
          : value > 0 ? sum.plus(tap) : sum.minus(tap);
    }
    return add(sum, tap, type.isFloat() ? weight : tap.constant((long) value));
  }

  NdArray byReduction(Placement placement, NdArray padded, NdArray weights, boolean hasZeros) {
    return new TapSum(placement, Elementwise.cast(padded, type), weights, List.of())
        .of((sum, tap, weight, _) ->
            add(sum, hasZeros && type.isFloat() ? weight.eq(0).select(weight, tap) : tap, weight));
  }

  static Expr add(@Nullable Expr sum, Expr tap, Expr weight) {
    if (sum == null) {
      return tap.times(weight);
    }
    return tap.type().isFloat() ? tap.fma(weight, sum) : sum.plus(tap.times(weight));
  }
}

package dev.lockstep;

import dev.lockstep.graph.Shape;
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

  /** More weights than this make a chain of additions too long for a core to overlap. */
  private static final int FEW = 9;

  private static final int CACHE_WAYS = 8;
  private static final int CACHE_WAY_BYTES = 4096;
  private static final int NEARLY = 8;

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
    Number constant = Objects.requireNonNull(placement.border()).value;
    NdArray fill = Scalars.exactly(placement.name(), constant, x.type());
    boolean padsFirst = rowsCollide(placement, x);
    NdArray result = padsFirst ? placement.padded(x) : x;
    for (Weights weights : factors) {
      List<Integer> axes =
          IntStream.range(0, x.ndim())
              .filter(axis -> weights.shape().extent(axis) > 1)
              .boxed()
              .toList();
      Placement own = (padsFirst ? placement.inside() : placement).along(axes);
      result = apply(own, own.padded(result, Elementwise.cast(fill, result.type())), weights);
      if (constant.doubleValue() != 0) {
        NdArray run = Views.broadcastTo(placement.name(), fill, own.size());
        fill = Views.reshape(apply(own.inside(), run, weights), Shape.SCALAR);
      }
    }
    return Elementwise.cast(result, type);
  }

  /** Whether a window's rows push one another out of the cache, as a padded copy's would not. */
  private boolean rowsCollide(Placement placement, NdArray x) {
    return placement.wideAxes().size() > 1
        && placement.size().extent(0) > CACHE_WAYS
        && (x.extents().strides()[0] * type.bytes() + NEARLY) % CACHE_WAY_BYTES <= 2 * NEARLY
        && placement.wideAxes().stream()
            .allMatch(axis -> 4 * placement.size().extent(axis) < x.shape(axis));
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
    double[] values = weights.values();
    List<NdArray> operands = new ArrayList<>();
    for (int tap : taps) {
      operands.add(placement.tap(converted, tap));
      operands.add(Scalars.exactly(placement.name(), values[tap], type));
    }
    return Elementwise.map(
        placement.name(),
        operands,
        x -> {
          // In two chains, with each pair of mirrored weights taken as one.
          @Nullable Expr[] sums = new Expr[2];
          for (int i = 0, j = taps.length - 1; i <= j; i++, j--) {
            Expr first = x.get(2 * i);
            Expr last = x.get(2 * j);
            double weight = values[taps[i]];
            double mirrored = values[taps[j]];
            int chain = taps.length > FEW ? i % 2 : 0;
            if (i < j && Math.abs(weight) == Math.abs(mirrored)) {
              first = weight == mirrored ? first.plus(last) : first.minus(last);
            } else if (i < j) {
              sums[chain] = addKnown(sums[chain], last, x.get(2 * j + 1), mirrored);
            }
            sums[chain] = addKnown(sums[chain], first, x.get(2 * i + 1), weight);
          }
          return Arrays.stream(sums).filter(Objects::nonNull).reduce(Expr::plus).orElseThrow();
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

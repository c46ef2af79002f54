package dev.lockstep;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Spread;
import java.util.ArrayList;
import java.util.List;

/**
 * The scores of one template. All of them follow from a window's spread and its <em>covariance</em>
 * with the template: the sum of its elements times the template's deviations.
 *
 * @param deviations the template less its mean
 * @param squares the sum of their squares
 */
record Scoring(Similarity similarity, NdArray template, NdArray deviations, NdArray squares) {
  static Scoring of(Similarity similarity, NdArray template) {
    NdArray shifted = template.astype(DType.F64).minus(first(template));
    NdArray deviations = shifted.minus(shifted.mean());
    DType type = template.dtype();
    return new Scoring(
        similarity,
        template,
        deviations.astype(type),
        Lockstep.square(deviations).sum().astype(type));
  }

  private static NdArray first(NdArray x) {
    return x.get(new long[x.ndim()]);
  }

  /** The image may have more axes than the template. */
  NdArray direct(NdArray image) {
    Placement placement = Placement.of("match", image.extents(), template.shape());
    NdArray own = Views.reshape(template, placement.size());
    return switch (similarity) {
      case CORRELATION -> new Correlation(image.type()).byReduction(placement, image, own, false);
      case SQUARED_DIFFERENCE ->
          new TapSum(placement, image, own, List.of())
              .of((sum, tap, weight, _) ->
                  Correlation.add(sum, tap.minus(weight), tap.minus(weight)));
      case COEFFICIENT, SQUARED_COEFFICIENT -> {
        // Taken from the window's first element, a large common offset costs no digits.
        NdArray covariance =
            new TapSum(
                    placement,
                    image,
                    Views.reshape(deviations, placement.size()),
                    List.of(placement.tap(image, 0)))
                .of((sum, tap, weight, pivot) ->
                    Correlation.add(sum, tap.minus(pivot.getFirst()), weight));
        yield fromCovariance(image, covariance, Scalars.exactly("match", 0, image.type()), true);
      }
    };
  }

  /**
   * The scores; or NaN, where the covariance's error could take one past its bound.
   *
   * @param error the most that the covariance is out, for each unit of the deviations' norm
   */
  NdArray fromCovariance(NdArray image, NdArray covariance, NdArray error, boolean isExact) {
    Placement placement = Placement.of("match", image.extents(), template.shape());
    List<NdArray> operands =
        new ArrayList<>(
            new Sliding(placement, null)
                .reduce(image, WindowOperator.deviations(image.type(), false)));
    NdArray distance =
        template.astype(DType.F64).minus(first(template)).mean().astype(template.dtype());
    operands.addAll(
        List.of(
            Scalars.exactly("match", template.size(), image.type()),
            first(template),
            distance,
            squares,
            covariance,
            error));
    return Elementwise.map(
        "match",
        operands,
        x -> score(Spread.at(x, 0), Spread.at(x, 4), x.get(8), x.get(9), isExact));
  }

  private Expr score(Spread window, Spread own, Expr covariance, Expr error, boolean isExact) {
    boolean single = covariance.type() == ScalarType.F32;
    // With room for the errors of the direct way, and for squaring a coefficient.
    double tolerance = (single ? 1e-4 : 1e-10) / 3;
    Expr norm = own.squares().sqrt();
    Expr score;
    Expr trusted;
    switch (similarity) {
      case CORRELATION -> {
        score = covariance.plus(own.count().times(window.mean()).times(own.mean()));
        trusted = error.le(window.energy().sqrt().times(tolerance));
      }
      case SQUARED_DIFFERENCE -> {
        Expr gap = window.gapTo(own);
        Expr spreads = window.squares().plus(own.squares());
        score = spreads.minus(covariance.times(2)).plus(own.count().times(gap).times(gap));
        Expr rounding = spreads.times(8 * (single ? Math.ulp(1f) : Math.ulp(1.0)));
        trusted = error.times(norm).times(2).plus(rounding).le(score.times(tolerance));
      }
      default -> {
        Expr spread = window.squares().sqrt();
        Expr scale = spread.times(norm);
        Expr ratio = covariance.div(scale).min(scale.constant(1)).max(scale.constant(-1));
        Expr coefficient =
            scale.eq(0).select(scale, scale.isInfinite().select(scale.constant(Double.NaN), ratio));
        score = similarity == Similarity.COEFFICIENT ? coefficient : coefficient.times(coefficient);
        trusted = error.le(spread.times(tolerance)).or(scale.eq(0));
      }
    }
    return isExact
        ? score
        : trusted.and(score.isInfinite().not()).select(score, score.constant(Double.NaN));
  }
}

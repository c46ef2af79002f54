package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/**
 * Scores a template by transforms of {@link Tiles}. A transform's rounding follows the range of its
 * whole tile, so the places where that would show are left to {@link Mending}.
 */
record FourierMatch(Tiles tiles, Scoring scoring) {
  NdArray of(NdArray image) {
    NdArray extended = tiles.extended(image);
    NdArray least = tiles.each(extended, Combiner.MIN);
    NdArray greatest = tiles.each(extended, Combiner.MAX);
    NdArray centres = least.times(0.5).plus(greatest.times(0.5));
    Shape places =
        Placement.of("match", image.extents(), tiles.template().toArray())
            .positions(image.extents());
    UnaryOperator<NdArray> atPlaces =
        x ->
            Views.view(
                Views.broadcastTo("match", x, tiles.grid()), Affine.identity(image.ndim()), places);
    NdArray covariance = atPlaces.apply(covariance(extended, centres));
    NdArray errors = atPlaces.apply(tiles.spread(errors(greatest.minus(least))));
    return Mending.of(scoring, scoring.fromCovariance(image, covariance, errors, false), image);
  }

  /** From each tile's range. The two halves of a group round together. */
  private NdArray errors(NdArray ranges) {
    NdArray halves = ranges.reshape(tiles.groups(), 2, -1);
    NdArray shared =
        Views.broadcastTo("match", halves.max(Axes.of(1).keepdims()), halves.extents());
    double ulp = Math.scalb(1.0, -ranges.type().fractionBits());
    double elements = (double) tiles.transform().size() * (double) plain().size();
    return Views.reshape(shared.times(ulp * Math.sqrt(elements / 2)), ranges.extents());
  }

  /** The template along the axes that are not transformed. */
  private Shape plain() {
    return Shape.of(
        tiles.template().toList().subList(tiles.transformed(), tiles.template().rank()));
  }

  /** The deviations sum to zero, so each tile's centre can be taken off first. */
  private NdArray covariance(NdArray extended, NdArray centres) {
    NdArray split = tiles.split(extended).minus(tiles.splitValues(centres));
    // With its parts swapped before and after, a transform is its own inverse.
    return tiles.joined(transformed(filtered(transformed(split)).flip(1)).flip(1));
  }

  /**
   * For elements in the order of a split image's. Gives the axes group, part, frequency and lane.
   */
  private NdArray transformed(NdArray x) {
    Shape size = tiles.transform();
    long lanes = x.size() / tiles.groups() / 2 / size.size();
    NdArray result = x;
    for (int axis = 0; axis < tiles.transformed(); axis++) {
      long inner = size.strides()[axis] * lanes;
      Complex lines =
          Fourier.parts(result.reshape(tiles.groups(), 2, -1, size.extent(axis), inner));
      if (size.extent(axis) > 1) {
        result =
            inner >= Fourier.MANY_COLUMNS / 2
                ? Fourier.downColumns(lines)
                : stacked(Fourier.forward("match", lines, 2), 1);
      }
    }
    return result.reshape(tiles.groups(), 2, size.size(), lanes);
  }

  private static NdArray stacked(Complex x, int axis) {
    return Lockstep.stack(List.of(x.re(), x.im()), axis);
  }

  /**
   * At each frequency, a complex correlation along the plain axes; if there are none, a product.
   */
  private NdArray filtered(NdArray spectra) {
    long frequencies = tiles.transform().size();
    Complex filter = filter().map(part -> part.reshape(frequencies, -1));
    if (plain().size() == 1) {
      return stacked(Fourier.parts(spectra).times(filter), 1);
    }
    // Axes: group, the result's part, the spectrum's part, frequency, tile, and the plain ones.
    long[] extents =
        Arrays.copyOfRange(tiles.lanes().toArray(), tiles.transformed(), tiles.lanes().rank());
    NdArray x =
        spectra.reshape(joined(new long[] {tiles.groups(), 1, 2, frequencies, -1}, extents));
    NdArray twice = Views.broadcastTo("match", x, x.extents().with(1, 2));
    long[] window = joined(new long[] {1, 1, 2, 1, 1}, plain().toArray());
    long[] varying =
        joined(new long[] {1, 2, 1, frequencies, 1}, LongStream.of(extents).map(_ -> 1).toArray());
    // Multiplying by a complex number is a 2×2 matrix on the parts.
    NdArray weights =
        Lockstep.stack(stacked(filter.conj(), 0), stacked(filter.swapped(), 0))
            .transpose(1, 3, 0, 2)
            .reshape(joined(window, varying));
    return new Correlation(x.type())
        .byReduction(Placement.of("match", twice.extents(), window), twice, weights, false)
        .squeeze(2);
  }

  private static long[] joined(long[] first, long[] second) {
    return LongStream.concat(LongStream.of(first), LongStream.of(second)).toArray();
  }

  /** The template's conjugate spectrum, with the inverse transform's scale. */
  private Complex filter() {
    NdArray deviations = scoring.deviations();
    Shape size = tiles.transform();
    long[] more = new long[size.rank()];
    Arrays.setAll(more, axis -> Math.max(0, size.extent(axis) - deviations.shape(axis)));
    Complex spectrum =
        Complex.of(
            deviations.div((double) size.size()).pad(new long[more.length], more, Border.ZERO));
    for (int axis = 0; axis < tiles.transformed(); axis++) {
      spectrum = Fourier.forward("match", spectrum, axis);
    }
    return spectrum.conj();
  }
}

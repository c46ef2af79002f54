package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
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
    NdArray covariance = covariance(extended, centres);
    NdArray scores =
        scoring.fromCovariance(
            extended, covariance, tiles.spread(errors(greatest.minus(least))), false);
    Shape places =
        Placement.of("match", image.extents(), scoring.template().shape())
            .positions(image.extents());
    return Mending.of(scoring, Views.view(scores, Affine.identity(image.ndim()), places), image);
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
    Complex spectra = transformed(new Complex(split.get(":, 0"), split.get(":, 1")));
    Complex back = transformed(filtered(spectra).swapped()).swapped();
    return tiles.joined(Lockstep.stack(List.of(back.re(), back.im()), 1));
  }

  /** For parts whose elements are in the order of a split image's. */
  private Complex transformed(Complex x) {
    Shape size = tiles.transform();
    long lanes = x.re().size() / tiles.groups() / size.size();
    Complex result = x;
    for (int axis = 0; axis < tiles.transformed(); axis++) {
      long length = size.extent(axis);
      long inner = size.strides()[axis] * lanes;
      Complex lines = result.map(part -> part.reshape(tiles.groups(), -1, length, inner));
      result =
          inner >= Fourier.MANY_COLUMNS / 2
              ? Fourier.columns(lines, length)
              : Fourier.forward("match", lines, 2);
    }
    return result.map(part -> part.reshape(tiles.groups(), size.size(), lanes));
  }

  /**
   * At each frequency, a complex correlation along the plain axes; if there are none, a product.
   */
  private Complex filtered(Complex spectra) {
    Complex filter = filter();
    if (plain().size() == 1) {
      return spectra.times(filter.map(part -> part.reshape(-1, 1)));
    }
    // The axes are group, frequency, tile, and the plain ones.
    List<Long> lanes = tiles.lanes().toList();
    long[] shape =
        LongStream.concat(
                LongStream.of(tiles.groups(), tiles.transform().size(), -1),
                lanes.stream().skip(tiles.transformed()).mapToLong(Long::longValue))
            .toArray();
    long[] window =
        LongStream.concat(LongStream.of(1, 1, 1), Arrays.stream(plain().toArray())).toArray();
    long[] factors = Arrays.copyOf(window, 2 * window.length);
    Arrays.fill(factors, window.length, factors.length, 1);
    factors[window.length + 1] = tiles.transform().size();
    Complex x = spectra.map(part -> part.reshape(shape));
    Complex weights =
        filter.map(part -> part.reshape(tiles.transform().size(), -1).transpose().reshape(factors));
    Placement placement = Placement.of("match", x.re().extents(), window);
    Correlation sums = new Correlation(x.re().type());
    BinaryOperator<NdArray> sum = (part, by) -> sums.byReduction(placement, part, by, false);
    return new Complex(
        sum.apply(x.re(), weights.re()).minus(sum.apply(x.im(), weights.im())),
        sum.apply(x.re(), weights.im()).plus(sum.apply(x.im(), weights.re())));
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

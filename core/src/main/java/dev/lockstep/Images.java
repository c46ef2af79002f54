package dev.lockstep;

/**
 * Filters, template matching and regions, for arrays of any rank. The names and defaults are those
 * of SciPy's ndimage: the border is {@link Border#REFLECT}, and a filter works along all axes
 * unless some are named. Weights, footprints and several sizes apply to the leading axes, so the
 * channels of a colour image stay apart. A single size applies to every axis.
 */
public final class Images {
  private Images() {}

  /**
   * The weighted sum over the window centred on each element. Floats keep their type. Integers give
   * I64, or a float for float weights. Separable weights are applied one axis at a time.
   */
  public static NdArray correlate(NdArray x, NdArray weights) {
    return correlate(x, weights, Border.REFLECT);
  }

  public static NdArray correlate(NdArray x, NdArray weights, Border border) {
    return Correlation.of("correlate", x, weights, border, false);
  }

  /** As {@link #correlate}, with the weights turned about their centre. */
  public static NdArray convolve(NdArray x, NdArray weights) {
    return convolve(x, weights, Border.REFLECT);
  }

  public static NdArray convolve(NdArray x, NdArray weights, Border border) {
    return Correlation.of("convolve", x, weights, border, true);
  }

  /** Reaches four standard deviations. Integers of up to 16 bits give F32, and wider ones F64. */
  public static NdArray gaussian(NdArray x, double sigma, int... axes) {
    return gaussian(x, sigma, Border.REFLECT, axes);
  }

  public static NdArray gaussian(NdArray x, double sigma, Border border, int... axes) {
    return Filters.gaussian(x, sigma, border, axes);
  }

  /** The slope along one axis, smoothed along the other axes. I64 for integers. */
  public static NdArray sobel(NdArray x, int along, int... axes) {
    return sobel(x, along, Border.REFLECT, axes);
  }

  public static NdArray sobel(NdArray x, int along, Border border, int... axes) {
    return Filters.sobel(x, along, border, axes);
  }

  /** The sum of the second differences along each axis. I64 for integers. */
  public static NdArray laplace(NdArray x, int... axes) {
    return laplace(x, Border.REFLECT, axes);
  }

  public static NdArray laplace(NdArray x, Border border, int... axes) {
    return Filters.laplace(x, border, axes);
  }

  /** Keeps the type, so of an even count it takes the upper middle. NaN ranks last. */
  public static NdArray medianFilter(NdArray x, long... size) {
    return medianFilter(x, Border.REFLECT, size);
  }

  public static NdArray medianFilter(NdArray x, Border border, long... size) {
    Placement placement = Placement.ofFilter("medianFilter", x.extents(), size).with(border);
    return Ranking.select(placement, x, placement.size().size() / 2);
  }

  // Morphology, of masks or of grey values, by a box or by the true elements of a footprint. What
  // lies outside the array is ignored.

  public static NdArray erode(NdArray x, long... size) {
    return Morphology.ofBox("erode", x, size).erode(x);
  }

  public static NdArray erode(NdArray x, NdArray footprint) {
    return Morphology.of("erode", x, footprint).erode(x);
  }

  public static NdArray dilate(NdArray x, long... size) {
    return Morphology.ofBox("dilate", x, size).dilate(x);
  }

  public static NdArray dilate(NdArray x, NdArray footprint) {
    return Morphology.of("dilate", x, footprint).dilate(x);
  }

  /** Removes bright details that the box does not fit into. */
  public static NdArray opening(NdArray x, long... size) {
    return Morphology.ofBox("opening", x, size).open(x);
  }

  public static NdArray opening(NdArray x, NdArray footprint) {
    return Morphology.of("opening", x, footprint).open(x);
  }

  /** Fills dark details that the box does not fit into. */
  public static NdArray closing(NdArray x, long... size) {
    return Morphology.ofBox("closing", x, size).close(x);
  }

  public static NdArray closing(NdArray x, NdArray footprint) {
    return Morphology.of("closing", x, footprint).close(x);
  }

  /** Looks for a template, which has as many axes as the image. */
  public static TemplateMatch match(NdArray image, NdArray template) {
    return TemplateMatch.of(image, template);
  }

  /**
   * Numbers the connected regions of a mask, or of equal integers, from 1 in the order of their
   * first elements. Zeros are the background, and stay 0. The result is I32.
   */
  public static NdArray label(NdArray x, Connectivity connectivity) {
    return Labelling.label(x, connectivity);
  }

  /**
   * The elements of regions that have a neighbour of another value. The array's edge is no
   * boundary.
   */
  public static NdArray boundaries(NdArray labels, Connectivity connectivity) {
    return Labelling.boundaries(labels, connectivity);
  }

  /**
   * The area, centroid and bounding box for each label from 1 to the highest. It computes the
   * labels now.
   */
  public static Measurements measure(NdArray labels) {
    return Measuring.of(labels);
  }
}

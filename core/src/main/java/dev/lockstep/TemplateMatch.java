package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A template at each place where it fits in an image, from {@link Images#match}. A place is named
 * by the template's first element. Scores are F32, unless the image or the template needs F64. The
 * squares of the values must fit that type, which for F32 means from about 1e-15 to 1e15.
 */
public final class TemplateMatch {
  /**
   * How the scores are worked out. The two agree to 1e-4 in F32 and 1e-10 in F64: absolutely for a
   * coefficient, relatively for a squared difference, and for a correlation relative to the product
   * of the window's and the template's norms.
   */
  public enum Method {
    DIRECT,
    /**
     * Tile by tile. Where a tile's values are not finite, or would miss the bound, it is done
     * directly.
     */
    FFT
  }

  private final NdArray image;
  private final NdArray template;
  private final Placement placement;
  private final @Nullable Method method;

  /** So that the best place comes from scores that were already computed. */
  private final Map<Similarity, NdArray> scored = new ConcurrentHashMap<>();

  private TemplateMatch(
      NdArray image, NdArray template, Placement placement, @Nullable Method method) {
    this.image = image;
    this.template = template;
    this.placement = placement;
    this.method = method;
  }

  static TemplateMatch of(NdArray image, NdArray template) {
    Shape shape = image.extents();
    if (template.ndim() != shape.rank()
        || shape.rank() == 0
        || IntStream.range(0, shape.rank())
            .anyMatch(
                axis -> template.shape(axis) < 1 || template.shape(axis) > shape.extent(axis))) {
      throw Errors.argument(
          "match",
          "a template of shape %s must lie within shape %s, along each axis"
              .formatted(template.extents(), shape));
    }
    ScalarType type =
        Promotion.common(Promotion.floatFor(image.type()), Promotion.floatFor(template.type()));
    return new TemplateMatch(
        Elementwise.cast(image, type),
        Elementwise.cast(template, type),
        Placement.of("match", shape, template.shape()),
        null);
  }

  /** Overrules the cost model. */
  public TemplateMatch method(Method forced) {
    return new TemplateMatch(
        image, template, placement, Objects.requireNonNull(forced, "the method is null"));
  }

  public NdArray scores(Similarity similarity) {
    return scored.computeIfAbsent(
        Objects.requireNonNull(similarity, "the similarity is null"), this::score);
  }

  private NdArray score(Similarity similarity) {
    Scoring scoring = Scoring.of(similarity, template);
    Tiles tiles = Tiles.cheapest(image.extents(), placement.size());
    double direct = (double) placement.positions(image.extents()).size() * placement.size().size();
    List<Node.Chosen.Way> ways = new ArrayList<>();
    if (method != Method.FFT) {
      ways.add(new Node.Chosen.Way("direct", direct));
    }
    if (method != Method.DIRECT) {
      ways.add(new Node.Chosen.Way("FFTs of " + tiles.transform(), tiles.operations()));
    }
    boolean byFft = method == null ? tiles.operations() < direct : method == Method.FFT;
    NdArray scores = byFft ? new FourierMatch(tiles, scoring).of(image) : scoring.direct(image);
    return NdArray.of(
        new Node.Chosen("a match", List.copyOf(ways)), scores.extents(), scores.type(), scores);
  }

  /**
   * The index along each axis of the first best place, as I64. Scores that are NaN do not count.
   */
  public NdArray best(Similarity similarity) {
    NdArray scores = scores(similarity);
    NdArray place =
        similarity == Similarity.SQUARED_DIFFERENCE ? scores.nanargmin() : scores.nanargmax();
    return place
        .floorDiv(Lockstep.array(scores.extents().strides()))
        .rem(Lockstep.array(scores.shape()));
  }
}

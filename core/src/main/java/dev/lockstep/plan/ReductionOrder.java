package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * The order in which a reduction combines its elements. It follows from the shape and the axes
 * alone, so threads, vector width, layout and fusion cannot change a float result.
 *
 * <p>The axes are arranged as {@code [outer, length, inner]}, where {@code length} is reduced.
 * Element {@code r} goes to lane {@code r % lanes}. A lane takes {@link #ROUNDS} elements in
 * sequence, which makes a chunk; chunks are merged pairwise, and at the end so are the lanes. One
 * round over all lanes and {@code inner} results is a run of consecutive positions.
 *
 * @param axes the original axes in their new sequence
 * @param kept the places in that sequence of the outer and inner axes
 * @param reduced the places in that sequence of the reduced axes
 */
public record ReductionOrder(
    List<Integer> axes,
    List<Integer> kept,
    List<Integer> reduced,
    long outer,
    long length,
    long inner,
    int lanes) {

  public static final int ROUNDS = 64;

  /** Up to this length a reduction is one sequence, and may be written out in a formula. */
  static final int TINY = 16;

  /** Up to this length, vectorising across results beats folding lanes for each of them. */
  private static final int SHORT = 128;

  private static final int MANY_RESULTS = 32;
  private static final int ROUND_WIDTH = 512;

  static ReductionOrder of(Shape shape, List<Integer> reducedAxes) {
    List<Integer> keptAxes = shape.axesOtherThan(reducedAxes);
    long length = shape.select(reducedAxes).size();
    long results = shape.select(keptAxes).size();
    boolean across = length <= TINY || (length <= SHORT && results >= MANY_RESULTS);
    int last = -1;
    for (int axis : reducedAxes) {
      last = shape.extent(axis) > 1 ? axis : last;
    }
    int split = 0;
    while (!across && split < keptAxes.size() && keptAxes.get(split) < last) {
      split++;
    }
    List<Integer> axes = new ArrayList<>(keptAxes);
    axes.addAll(split, reducedAxes);
    List<Integer> reduced = new ArrayList<>();
    for (int i = 0; i < reducedAxes.size(); i++) {
      reduced.add(split + i);
    }
    long outer = shape.select(keptAxes.subList(0, split)).size();
    long inner = results / outer;
    long lanes = across ? 1 : Math.max(1, Math.min(ROUND_WIDTH / inner, length / 4));
    return new ReductionOrder(
        axes, shape.axesOtherThan(reduced), reduced, outer, length, inner, (int) Long.highestOneBit(lanes));
  }

  /** How many elements of one result make a chunk. */
  public long chunkLength() {
    return (long) lanes * ROUNDS;
  }

  public long chunks() {
    return Math.ceilDiv(length, chunkLength());
  }
}

package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/**
 * The order in which a reduction combines its elements. It follows from the shape and the axes
 * alone, so threads, vector width, layout and fusion cannot change a float result.
 *
 * <p>The axes are arranged as {@code [outer, length, inner]}, where {@code length} is reduced. Each
 * lane takes {@link #ROUNDS} elements in sequence, which makes a chunk. Chunks are merged pairwise,
 * and at the end so are the lanes.
 *
 * <p>Element {@code r} goes to lane {@code r % lanes}, so one round over all lanes and {@code inner}
 * results is consecutive positions. But where {@code inner} is 1, a few lanes at a time take a whole
 * run of elements, so that their state can stay in registers.
 *
 * @param axes the original axes in their new sequence
 * @param kept the places in that sequence of the outer and inner axes
 * @param reduced the places in that sequence of the reduced axes
 * @param runLanes the lanes that share a run, or 0 if there are no runs
 */
public record ReductionOrder(
    List<Integer> axes,
    List<Integer> kept,
    List<Integer> reduced,
    long outer,
    long length,
    long inner,
    int lanes,
    int runLanes) {

  public static final int ROUNDS = Integer.getInteger("rounds", 128);

  /** Up to this length a reduction is one sequence, and may be written out in a formula. */
  static final int TINY = 16;

  /** Up to this length, vectorising across results beats folding lanes for each of them. */
  private static final int SHORT = Integer.getInteger("short", 64);

  private static final int MANY_RESULTS = 32;
  private static final int ROUND_WIDTH = Integer.getInteger("round", 512);

  static ReductionOrder of(Shape shape, List<Integer> reducedAxes, Monoid monoid) {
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
    int runLanes = across || inner > 1 ? 0 : runLanesFor(monoid);
    long lanes =
        across
            ? 1
            : runLanes > 0
                ? Math.min(ROUND_WIDTH, runLanes * (2 * Math.ceilDiv(length, (long) runLanes * ROUNDS) - 1))
                : Math.max(1, Math.min(ROUND_WIDTH / inner, length / 8));
    return new ReductionOrder(axes, shape.axesOtherThan(reduced), reduced, outer, length, inner, (int) Long.highestOneBit(lanes), runLanes);
  }

  /** One cache line of lanes: enough to hide an addition's latency, and still read in order. */
  private static int runLanesFor(Monoid monoid) {
    return monoid.state().contains(ScalarType.F64) ? 8 : monoid.state().contains(ScalarType.F32) ? 16 : 32;
  }

  /** Whether each result's elements are one run of positions, which is dealt out to the lanes. */
  public boolean isAlongRows() {
    return runLanes > 0;
  }

  public int runLength() {
    return runLanes * ROUNDS;
  }

  /** How many elements of one result make a chunk. */
  public long chunkLength() {
    return (long) lanes * ROUNDS;
  }

  public long chunks() {
    return Math.ceilDiv(length, chunkLength());
  }
}

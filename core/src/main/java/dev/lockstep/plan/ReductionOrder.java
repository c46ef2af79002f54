package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/**
 * The order in which a reduction combines its elements. Where that could round, it follows from the
 * shape, the axes and the type alone, so threads, vector width, layout and fusion cannot change a
 * result.
 *
 * <p>The axes are arranged as {@code [outer, length, inner]}, where {@code length} is reduced. Each
 * result has some lanes, and each lane takes {@code rounds} elements in sequence, which makes a
 * chunk. Chunks are merged pairwise, and at the end so are the lanes.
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
    Dealing dealing) {

  /** How the elements of a chunk are dealt out to the lanes. */
  public sealed interface Dealing {
    int lanes();

    int rounds();
  }

  /** One lane takes all the elements in order. Vectors run across the results. */
  public record InSequence() implements Dealing {
    @Override
    public int lanes() {
      return 1;
    }

    @Override
    public int rounds() {
      return SHORT;
    }
  }

  /**
   * For an {@code inner} of 1. A few lanes at a time share a run of consecutive elements, so that
   * their state can stay in registers.
   */
  public record InRuns(int lanes, int rounds, int runLanes) implements Dealing {
    public int runLength() {
      return runLanes * rounds;
    }
  }

  /**
   * Element {@code r} goes to lane {@code r % lanes}, so a round over all lanes and {@code inner}
   * results is consecutive positions. After a head, the rounds come from each quarter of the chunk
   * in turn: a loop can then take four at once, from streams that are long enough for the hardware
   * to prefetch.
   */
  public record InRounds(int lanes, int rounds) implements Dealing {
    public static final int STREAMS = 4;
  }

  /** Up to this length a reduction is one sequence, and may be written out in a formula. */
  private static final int TINY = 16;

  /** Up to this length, vectorising across results beats merging lanes for each of them. */
  static final int SHORT = 64;

  private static final int MANY_RESULTS = 32;

  /** Rounding error grows with this, so it is what F32 can afford. */
  private static final int ROUNDS = 128;

  /** The most lanes, over all the results that are reduced side by side. */
  private static final int WIDTH = 512;

  static ReductionOrder of(Shape shape, List<Integer> reducedAxes, Monoid monoid) {
    int last = -1;
    for (int axis : reducedAxes) {
      last = shape.extent(axis) > 1 ? axis : last;
    }
    return of(shape, reducedAxes, monoid, last);
  }

  /**
   * Follows the memory of a transposed operand, where grouping cannot change the result or the same
   * lanes can lie along it.
   */
  ReductionOrder suitedTo(Fused elements, Monoid monoid) {
    Shape shape = elements.shape();
    List<Operand> stored =
        elements.streams().stream().filter(each -> each.buffer() != null).toList();
    if (stored.size() != 1) {
      return this;
    }
    List<Integer> reducedAxes = reduced.stream().map(axes::get).toList();
    Layout layout = stored.getFirst().layout();
    for (int axis = 0; axis < shape.rank() - 1; axis++) {
      if (layout.stride(axis) == 1 && Math.abs(layout.stride(shape.rank() - 1)) > 1) {
        ReductionOrder suited =
            of(shape, reducedAxes, monoid, reducedAxes.contains(axis) ? shape.rank() : -1);
        boolean lanesAlong =
            dealing instanceof InRounds && lanes() >= MANY_RESULTS && suited.inner == 1;
        return monoid.isExact() ? suited : lanesAlong ? suited.with(dealing) : this;
      }
    }
    return this;
  }

  private ReductionOrder with(Dealing other) {
    return new ReductionOrder(axes, kept, reduced, outer, length, inner, other);
  }

  /** The kept axes below {@code last} are the outer ones. */
  private static ReductionOrder of(
      Shape shape, List<Integer> reducedAxes, Monoid monoid, int last) {
    List<Integer> keptAxes = shape.axesOtherThan(reducedAxes);
    long length = shape.select(reducedAxes).size();
    long results = shape.select(keptAxes).size();
    boolean inSequence =
        !monoid.commutes() || length <= TINY || (length <= SHORT && results >= MANY_RESULTS);
    int split = 0;
    while (!inSequence && split < keptAxes.size() && keptAxes.get(split) < last) {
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
    Dealing dealing =
        inSequence
            ? new InSequence()
            : inner == 1
                ? inRuns(length, monoid)
                : new InRounds(powerOfTwo(Math.min(WIDTH / inner, length / 8)), rounds(monoid));
    return new ReductionOrder(
        axes, shape.axesOtherThan(reduced), reduced, outer, length, inner, dealing);
  }

  /** A cache line of lanes: enough to hide an addition's latency, and still read in order. */
  private static InRuns inRuns(long length, Monoid monoid) {
    boolean single = monoid.state().contains(ScalarType.F32);
    int runLanes = monoid.state().contains(ScalarType.F64) ? 8 : single ? 16 : 32;
    int rounds = rounds(monoid);
    long runs = Math.ceilDiv(length, (long) runLanes * rounds);
    return new InRuns(powerOfTwo(Math.min(WIDTH, runLanes * (2 * runs - 1))), rounds, runLanes);
  }

  private static int rounds(Monoid monoid) {
    return monoid.state().contains(ScalarType.F32) ? ROUNDS : 4 * ROUNDS;
  }

  private static int powerOfTwo(long atMost) {
    return (int) Long.highestOneBit(Math.max(1, atMost));
  }

  public int lanes() {
    return dealing.lanes();
  }

  /**
   * How many rounds of a chunk, or of a run, take the monoid's most general step. A sequence that
   * is not tiny is left with an even number, so that a loop may take them in pairs.
   */
  public int headRounds(Monoid monoid) {
    int head = monoid.steps().head();
    return switch (dealing) {
      case InRuns _ -> head;
      case InRounds _ -> Monoid.Steps.MAX_HEAD;
      case InSequence _ -> isTiny() ? head : head + (int) (length - head) % 2;
    };
  }

  public boolean isTiny() {
    return length <= TINY;
  }

  /** How many elements of one result make a chunk. */
  public long chunkLength() {
    return (long) lanes() * dealing.rounds();
  }

  public long chunks() {
    return Math.ceilDiv(length, chunkLength());
  }
}

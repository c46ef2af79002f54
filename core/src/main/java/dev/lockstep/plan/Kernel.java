package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Recurrence;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass that fills some buffers. A map or a reduction can compute any range of their positions.
 */
public sealed interface Kernel {

  List<Buffer> results();

  List<Fused> bodies();

  /** How many times the kernel evaluates a body. */
  default long evaluations() {
    long count = 0;
    for (Fused body : bodies()) {
      count += body.shape().size();
    }
    return count;
  }

  /**
   * It fills exactly the range that it is asked for, if that starts and ends at multiples of this,
   * or at its own end.
   */
  default long quantum() {
    return 1;
  }

  /** The buffers that it reads. */
  default Set<Buffer> sources() {
    Set<Buffer> sources = new LinkedHashSet<>();
    for (Fused body : bodies()) {
      for (Operand operand : body.operands()) {
        if (operand.buffer() != null) {
          sources.add(operand.buffer());
        }
      }
    }
    return sources;
  }

  /**
   * Whether each element of {@code source} is read, if at all, just before its position is stored.
   */
  default boolean readsInStep(Buffer source) {
    boolean isMap = this instanceof Elementwise map && map.isWhole();
    for (Fused body : bodies()) {
      for (Operand operand : body.operands()) {
        if (source.equals(operand.buffer())
            && !(isMap && operand.layout().isDense() && !operand.isTable())) {
          return false;
        }
      }
    }
    return true;
  }

  /** The formulas that it evaluates besides its bodies. */
  default List<Formula> operators() {
    return List.of();
  }

  /** Whether running it can report an error in the data. */
  default boolean canFail() {
    return bodies().stream().anyMatch(body -> body.formula().canFail())
        || operators().stream().anyMatch(Formula::canFail);
  }

  /** Whether an element may take any time at all. */
  default boolean isUnpredictable() {
    return bodies().stream().anyMatch(body -> body.formula().isUnpredictable());
  }

  default double operations() {
    double operations = 0;
    for (Fused body : bodies()) {
      operations += (double) body.shape().size() * (body.operations() + results().size());
    }
    return operations;
  }

  /** Stores each piece in its place, in order. A plain map has one piece that covers everything. */
  record Elementwise(List<Piece> pieces, List<Buffer> results) implements Kernel {
    @Override
    public List<Fused> bodies() {
      List<Fused> bodies = new ArrayList<>();
      for (Piece piece : pieces) {
        bodies.add(piece.body());
      }
      return bodies;
    }

    @Override
    public long evaluations() {
      return pieces.stream()
          .mapToLong(piece -> piece.body().shape().size() * piece.shifts().size())
          .sum();
    }

    /** The trailing axes that one evaluation's values fall within. */
    @Override
    public long quantum() {
      Shape shape = results.getFirst().shape();
      long block = 1;
      for (int axis = shape.rank() - 1; block <= pieces.getFirst().shifts().getLast(); axis--) {
        block *= shape.extent(axis);
      }
      return block;
    }

    /** Whether it is a plain map. */
    public boolean isWhole() {
      return pieces.size() == 1 && pieces.getFirst().shifts().size() == 1;
    }
  }

  /**
   * A body, and where in the results its elements go. Those offsets rise with position.
   *
   * @param shifts if there are several, the body has a value for each, to go that much further on
   */
  record Piece(Fused body, Layout place, List<Long> shifts) {
    public Piece(Fused body, Layout place) {
      this(body, place, List.of(0L));
    }

    /** Some of its indices along an axis. */
    public Piece along(int axis, long first, long step, long count) {
      Affine some = Affine.identity(body.shape().rank()).with(axis, first, step);
      return view(some, body.shape().with(axis, count));
    }

    Piece view(Affine affine, Shape shape) {
      return new Piece(body.view(affine, shape), place.view(affine, shape), shifts);
    }

    /** Its whole groups of so many rows along the first axis, with a value for each row. */
    public Piece jammed(int rows) {
      return together(
          IntStream.range(0, rows)
              .mapToObj(row -> along(0, row, rows, body.shape().extent(0) / rows))
              .toList());
    }

    /** With its rows as one run, gaps and all; or null, if its operands do not lie as it does. */
    public @Nullable Piece joined() {
      long pitch = place.stride(place.shape().rank() - 2);
      Layout run = place.joined(pitch);
      List<Operand> operands = new ArrayList<>();
      for (Operand operand : body.operands()) {
        Layout own = operand.layout().joined(pitch);
        if (own == null || operand.isTable()) {
          return null;
        }
        operands.add(operand.with(own));
      }
      return run == null
          ? null
          : new Piece(new Fused(run.shape(), body.formula(), operands), run, shifts);
    }

    static Fused largest(List<Piece> pieces) {
      return pieces.stream()
          .map(Piece::body)
          .max(Comparator.comparingLong(body -> body.shape().size()))
          .orElseThrow();
    }

    /** For pieces whose places differ only in where they start. */
    public static Piece together(List<Piece> pieces) {
      Layout first = pieces.getFirst().place();
      return new Piece(
          Fused.together(first.shape(), pieces.stream().map(Piece::body).toList()),
          first,
          pieces.stream()
              .flatMap(piece ->
                  piece.shifts().stream()
                      .map(shift -> shift + piece.place().start() - first.start()))
              .toList());
    }
  }

  /** Feeds the body's results to a monoid. The body's axes are in the order's sequence. */
  record Reduction(Fused body, Monoid monoid, ReductionOrder order, List<Buffer> results)
      implements Kernel {
    @Override
    public List<Fused> bodies() {
      return List.of(body);
    }

    @Override
    public List<Formula> operators() {
      return List.of(monoid.merge());
    }
  }

  /**
   * Computes only the tiles of its order, and those in their order. Each operand is constant, or
   * lies as the results do.
   */
  record Scan(Fused body, Recurrence recurrence, ScanOrder order, List<Buffer> results)
      implements Kernel {
    @Override
    public List<Fused> bodies() {
      return List.of(body);
    }

    @Override
    public List<Formula> operators() {
      return List.of(recurrence.turn());
    }
  }

  /**
   * Windows along an axis, a block of {@code width} at a time. The body gives a state and the
   * parameters, from operands as for a {@link Scan}. On cores the results are filled up to whole
   * blocks.
   */
  record Blocks(Fused body, Formula merge, int axis, long width, List<Buffer> results)
      implements Kernel {
    /** Shorter rows are not worth a call each, and may not fill a vector. */
    public static final int LONG_ROW = 64;

    /** What a scalar instruction costs, in the lanes of a vector one. */
    private static final int SCALAR = 8;

    /** What one result costs, where rows are {@code inner} long. */
    static double operations(Formula merge, long inner) {
      double each = 3 * merge.cost() + (5 + 2 * PassGrouping.STORE) * merge.results().size();
      return each * (inner < LONG_ROW ? SCALAR : 1 + (double) LONG_ROW / inner);
    }

    @Override
    public double operations() {
      return body.shape().size() * operations(merge, inner());
    }

    @Override
    public List<Fused> bodies() {
      return List.of(body);
    }

    @Override
    public List<Formula> operators() {
      return List.of(merge);
    }

    @Override
    public long quantum() {
      return width * inner();
    }

    /** The elements in a row. */
    public long inner() {
      return body.shape().strides()[axis];
    }

    /** The body's position where a block starts. */
    public long sourceOf(long block) {
      long blocks = body.shape().extent(axis) / width;
      return (block / blocks * body.shape().extent(axis) + block % blocks * width) * inner();
    }

    /** How many windows start in a block. */
    public long windowsIn(long block) {
      long length = body.shape().extent(axis);
      return Math.min(width, length - width + 1 - block % (length / width) * width);
    }
  }

  /**
   * Matrix products. On cores each row of {@code left} is consecutive, the columns of {@code right}
   * are laid out in panels, as [batch, panel, row, column], and the results' rows fill whole panels
   * too. A device takes both as they lie.
   */
  record Product(Operand left, Operand right, List<Buffer> results) implements Kernel {
    /** So many terms are added in order, from zero, and then to the sum of those before. */
    public static final int RUN = 384;

    private static final int PANEL_BYTES = 64;

    /** A band of rows reads all the panels, so it should be tall, but there should be several. */
    private static final int MIN_BAND = 12;

    private static final int MAX_BAND = 192;

    /** The columns in a panel. */
    public static int panel(ScalarType type) {
      return PANEL_BYTES / type.bytes();
    }

    @Override
    public List<Fused> bodies() {
      return List.of(Fused.of(left), Fused.of(right));
    }

    @Override
    public long evaluations() {
      return Math.max(left.layout().shape().size(), results.getFirst().shape().size());
    }

    @Override
    public double operations() {
      return (double) results.getFirst().shape().size() * (double) left.layout().shape().extent(2);
    }

    @Override
    public long quantum() {
      Shape shape = results.getFirst().shape();
      long bands = Math.ceilDiv(shape.extent(1), 4L * MAX_BAND) * 4;
      return Math.ceilDiv(shape.extent(1), bands * MIN_BAND) * MIN_BAND * shape.extent(2);
    }
  }

  /** A kernel that needs its sources whole, and fills its results whole. */
  sealed interface Whole extends Kernel {}

  /** The body gives a value, and whether to keep it. */
  record Pack(Fused body, List<Buffer> results) implements Whole {
    @Override
    public List<Fused> bodies() {
      return List.of(body);
    }
  }

  /**
   * The body gives an index, a value and the monoid's parameters.
   *
   * @param start fills the result first
   * @param blocks equal shares of the elements, each of which has an equal share of the result
   */
  record Scatter(Elementwise start, Fused body, Monoid monoid, int blocks, boolean isSorted)
      implements Whole {
    @Override
    public List<Buffer> results() {
      return start.results();
    }

    @Override
    public List<Fused> bodies() {
      return Stream.concat(Stream.of(body), start.bodies().stream()).toList();
    }

    @Override
    public List<Formula> operators() {
      return List.of(monoid.merge());
    }
  }

  /** A kernel on stored operands, which evaluates no formula of its own. */
  sealed interface OnBuffers extends Whole {
    List<Buffer> operands();

    @Override
    default List<Fused> bodies() {
      return List.of();
    }

    @Override
    default Set<Buffer> sources() {
      return new LinkedHashSet<>(operands());
    }

    @Override
    default boolean readsInStep(Buffer source) {
      return !operands().contains(source);
    }
  }

  record Call(Routine routine, List<Buffer> operands, List<Buffer> results) implements OnBuffers {
    @Override
    public boolean canFail() {
      return routine.canFail();
    }
  }

  /** With a packing, the operands that are arrays and the results hold bits. */
  record Iteration(
      Node.Loop loop, List<Buffer> operands, List<Buffer> results, @Nullable BitPacking packing)
      implements OnBuffers {
    /** If nothing else, its progress callback may throw. */
    @Override
    public boolean canFail() {
      return true;
    }
  }
}

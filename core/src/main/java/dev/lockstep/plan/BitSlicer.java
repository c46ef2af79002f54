package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Shape;
import dev.lockstep.math.BitPlanes;
import dev.lockstep.plan.Kernel.Piece;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restates the body of a loop over bools, such as a cellular automaton or a repeated erosion, on a
 * {@link BitPacking}. Each buffer becomes {@link BitPlanes}, so a vector holds eight times the
 * cells.
 */
final class BitSlicer {
  /** A smaller state does not repay the packing. */
  private static final long MIN_SIZE = 1 << 16;

  /** Of a border that repeats or mirrors, which is taken row by row. */
  private static final int MAX_EDGE_ROWS = 4;

  private static final int MAX_CELLS = 64;

  /** A buffer's digits. */
  private record Planes(List<Buffer> buffers, boolean signed) {}

  private final BitPacking packing;
  private final List<Buffer> buffers = new ArrayList<>();
  private final Map<Buffer, Planes> planes = new HashMap<>();

  private BitSlicer(BitPacking packing) {
    this.packing = packing;
  }

  /** Null unless every array is bools or small integers, and every kernel a stencil on those. */
  static @Nullable BitPacking packing(Node.Loop loop, Target target) {
    List<Program.Step> outputs = loop.body().outputs().stream().map(loop.body()::step).toList();
    if (!outputs.stream()
        .allMatch(step -> step.type() == ScalarType.BOOL && step.shape().size() >= MIN_SIZE)) {
      return null;
    }
    Fuser.Result body = Planner.fuse(loop.body(), new Chooser(target));
    List<Buffer> arrays =
        Stream.concat(
                body.buffers().stream().limit(body.inputs()),
                body.kernels().stream().flatMap(kernel -> kernel.results().stream()))
            .filter(buffer -> isArray(buffer, body))
            .toList();
    long rows =
        Math.ceilDiv(
            arrays.stream().mapToLong(BitSlicer::rows).max().orElseThrow(), BitPacking.SLABS);
    boolean suits =
        arrays.stream()
                .allMatch(array ->
                    array.id() >= body.inputs()
                        ? rows(array) > 0
                        : array.type() == ScalarType.BOOL && rows(array) >= rows)
            && IntStream.range(0, outputs.size())
                .allMatch(i -> body.outputs().get(i).shape().equals(outputs.get(i).shape()))
            && rows(body.outputs().getFirst()) >= (BitPacking.SLABS - 2) * rows
            && body.kernels().stream().allMatch(kernel -> isStencil(kernel, arrays, rows));
    return suits ? new BitPacking(rows) : null;
  }

  private static boolean isArray(Buffer buffer, Fuser.Result body) {
    return buffer.id() >= body.inputs() || buffer.shape().size() > 1;
  }

  private static long rows(Buffer buffer) {
    return buffer.shape().rank() == 0 ? 0 : buffer.shape().extent(0);
  }

  private static boolean isStencil(Kernel kernel, List<Buffer> arrays, long rows) {
    if (!(kernel instanceof Kernel.Elementwise map) || map.quantum() > 1) {
      return false;
    }
    Shape shape = map.results().getFirst().shape();
    List<Piece> pieces = inRows(map);
    return pieces.stream()
            .allMatch(piece ->
                piece.place().isBoxIn(shape)
                    && !piece.body().operands().isEmpty()
                    && BitPlanes.suit(piece.body().formula())
                    && piece.body().operands().stream()
                        .allMatch(operand ->
                            operand.buffer() != null
                                && (!arrays.contains(operand.buffer()) || followsRows(operand))))
        && Boxes.count(cuts(pieces, shape, rows)) <= MAX_CELLS;
  }

  /** Whether each row of the operand lies in one row of its buffer, and the next in the next. */
  private static boolean followsRows(Operand operand) {
    Layout layout = operand.layout();
    long row = rowLength(operand);
    Range first = layout.offsets(new Range(0, layout.shape().strides()[0] - 1));
    return first.min() / row == first.max() / row
        && (layout.shape().extent(0) == 1 || layout.stride(0) == row);
  }

  private static long rowLength(Operand operand) {
    Shape shape = Objects.requireNonNull(operand.buffer()).shape();
    return shape.rank() == 0 ? 1 : shape.strides()[0];
  }

  private static List<Piece> inRows(Kernel.Elementwise map) {
    List<Piece> pieces = new ArrayList<>();
    for (Piece piece : map.pieces()) {
      long rows = piece.body().shape().extent(0);
      if (rows <= MAX_EDGE_ROWS) {
        LongStream.range(0, rows).forEach(row -> pieces.add(piece.along(0, row, 1, 1)));
      } else {
        pieces.add(piece);
      }
    }
    return pieces;
  }

  /**
   * Where a piece starts or ends, and along the first axis where an operand enters another slab.
   */
  private static List<List<Long>> cuts(List<Piece> pieces, Shape shape, long rows) {
    List<List<Long>> cuts = new ArrayList<>();
    for (int axis = 0; axis < shape.rank(); axis++) {
      long extent = axis == 0 ? rows : shape.extent(axis);
      Set<Long> own = new TreeSet<>(List.of(0L, extent));
      for (Piece piece : pieces) {
        long first = piece.place().corner(shape, axis);
        own.add(first % extent);
        own.add((first + piece.body().shape().extent(axis)) % extent);
        for (Operand operand : axis == 0 ? piece.body().streams() : List.<Operand>of()) {
          own.add(Math.floorMod(first - operand.layout().start() / rowLength(operand), rows));
        }
      }
      cuts.add(List.copyOf(own));
    }
    return cuts;
  }

  static Fuser.Result slice(Fuser.Result body, BitPacking packing) {
    BitSlicer slicer = new BitSlicer(packing);
    for (Buffer input : body.buffers().subList(0, body.inputs())) {
      if (isArray(input, body)) {
        slicer.addPlanes(input, input.type().range());
      } else {
        slicer.buffers.add(input);
      }
    }
    List<Kernel> kernels =
        body.kernels().stream().map(kernel -> slicer.slice((Kernel.Elementwise) kernel)).toList();
    List<Buffer> outputs =
        body.outputs().stream()
            .map(output -> slicer.planesOf(output).buffers().getFirst())
            .toList();
    return new Fuser.Result(slicer.buffers, body.inputs(), outputs, kernels);
  }

  private void addPlanes(Buffer buffer, Range range) {
    List<Buffer> own = new ArrayList<>();
    while (own.size() < BitPlanes.digits(range)) {
      own.add(new Buffer(buffers.size(), BitPlanes.WORD, packing.packed(buffer.shape())));
      buffers.add(own.getLast());
    }
    planes.put(buffer, new Planes(own, range.min() < 0));
  }

  private Planes planesOf(Buffer buffer) {
    return Objects.requireNonNull(planes.get(buffer));
  }

  private Kernel slice(Kernel.Elementwise map) {
    List<Buffer> results = new ArrayList<>();
    for (int i = 0; i < map.results().size(); i++) {
      int result = i;
      addPlanes(
          map.results().get(i),
          map.bodies().stream()
              .map(body -> body.formula().resultRange(result))
              .reduce(Range::union)
              .orElseThrow());
      results.addAll(planesOf(map.results().get(i)).buffers());
    }
    List<Piece> pieces = inRows(map);
    Shape shape = map.results().getFirst().shape();
    Layout whole = Layout.dense(packing.packed(shape));
    List<Piece> cells = new ArrayList<>();
    for (Boxes.Box cell : Boxes.between(cuts(pieces, shape, packing.rows()))) {
      Fused words = null;
      for (Piece piece : pieces) {
        long first = piece.place().corner(shape, 0);
        int bits =
            packing.bits(
                cell.corner().origin().getFirst(), first, first + piece.body().shape().extent(0));
        Affine within = cell.within(piece.place(), shape, 1);
        if (bits != 0 && within != null) {
          Fused own =
              words(
                  piece.body(),
                  within.with(0, 0, 1),
                  cell.corner().origin().getFirst() - first,
                  cell.shape(),
                  map.results());
          words = words == null ? own : overlaid(words, own, bits);
        }
      }
      if (words == null) {
        words = Fused.zeros(cell.shape(), Collections.nCopies(results.size(), BitPlanes.WORD));
      }
      cells.add(new Piece(words, whole.view(cell.corner(), cell.shape())));
    }
    return new Kernel.Elementwise(cells, results);
  }

  /**
   * The planes of a body's results, for a cell whose first row would be the body's row {@code
   * first} in the lowest slab.
   */
  private Fused words(Fused body, Affine within, long first, Shape cell, List<Buffer> results) {
    List<Fused> loads = new ArrayList<>();
    List<Function<Iterator<Expr>, BitPlanes>> arguments = new ArrayList<>();
    for (Operand operand : body.operands()) {
      Layout row = operand.layout().view(within, cell.with(0, 1));
      Planes source = planes.get(operand.buffer());
      if (source == null) {
        loads.add(Fused.of(operand.with(row.repeated(cell.extent(0), 0))));
        arguments.add(x -> BitPlanes.spread(x.next()));
        continue;
      }
      long length = rowLength(operand);
      int slab = (int) Math.floorDiv(row.start() / length + first, packing.rows());
      Layout words =
          row.movedBy((first - slab * packing.rows()) * length).repeated(cell.extent(0), length);
      source
          .buffers()
          .forEach(plane ->
              loads.add(Fused.of(new Operand(plane, words, plane.type(), plane.type().range()))));
      arguments.add(x ->
          new BitPlanes(
              source.buffers().stream()
                  .map(_ -> slab < 0 ? x.next().shl(-slab) : x.next().shr(slab))
                  .toList(),
              source.signed()));
    }
    return Fused.combine(
        cell,
        loads,
        x -> {
          Iterator<Expr> supply = x.iterator();
          List<BitPlanes> values =
              BitPlanes.apply(
                  body.formula(),
                  arguments.stream().map(argument -> argument.apply(supply)).toList(),
                  x.getFirst().builder());
          List<Expr> digits = new ArrayList<>();
          for (int i = 0; i < values.size(); i++) {
            IntStream.range(0, planesOf(results.get(i)).buffers().size())
                .mapToObj(values.get(i)::digit)
                .forEach(digits::add);
          }
          return digits;
        });
  }

  private static Fused overlaid(Fused under, Fused over, int bits) {
    return Fused.combine(
        under.shape(),
        List.of(under, over),
        x ->
            IntStream.range(0, x.size() / 2)
                .mapToObj(i -> x.get(i).xor(x.get(i).xor(x.get(x.size() / 2 + i)).and(bits)))
                .toList());
  }
}

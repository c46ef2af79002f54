package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Range;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a loop's body can take several turns in one sweep of memory. If every row of a stage needs
 * only nearby rows, each stage can follow a little behind the one before, through the same buffers
 * while they are in cache. Rows are slices along the first axis, and the last is next to the first.
 *
 * @param reach how many rows each stage stays behind
 * @param band how many rows a stage takes at a time
 * @param turns the most turns in a sweep
 */
public record Skew(long rows, long reach, long band, long turns) {
  /** A smaller state stays in cache anyway. */
  private static final double MIN_BYTES = 1 << 20;

  /** What one thread's sweep may have in use, and how much more if that allows too few turns. */
  private static final double CACHE = 2 << 20;

  private static final double MAX_CACHE = 8 << 20;
  private static final int FEW_TURNS = 4;

  /** More would save nothing, and keep a progress callback waiting. */
  private static final int MAX_TURNS = 32;

  private static final int BAND_BYTES = 384 << 10;

  /** Null where it cannot, or would gain nothing. The first {@code parts} inputs are the state. */
  public static @Nullable Skew of(Plan body, int parts) {
    Set<Buffer> changing = new HashSet<>(body.buffers().subList(0, parts));
    body.stages().forEach(stage -> changing.addAll(stage.root().results()));
    Shape first = body.buffers().getFirst().shape();
    double bytes = changing.stream().mapToDouble(Buffer::bytes).sum();
    // A condition is one more output, and needs a whole turn.
    if (bytes < MIN_BYTES
        || first.rank() == 0
        || Set.copyOf(body.outputs()).size() != parts
        || body.outputs().size() != parts
        || changing.stream()
            .anyMatch(
                each -> each.shape().rank() == 0 || each.shape().extent(0) != first.extent(0))) {
      return null;
    }
    long rows = first.extent(0);
    long reach = 0;
    for (Stage stage : body.stages()) {
      reach = Math.max(reach, reach(stage, changing, rows));
    }
    double rowBytes = bytes / rows;
    long band = (long) Math.max(1, BAND_BYTES / rowBytes);
    double perTurn = Math.max(1.0, (double) reach * body.stages().size());
    DoubleUnaryOperator fitting = cache -> (cache / rowBytes - (double) band) / perTurn;
    double inCache =
        Math.max(
            fitting.applyAsDouble(CACHE), Math.min(FEW_TURNS, fitting.applyAsDouble(MAX_CACHE)));
    // Two threads' shares each narrow from both sides.
    double inRows = rows / perTurn / 4;
    Skew skew = new Skew(rows, reach, band, (long) Math.min(MAX_TURNS, Math.min(inCache, inRows)));
    return skew.turns() < 2 ? null : skew;
  }

  /** How far from its own row a result reads; all the rows, if that cannot be told. */
  private static long reach(Stage stage, Set<Buffer> changing, long rows) {
    Map<Buffer, Range> distances = new HashMap<>();
    stage.root().results().forEach(result -> distances.put(result, Range.of(0)));
    Set<Buffer> fed = new HashSet<>();
    stage.feeders().forEach(feeder -> fed.addAll(feeder.results()));
    long reach = 0;
    for (Kernel kernel : stage.kernels().reversed()) {
      if (!(kernel instanceof Kernel.Elementwise map) || kernel.canFail() || kernel.quantum() > 1) {
        return rows;
      }
      Range own =
          kernel.results().stream()
              .map(distances::get)
              .filter(Objects::nonNull)
              .reduce(Range::union)
              .orElseThrow();
      for (Kernel.Piece piece : map.pieces()) {
        for (Operand operand : piece.body().operands()) {
          Buffer source = operand.buffer();
          if (source == null || !(fed.contains(source) || changing.contains(source))) {
            continue;
          }
          Range step =
              operand.isTable()
                  ? null
                  : distance(piece.place(), map.results().getFirst(), operand.layout(), source);
          if (step == null) {
            return rows;
          }
          Range distance = own.plus(step);
          distances.merge(source, distance, Range::union);
          if (changing.contains(source)) {
            long around = Math.round((double) distance.min() / rows) * rows;
            reach = Math.max(reach, Math.max(around - distance.min(), distance.max() - around));
          }
        }
      }
    }
    return reach;
  }

  /** From a piece's rows to those that it reads; null unless both step by whole rows. */
  private static @Nullable Range distance(Layout place, Buffer result, Layout read, Buffer source) {
    if (place.shape().rank() == 0 || result.shape().rank() == 0 || source.shape().rank() == 0) {
      return null;
    }
    long resultRow = result.shape().strides()[0];
    long sourceRow = source.shape().strides()[0];
    if (place.stride(0) % resultRow != 0 || read.stride(0) % sourceRow != 0) {
      return null;
    }
    Range slice = new Range(0, place.shape().strides()[0] - 1);
    Range from = place.offsets(slice);
    Range to = read.offsets(slice);
    Range first =
        new Range(
            to.min() / sourceRow - from.max() / resultRow,
            to.max() / sourceRow - from.min() / resultRow);
    long drift =
        (read.stride(0) / sourceRow - place.stride(0) / resultRow) * (place.shape().extent(0) - 1);
    return first.union(first.plus(Range.of(drift)));
  }
}

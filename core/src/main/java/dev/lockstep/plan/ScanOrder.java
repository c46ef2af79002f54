package dev.lockstep.plan;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Range;

/**
 * How a scan over {@code [outer, length, inner]} is cut into tiles, and so how it groups its
 * elements. As with a reduction, that follows from the shape alone.
 *
 * @param inSequence whether each tile must continue from the last state of the one before
 */
public record ScanOrder(long outer, long length, long inner, boolean reverse, boolean inSequence) {
  /**
   * Elements in a tile, which is read twice and so must stay in a core's own cache. It is no power
   * of two, so that its runs fall into different sets of the cache.
   */
  public static final int TILE = 32 * 1033;

  private static final int MAX_COLUMNS = 1024;
  private static final int SLAB = 512;
  private static final int SHORT_LINE = 256;

  /** What a tile holds. A line is everything under one outer index. */
  public enum Tiling {
    /** Some columns of a line, row after row. */
    COLUMNS,
    /** Whole lines. */
    LINES,
    /** Whole lines that are too short for a call each, so flags mark their starts. */
    SHORT_LINES,
    /**
     * Some rows of a line. A tile adds itself up, takes the carry from the one before, and scans.
     */
    CARRIED
  }

  static ScanOrder of(Shape shape, Node.Scan scan) {
    long inner = shape.strides()[scan.axis()];
    long length = shape.extent(scan.axis());
    return new ScanOrder(
        shape.size() / length / inner, length, inner, scan.reverse(), scan.inSequence());
  }

  public long line() {
    return length * inner;
  }

  public Tiling tiling() {
    if (inner > MAX_COLUMNS) {
      return Tiling.COLUMNS;
    }
    return line() > TILE
        ? Tiling.CARRIED
        : line() < SHORT_LINE && outer > 1 ? Tiling.SHORT_LINES : Tiling.LINES;
  }

  /** The most consecutive positions that are computed at once. */
  public long span() {
    return switch (tiling()) {
      case COLUMNS -> inner >= 8 * MAX_COLUMNS ? MAX_COLUMNS : SLAB;
      case LINES, SHORT_LINES -> Math.min(outer, TILE / line()) * line();
      case CARRIED -> TILE / inner * inner;
    };
  }

  /** What no tile crosses: a row, the whole array, or a line. */
  private long group() {
    return switch (tiling()) {
      case COLUMNS -> inner;
      case LINES, SHORT_LINES -> outer * line();
      case CARRIED -> line();
    };
  }

  private long tilesInGroup() {
    return Math.ceilDiv(group(), span());
  }

  long tiles() {
    return tilesInGroup() * (line() > TILE || inner > MAX_COLUMNS ? outer : 1);
  }

  /** How many ranges of positions a tile has. */
  public long steps() {
    return tiling() == Tiling.COLUMNS ? length : 1;
  }

  /** Tiles and their steps are numbered in the order in which they depend on each other. */
  public Range positions(long tile, long step) {
    long start = tile % tilesInGroup() * span();
    long end = Math.min(group(), start + span());
    long base = tile / tilesInGroup() * line();
    if (tiling() == Tiling.COLUMNS) {
      base += (reverse ? length - 1 - step : step) * inner;
    }
    return reverse && tiling() == Tiling.CARRIED
        ? new Range(base + line() - end, base + line() - start - 1)
        : new Range(base + start, base + end - 1);
  }

  /** How far along its line a range starts, in the direction of the scan. */
  public long progress(long from, long to) {
    return reverse ? line() - 1 - (to - 1) % line() : from % line();
  }

  /** The carried tile that has this range. */
  public long tileOf(long from, long to) {
    return from / line() * tilesInGroup() + progress(from, to) / span();
  }
}

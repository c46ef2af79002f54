package dev.lockstep.plan;

import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that fills whole buffers, tile by tile, with the kernels that feed only it. For each
 * tile, a feeder computes just the range that is needed, into scratch that stays in cache.
 *
 * @param feeders each follows those that it reads
 * @param tile how many of the root's positions make a tile
 * @param halo if feeders keep what the next tile needs again, how many tiles' work it takes to
 *     start without that; otherwise 0
 */
public record Stage(List<Kernel> feeders, Kernel root, long tile, double halo) {
  /** A thread's start may add this share to its work. */
  private static final double FAIR_START = 1 / 32.0;

  private static final int MAX_SAMPLED_PIECES = 16;

  Stage(List<Kernel> feeders, Kernel root, long tile) {
    this(feeders, root, tile, 0);
  }

  public boolean slides() {
    return halo > 0;
  }

  /** Into how many runs of consecutive tiles the work is best divided. */
  public long runs(int threads) {
    if (!slides()) {
      return tiles();
    }
    long forEachThread = (long) (tiles() * FAIR_START / halo / threads);
    // Otherwise one each, unless a start would then take twice as long as the run.
    long few = Math.min(threads, (long) (2 * tiles() / halo));
    return Math.clamp(forEachThread > 0 ? forEachThread * threads : few, 1, tiles());
  }

  /**
   * Tiles to judge it by: five from first to last, and one amid each of the root's larger pieces.
   */
  long[] samples() {
    long last = tiles() - 1;
    List<Kernel.Piece> pieces =
        root instanceof Kernel.Elementwise map && !map.isWhole() && scanOrder() == null
            ? map.pieces()
            : List.of();
    return LongStream.concat(
            LongStream.rangeClosed(0, 4).map(sample -> last / 4 * sample + last % 4 * sample / 4),
            pieces.stream()
                .map(Kernel.Piece::place)
                .filter(place -> place.shape().size() > tile)
                .limit(MAX_SAMPLED_PIECES)
                .mapToLong(place -> place.offsetAt(place.shape().size() / 2) / tile))
        .toArray();
  }

  public List<Kernel> kernels() {
    List<Kernel> kernels = new ArrayList<>(feeders);
    kernels.add(root);
    return kernels;
  }

  /**
   * A feeder's result that may be computed straight into the root's, where the two cover the same
   * positions; or null. The memory is then fetched while the feeder computes, and no scratch is
   * needed.
   */
  public @Nullable Buffer inPlace() {
    Buffer result = root.results().getFirst();
    for (Buffer source : root.sources()) {
      boolean alike = source.type() == result.type() && source.shape().size() == size();
      if (alike
          && root.readsInStep(source)
          && !isCopiedByAFeeder(source)
          && feeders.stream().anyMatch(feeder -> feeder.results().contains(source))) {
        return source;
      }
    }
    return null;
  }

  /** Such a feeder may borrow the buffer, and the root would then read it under another name. */
  private boolean isCopiedByAFeeder(Buffer buffer) {
    return feeders.stream()
        .filter(feeder -> feeder instanceof Kernel.Elementwise)
        .flatMap(feeder -> feeder.bodies().stream())
        .anyMatch(body -> body.isCopy() && buffer.equals(body.operands().getFirst().buffer()));
  }

  /** What it reads from memory and writes there, with nothing counted twice. */
  public double bytes() {
    Map<Buffer, Double> read = new HashMap<>();
    for (Kernel kernel : kernels()) {
      for (Fused body : kernel.bodies()) {
        for (Operand operand : body.operands()) {
          Buffer buffer = operand.buffer();
          if (buffer != null) {
            read.merge(buffer, (double) body.shape().size() * buffer.type().bytes(), Double::sum);
          }
        }
      }
      kernel.sources().forEach(source -> read.putIfAbsent(source, source.bytes()));
    }
    feeders.forEach(feeder -> feeder.results().forEach(read::remove));
    return root.results().stream().mapToDouble(Buffer::bytes).sum()
        + read.entrySet().stream()
            .mapToDouble(each -> Math.min(each.getValue(), each.getKey().bytes()))
            .sum();
  }

  public long size() {
    return root.results().getFirst().shape().size();
  }

  /** The order of its scan, if it has one, which then sets the tiles. */
  public @Nullable ScanOrder scanOrder() {
    for (Kernel kernel : kernels()) {
      if (kernel instanceof Kernel.Scan scan) {
        return scan.order();
      }
    }
    return null;
  }

  public long tiles() {
    ScanOrder scan = scanOrder();
    return scan != null ? scan.tiles() : Math.ceilDiv(size(), tile);
  }

  /** A tile's positions; its first range, if it has several. */
  Range positions(long tileIndex) {
    ScanOrder scan = scanOrder();
    return scan != null
        ? scan.positions(tileIndex, 0)
        : new Range(tileIndex * tile, Math.min(size(), (tileIndex + 1) * tile) - 1);
  }

  /**
   * Whether the root is a reduction with so few results that the work is divided along the reduced
   * axes. Its feeders then run for each chunk.
   */
  public boolean splitsReduction() {
    return root instanceof Kernel.Reduction reduction
        && reduction.order().chunks() > 1
        && tiles() < 16;
  }
}

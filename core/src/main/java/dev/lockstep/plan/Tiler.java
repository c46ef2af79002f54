package dev.lockstep.plan;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups kernels into stages. A kernel whose results are read by one stage alone may feed it tile
 * by tile instead of going through memory. That one rule keeps a row in cache between a reduction
 * and its broadcast, and keeps padding and the passes of a window down to bands of rows.
 */
final class Tiler {
  /** Evaluations per tile: few enough that a stage's scratch stays in a core's own cache. */
  private static final long TILE = 1 << 15;

  /** Tiles may grow to this, to spread the cost of a halo or to take in whole rows. */
  private static final long MAX_TILE = 1 << 20;

  /** A feeder may repeat this much of its work before larger tiles are tried. */
  private static final double FAIR_REPETITION = 1.15;

  private static final int MAX_FEEDERS = 32;
  private static final int MIN_TILES = 4;

  /** With so many to share out, tiles of narrow feeders double, to halve the work between them. */
  private static final int MANY_TILES = 128;

  /** Results per tile of a reduction that vectorises across them. */
  private static final int MIN_ACROSS = 1024;

  /** Tiles for elements of unknown cost, so that even a few slow ones are shared out. */
  private static final int UNEVEN_TILES = 32;

  private static final int VECTOR = 16;

  private Tiler() {}

  static List<Stage> stages(List<Kernel> kernels, List<Buffer> outputs, Chooser chooser) {
    List<Stage> stages = new ArrayList<>();
    Map<Buffer, Set<Integer>> readers = new HashMap<>();
    Set<Buffer> wanted = new HashSet<>(outputs);
    for (Kernel kernel : kernels) {
      for (Fused body : kernel.bodies()) {
        body.operands().stream()
            .filter(Operand::isTable)
            .forEach(table -> wanted.add(table.buffer()));
      }
    }
    for (Kernel kernel : kernels.reversed()) {
      Set<Integer> users = new HashSet<>();
      boolean isOutput = false;
      for (Buffer result : kernel.results()) {
        users.addAll(readers.getOrDefault(result, Set.of()));
        isOutput |= wanted.contains(result);
      }
      if (users.isEmpty() && !isOutput) {
        continue;
      }
      int home = isOutput || users.size() > 1 ? -1 : users.iterator().next();
      Stage fed = home < 0 ? null : feeding(stages.get(home), kernel, chooser);
      if (fed == null) {
        home = stages.size();
        stages.add(tiled(List.of(), kernel, TILE));
      } else {
        stages.set(home, fed);
      }
      for (Buffer source : kernel.sources()) {
        readers.computeIfAbsent(source, _ -> new HashSet<>()).add(home);
      }
    }
    return List.copyOf(stages.reversed());
  }

  /** The stage with one more feeder, or null if that kernel is better run on its own. */
  private static @Nullable Stage feeding(Stage stage, Kernel kernel, Chooser chooser) {
    if (chooser.isForDevice()
        || kernel.evaluations() < MIN_TILES * TILE
        || !canFeed(stage, kernel)) {
      return null;
    }
    List<Kernel> feeders = new ArrayList<>(stage.feeders());
    feeders.addFirst(kernel);
    boolean isNarrow =
        feeders.stream()
            .flatMap(each -> each.results().stream())
            .allMatch(result -> result.type().bytes() < Long.BYTES);
    long fewest = isNarrow && kernel.evaluations() >= MANY_TILES * TILE ? 2 * TILE : TILE;
    Stage smallest = tiled(feeders, stage.root(), fewest);
    boolean isInOrder = !smallest.splitsReduction() && smallest.scanOrder() == null;
    Stage sliding = isInOrder && smallest.tiles() >= MIN_TILES ? Halo.kept(smallest) : null;
    if (sliding != null) {
      // It repeats work only where a thread starts, and spares the memory of a whole array.
      return sliding;
    }
    Stage best = null;
    double least = Double.MAX_VALUE;
    for (long work = fewest; work <= MAX_TILE; work *= 2) {
      Stage candidate = tiled(feeders, stage.root(), work);
      double[] repetitions = repetitions(candidate);
      // Few tiles keep threads idle, which is worth it only if they skip most of the work.
      if (candidate.splitsReduction()
          || candidate.scanOrder() != null
          || candidate.tiles() >= MIN_TILES
          || repetitions[0] * MIN_TILES < 1) {
        double operations = operations(candidate, repetitions);
        best = operations < least ? candidate : best;
        least = Math.min(least, operations);
        if (Arrays.stream(repetitions).allMatch(times -> times <= FAIR_REPETITION)) {
          break;
        }
      }
    }
    if (best == null || kernel.results().getFirst().shape().size() > HeapStorage.MAX_LENGTH) {
      return best;
    }
    Cost apart =
        new Cost(
            kernel.operations() + operations(stage, repetitions(stage)),
            savedTraffic(stage, kernel));
    boolean feeds =
        chooser.choose(
            "an intermediate",
            kernel.results().getFirst().shape(),
            List.of(
                new Option<>("tile by tile", new Cost(least, 0), true),
                new Option<>("through memory", apart, false)));
    return feeds ? best : null;
  }

  /** A scan computes only its own tiles, so it can feed only a map that reads it in step. */
  private static boolean canFeed(Stage stage, Kernel kernel) {
    if (stage.feeders().size() == MAX_FEEDERS
        || stage.root() instanceof Kernel.Whole
        || kernel instanceof Kernel.Whole) {
      return false;
    }
    return !(kernel instanceof Kernel.Scan)
        || (stage.scanOrder() == null
            && stage.size() == kernel.evaluations()
            && kernel.results().stream().allMatch(stage.root()::readsInStep)
            && stage.feeders().stream()
                .allMatch(feeder -> Collections.disjoint(feeder.sources(), kernel.results())));
  }

  /** A feeder's results are never written and read back, and what it shares is read once. */
  private static double savedTraffic(Stage stage, Kernel feeder) {
    double bytes = 0;
    for (Buffer result : feeder.results()) {
      bytes += 2 * result.bytes();
    }
    Set<Buffer> shared = new HashSet<>();
    for (Kernel kernel : stage.kernels()) {
      shared.addAll(kernel.sources());
    }
    shared.retainAll(feeder.sources());
    for (Buffer source : shared) {
      bytes += source.bytes();
    }
    return bytes;
  }

  /** The feeders' work in all. */
  private static double operations(Stage stage, double[] repetitions) {
    double operations = 0;
    for (int i = 0; i < repetitions.length; i++) {
      operations += repetitions[i] * stage.feeders().get(i).operations();
    }
    return operations;
  }

  /** How many times over each feeder does its work, judged by the worst of a few tiles. */
  private static double[] repetitions(Stage stage) {
    double[] worst = new double[stage.feeders().size()];
    Bounds bounds = new Bounds(stage);
    long[] samples = stage.samples();
    for (int sample = 0; sample < samples.length; sample++) {
      Range positions = stage.positions(samples[sample]);
      double turns = (double) stage.size() / stage.tile();
      @Nullable Range[] needs;
      if (stage.splitsReduction() && stage.root() instanceof Kernel.Reduction root) {
        ReductionOrder order = root.order();
        long first = (order.chunks() - 1) * Math.min(sample, 4) / 4 * order.chunkLength();
        Range elements =
            new Range(first, Math.min(order.length(), first + order.chunkLength()) - 1);
        needs = bounds.needs(positions, elements, Bounds.Stock.NONE);
        turns *= (double) order.length() / order.chunkLength();
      } else {
        needs = bounds.needs(positions, null, Bounds.Stock.NONE);
      }
      for (int i = 0; i < needs.length; i++) {
        Kernel feeder = stage.feeders().get(i);
        Range need = needs[i];
        double share =
            need == null ? 0 : (double) need.length() / feeder.results().getFirst().shape().size();
        worst[i] = Math.max(worst[i], turns * share);
        if (stage.slides() && worst[i] > 1) {
          worst[i] = 1 + Math.min(worst[i] - 1, 2 * stage.halo() / stage.tiles());
        }
      }
    }
    return worst;
  }

  /** Sizes the tiles so that the busiest kernel does about {@code work} evaluations in each. */
  private static Stage tiled(List<Kernel> feeders, Kernel root, long work) {
    Stage untiled = new Stage(feeders, root, Math.max(1, root.results().getFirst().shape().size()));
    ScanOrder scan = untiled.scanOrder();
    if (scan != null || root instanceof Kernel.Whole) {
      return scan == null ? untiled : new Stage(feeders, root, scan.span());
    }
    long evaluations = root.evaluations();
    for (Kernel feeder : feeders) {
      evaluations = Math.max(evaluations, feeder.evaluations());
    }
    Shape shape = root.results().getFirst().shape();
    // Even a small array is worth sharing between threads if each element costs enough.
    long share = feeders.isEmpty() ? Math.max(work / 8, evaluations / 8) : work;
    if (feeders.isEmpty() && root.isUnpredictable()) {
      // An inner loop pays for each round on each strip, so its strips stay longer.
      boolean loops = root.bodies().getFirst().formula().has(op -> op instanceof Op.Repeat);
      share = Math.min(share, Math.ceilDiv(evaluations, loops ? UNEVEN_TILES / 4 : UNEVEN_TILES));
      // Past a few elements, a tile takes whole vectors.
      share = share < VECTOR / 4 ? share : Math.ceilDiv(share, VECTOR) * VECTOR;
    }
    long tile = Math.max(1, (long) ((double) Math.min(work, share) / evaluations * shape.size()));
    tile = suitingFeeders(tile, shape, feeders);
    if (root instanceof Kernel.Reduction reduction) {
      tile = inWholeGroups(tile, reduction.order());
    } else if (!(root instanceof Kernel.Elementwise)
        || (root.quantum() > 1 && root.quantum() * MIN_TILES <= shape.size())) {
      tile = Math.ceilDiv(tile, root.quantum()) * root.quantum();
    } else {
      for (Operand operand : root.bodies().getFirst().operands()) {
        tile = Math.max(tile, operand.panel());
      }
      tile = inWholeRows(shape, tile, feeders.isEmpty() ? tile : 2 * tile);
    }
    return new Stage(feeders, root, Math.min(tile, shape.size()));
  }

  /** Rounds a number of a reduction's results up to as many as it takes side by side. */
  private static long inWholeGroups(long tile, ReductionOrder order) {
    long group = order.lanes() > 1 || order.inner() <= MIN_ACROSS ? order.inner() : MIN_ACROSS;
    return Math.ceilDiv(tile, group) * group;
  }

  /**
   * Threads that met inside a product's band of rows would both compute it, and a reduction down
   * columns needs many at once.
   */
  private static long suitingFeeders(long tile, Shape shape, List<Kernel> feeders) {
    for (Kernel feeder : feeders) {
      Shape own = feeder.results().getFirst().shape();
      if (feeder instanceof Kernel.Product && shape.size() % (own.size() / own.extent(2)) == 0) {
        long rows = own.size() / own.extent(2);
        long band = shape.size() / rows * (feeder.quantum() / own.extent(2));
        return Math.ceilDiv(tile, band) * band;
      }
      if (feeder instanceof Kernel.Reduction reduction && own.size() == shape.size()) {
        return inWholeGroups(tile, reduction.order());
      }
    }
    return tile;
  }

  /** Rounds a tile to a multiple of the longest trailing block of axes within {@code limit}. */
  private static long inWholeRows(Shape shape, long tile, long limit) {
    long row = 1;
    for (int axis = shape.rank() - 1; axis >= 0 && row * shape.extent(axis) <= limit; axis--) {
      row *= shape.extent(axis);
    }
    return Math.max(1, tile / row) * row;
  }
}

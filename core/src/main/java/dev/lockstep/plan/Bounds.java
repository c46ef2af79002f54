package dev.lockstep.plan;

import dev.lockstep.scalar.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out which positions each feeder of a stage must compute for one tile of the root. */
public final class Bounds {
  /** What a thread has left from its earlier tiles. */
  @FunctionalInterface
  public interface Stock {
    Stock NONE = (_, need) -> need;

    /** The part of a feeder's need that must still be computed, or null. */
    @Nullable Range lacking(int feeder, Range need);
  }

  private record Link(Read read, int feeder) {}

  /** For each kernel, the root last. */
  private final Link[][] links;

  private final long[] quanta;
  private final long[] sizes;

  public Bounds(Stage stage) {
    List<Kernel> kernels = stage.kernels();
    Map<Buffer, Integer> feeders = new HashMap<>();
    this.links = new Link[kernels.size()][];
    this.quanta = kernels.stream().mapToLong(Kernel::quantum).toArray();
    this.sizes =
        kernels.stream().mapToLong(kernel -> kernel.results().getFirst().shape().size()).toArray();
    for (int i = 0; i < links.length; i++) {
      links[i] =
          Read.of(kernels.get(i), feeders::containsKey).stream()
              .map(read -> new Link(read, Objects.requireNonNull(feeders.get(read.buffer()))))
              .toArray(Link[]::new);
      for (Buffer result : kernels.get(i).results()) {
        feeders.put(result, i);
      }
    }
  }

  /**
   * The positions for each feeder, or null where none are needed.
   *
   * @param elements if the root is a reduction, the part of each result's elements; null for all
   */
  public @Nullable Range[] needs(Range positions, @Nullable Range elements, Stock stock) {
    @Nullable Range[] needs = new Range[links.length - 1];
    add(links[needs.length], positions, elements, needs);
    for (int feeder = needs.length - 1; feeder >= 0; feeder--) {
      Range need = needs[feeder];
      if (need != null) {
        long quantum = quanta[feeder];
        if (quantum > 1) {
          need =
              new Range(
                  need.min() / quantum * quantum,
                  Math.min((need.max() / quantum + 1) * quantum, sizes[feeder]) - 1);
          needs[feeder] = need;
        }
        Range lacking = stock.lacking(feeder, need);
        if (lacking != null) {
          add(links[feeder], lacking, null, needs);
        }
      }
    }
    return needs;
  }

  private static void add(
      Link[] links, Range positions, @Nullable Range elements, @Nullable Range[] needs) {
    for (Link link : links) {
      Range offsets = link.read().offsets(positions, elements);
      if (offsets != null) {
        Range before = needs[link.feeder()];
        needs[link.feeder()] = before == null ? offsets : before.union(offsets);
      }
    }
  }
}

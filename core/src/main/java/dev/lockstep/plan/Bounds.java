package dev.lockstep.plan;

import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out which positions each feeder of a stage must compute for one tile of the root. */
public final class Bounds {
  /**
   * One operand that reads a feeder's result.
   *
   * @param place where in its kernel's results the operand's piece goes
   * @param across the operand's offsets from one position of that piece to the next
   * @param along for a reduction, what is added to them from one element to the next
   */
  private record Read(int feeder, Layout place, Layout across, @Nullable Layout along) {}

  /** For each kernel, the root last. */
  private final List<List<Read>> reads = new ArrayList<>();

  public Bounds(Stage stage) {
    Map<Buffer, Integer> feeders = new HashMap<>();
    for (Kernel kernel : stage.kernels()) {
      reads.add(readsOf(kernel, feeders));
      for (Buffer result : kernel.results()) {
        feeders.put(result, reads.size() - 1);
      }
    }
  }

  private static List<Read> readsOf(Kernel kernel, Map<Buffer, Integer> feeders) {
    List<Read> reads = new ArrayList<>();
    List<Fused> bodies = kernel.bodies();
    for (int piece = 0; piece < bodies.size(); piece++) {
      for (Operand operand : bodies.get(piece).operands()) {
        Integer feeder = feeders.get(operand.buffer());
        Layout layout = operand.layout();
        if (feeder != null && kernel instanceof Kernel.Elementwise map) {
          reads.add(
              new Read(feeder, map.pieces().get(piece).place().merged(), layout.merged(), null));
        } else if (feeder != null && kernel instanceof Kernel.Scan) {
          reads.add(new Read(feeder, Layout.dense(layout.shape()).merged(), layout.merged(), null));
        } else if (feeder != null && kernel instanceof Kernel.Reduction reduction) {
          Layout across = layout.along(reduction.order().kept()).merged();
          Layout along =
              layout.along(reduction.order().reduced()).merged().movedBy(-layout.start());
          reads.add(new Read(feeder, Layout.dense(across.shape()).merged(), across, along));
        }
      }
    }
    return reads;
  }

  /**
   * The positions for each feeder, or null where none are needed.
   *
   * @param elements if the root is a reduction, the part of each result's elements; null for all
   */
  public @Nullable Range[] needs(Range positions, @Nullable Range elements) {
    @Nullable Range[] needs = new Range[reads.size() - 1];
    add(reads.getLast(), positions, elements, needs);
    for (int feeder = needs.length - 1; feeder >= 0; feeder--) {
      Range need = needs[feeder];
      if (need != null) {
        add(reads.get(feeder), need, null, needs);
      }
    }
    return needs;
  }

  private static void add(
      List<Read> reads, Range positions, @Nullable Range elements, @Nullable Range[] needs) {
    for (Read read : reads) {
      long from = read.place().countBelow(positions.min());
      long to = read.place().countBelow(positions.max() + 1);
      if (from < to) {
        Range offsets = read.across().offsets(new Range(from, to - 1));
        Layout along = read.along();
        if (along != null) {
          offsets =
              offsets.plus(
                  along.offsets(
                      elements != null ? elements : new Range(0, along.shape().size() - 1)));
        }
        Range before = needs[read.feeder()];
        needs[read.feeder()] = before == null ? offsets : before.union(offsets);
      }
    }
  }
}

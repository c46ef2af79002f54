package dev.lockstep;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Erosion and dilation by one footprint. What lies outside the array is ignored, and a dilation
 * turns the footprint about its centre, so that an opening never moves or raises anything.
 *
 * @param footprint which elements of the box count, in row-major order; null for all
 */
@SuppressWarnings("ArrayRecordComponent")
record Morphology(Placement box, boolean @Nullable [] footprint) {
  static Morphology ofBox(String name, NdArray x, long... size) {
    return new Morphology(Placement.ofFilter(name, x.extents(), size), null);
  }

  static Morphology of(String name, NdArray x, NdArray footprint) {
    if (footprint.value().isTraced()) {
      throw Errors.argument(
          name,
          "the footprint decides the plan, so it cannot depend on a compiled function's arguments");
    }
    boolean[] counts = footprint.astype(DType.BOOL).toBooleanArray();
    long count = IntStream.range(0, counts.length).filter(tap -> counts[tap]).count();
    if (count == 0) {
      throw Errors.argument(
          name, "the footprint of shape " + footprint.extents() + " holds nothing");
    }
    return new Morphology(
        Placement.of(name, x.extents(), footprint.shape()), count == counts.length ? null : counts);
  }

  NdArray erode(NdArray x) {
    return extreme(x, box, true);
  }

  NdArray dilate(NdArray x) {
    return extreme(x, box.mirrored(), false);
  }

  NdArray open(NdArray x) {
    return dilate(erode(x));
  }

  NdArray close(NdArray x) {
    return erode(dilate(x));
  }

  private NdArray extreme(NdArray x, Placement placement, boolean least) {
    if (footprint == null) {
      Window window = new Window(x, placement.with(Border.NEAREST));
      return least ? window.min() : window.max();
    }
    Number ignored =
        x.type().isFloat()
            ? (Number) (least ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY)
            : (Number) (least ? x.type().range().max() : x.type().range().min());
    NdArray padded = placement.with(Border.constant(ignored)).padded(x);
    if (x.size() == 0) {
      return x;
    }
    NdArray keys = x.type().isFloat() ? Keys.ofFloats(padded, !least) : padded;
    return Keys.values(byRuns(keys, x.extents(), footprint, least), x.type());
  }

  /** Each row of the footprint is some runs, and runs of one length share a window. */
  private NdArray byRuns(NdArray padded, Shape shape, boolean[] counts, boolean least) {
    int axis = box.wideAxes().getLast();
    long width = box.size().extent(axis);
    IntPredicate holds = tap -> counts[least ? tap : counts.length - 1 - tap];
    Map<Long, NdArray> byLength = new HashMap<>();
    List<NdArray> runs = new ArrayList<>();
    for (int tap = 0; tap < counts.length; tap++) {
      int first = tap;
      while (holds.test(tap) && (tap + 1) % width != 0 && holds.test(tap + 1)) {
        tap++;
      }
      if (holds.test(first)) {
        NdArray extremes =
            byLength.computeIfAbsent(
                tap - first + 1L,
                length -> {
                  Window run =
                      padded.window(box.along(List.of(axis)).size().with(axis, length).toArray());
                  return least ? run.min() : run.max();
                });
        runs.add(Views.view(extremes, box.corner(first), shape));
      }
    }
    return Elementwise.map(
        box.name(), runs, x -> x.stream().reduce(least ? Expr::min : Expr::max).orElseThrow());
  }
}

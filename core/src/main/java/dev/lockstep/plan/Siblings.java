package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.Monoid;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Merges kernels that walk the same operand in the same way, so that it is read once. */
final class Siblings {
  private static final int MAX_RESULTS = 8;

  /** What two kernels must have in common: a stream, and for reductions the axes. */
  private record Walk(Operand stream, @Nullable List<Integer> reduced) {}

  private Siblings() {}

  /** Kernels at one depth of the graph cannot depend on each other, so only those are merged. */
  static List<Kernel> merge(List<Kernel> kernels) {
    Map<Buffer, Integer> depths = new HashMap<>();
    Map<Integer, List<Kernel>> levels = new TreeMap<>();
    for (Kernel kernel : kernels) {
      int depth = 1;
      for (Buffer source : kernel.sources()) {
        depth = Math.max(depth, depths.getOrDefault(source, 0) + 1);
      }
      for (Buffer result : kernel.results()) {
        depths.put(result, depth);
      }
      levels.computeIfAbsent(depth, _ -> new ArrayList<>()).add(kernel);
    }
    List<Kernel> merged = new ArrayList<>();
    for (List<Kernel> level : levels.values()) {
      Map<Walk, Integer> walkers = new HashMap<>();
      for (Kernel kernel : level) {
        add(kernel, merged, walkers);
      }
    }
    return merged;
  }

  private static void add(Kernel kernel, List<Kernel> merged, Map<Walk, Integer> walkers) {
    List<Walk> walks = walks(kernel);
    int place = merged.size();
    for (Walk walk : walks) {
      Integer sibling = walkers.get(walk);
      Kernel both = sibling == null ? null : both(merged.get(sibling), kernel);
      if (sibling != null && both != null) {
        merged.set(sibling, both);
        place = sibling;
        break;
      }
    }
    if (place == merged.size()) {
      merged.add(kernel);
    }
    for (Walk walk : walks) {
      walkers.put(walk, place);
    }
  }

  private static List<Walk> walks(Kernel kernel) {
    List<Walk> walks = new ArrayList<>();
    if (kernel instanceof Kernel.Reduction
        || (kernel instanceof Kernel.Elementwise map && map.isWhole())) {
      List<Integer> reduced =
          kernel instanceof Kernel.Reduction reduction ? reduction.order().reduced() : null;
      for (Operand stream : kernel.bodies().getFirst().streams()) {
        walks.add(new Walk(stream, reduced));
      }
    }
    return walks;
  }

  private static @Nullable Kernel both(Kernel first, Kernel second) {
    Fused left = first.bodies().getFirst();
    Shape shape = left.shape();
    Fused body = Fused.together(shape, List.of(left, second.bodies().getFirst()));
    List<Buffer> results = Lists.joined(first.results(), second.results());
    if (body.weight() > Fuser.MAX_WEIGHT || results.size() > MAX_RESULTS) {
      return null;
    }
    if (first instanceof Kernel.Reduction a && second instanceof Kernel.Reduction b) {
      if (!a.monoid().commutes() || !b.monoid().commutes()) {
        return null;
      }
      ReductionOrder order = a.monoid().isExact() && !b.monoid().isExact() ? b.order() : a.order();
      if (!b.monoid().isExact() && !order.dealing().equals(b.order().dealing())) {
        return null;
      }
      Monoid monoid =
          a.monoid()
              .alongside(b.monoid(), body.formula().resultTypes(), left.formula().results().size());
      return new Kernel.Reduction(body, monoid, order, results);
    }
    return new Kernel.Elementwise(List.of(new Kernel.Piece(body, Layout.dense(shape))), results);
  }
}

package dev.lockstep.p3l;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.At;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Index;
import dev.lockstep.p3l.Syntax.Name;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.p3l.Syntax.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A map. Scatter, broadcast, multicast and overlapping slices are all views, with an axis for each
 * free variable, so that nothing is copied.
 */
final class Distribution {
  private final Activation own;
  private final Call call;
  private final Border border;
  private final int depth;

  /** The extent of each free variable, in the order of the first output. */
  private final SequencedMap<String, Long> free = new LinkedHashMap<>();

  private final List<String> order;
  private final Map<String, Size> known;

  Distribution(Activation own, Call call, Border border) {
    this.own = own;
    this.call = call;
    this.border = border;
    this.depth = own.processors.depth();
    this.known = new HashMap<>(own.sizes);
    long[] shape = shapeOf(0);
    List<Index> indices = ((Reference) call.outs().getFirst()).indices();
    for (int axis = 0; axis < shape.length; axis++) {
      if (indices.get(axis) instanceof At(Variable variable, Place _)) {
        free.put(variable.name(), shape[axis]);
        known.put(variable.name(), Size.unknown(variable.name()));
      }
    }
    this.order = List.copyOf(free.keySet());
  }

  private long[] shapeOf(int output) {
    return Activation.outputOf(own.module, call.out(output)).orElseThrow().shape(own.sizes);
  }

  void run(Interpreter interpreter) {
    Processors inner = own.processors.with(free.values());
    if (inner.extents().contains(0L)) {
      for (int i = 0; i < call.outs().size(); i++) {
        own.set(call, i, Lockstep.zeros(own.processors.shape(shapeOf(i))));
      }
      return;
    }
    List<NdArray> results =
        interpreter.call(call.callee(), call.ins().stream().map(this::distributed).toList(), inner);
    for (int i = 0; i < results.size(); i++) {
      own.set(call, i, collected(results.get(i), ((Reference) call.outs().get(i)).indices()));
    }
  }

  private NdArray distributed(Argument argument) {
    if (argument instanceof Reference(Name name, List<Index> indices)) {
      int variable = order.indexOf(name.text());
      if (variable >= 0) {
        NdArray positions =
            Lockstep.arange(Objects.requireNonNull(free.get(name.text()))).astype(DType.I32);
        return Processors.inserted(
            Processors.inserted(positions, 1, order.size() - 1 - variable), 0, depth + variable);
      }
      if (!indices.isEmpty()) {
        return selected(own.get(name), indices);
      }
    }
    return Processors.inserted(own.get(argument), depth, order.size());
  }

  /**
   * Pads or crops the array to what is read, takes windows of it, and then sorts out their axes.
   */
  private NdArray selected(NdArray x, List<Index> indices) {
    int rank = x.ndim();
    long[] before = new long[rank];
    long[] after = new long[rank];
    long[] widths = new long[rank];
    Arrays.fill(widths, 1);
    Slice[] picked = new Slice[2 * rank];
    Arrays.setAll(picked, axis -> axis < depth ? Slice.all() : Slice.at(0));
    // For each axis that is picked, the place that it goes to.
    List<Integer> positions = new ArrayList<>(IntStream.range(0, depth).boxed().toList());
    List<Integer> windows = new ArrayList<>();
    for (int axis = depth; axis < rank; axis++) {
      Index index = indices.get(axis - depth);
      Selection selection = Selection.of(index, Size.of(x.shape(axis)), known);
      String variable = selection.first().freeVariables().stream().findAny().orElse("");
      long step = selection.first().factorOf(variable);
      long first = selection.first().constant();
      double last = first + (double) step * (free.getOrDefault(variable, 1L) - 1);
      long width = selection.width().constant();
      if (width < 0
          || Math.max(Math.abs((double) first), Math.abs(last)) + width > Integer.MAX_VALUE) {
        throw index
            .place()
            .error("this slice has %d elements, from %d, as %s", width, first, own.sizes);
      }
      widths[axis] = Math.max(1, width);
      before[axis] = Math.max(0, -Math.min(first, (long) last));
      after[axis] = Math.max(0, Math.max(first, (long) last) + widths[axis] - x.shape(axis));
      picked[axis] =
          step == 0
              ? Slice.at(first + before[axis])
              : every(first + before[axis], (long) last + before[axis], step);
      if (step != 0) {
        positions.add(depth + order.indexOf(variable));
      }
      if (!(index instanceof At)) {
        picked[rank + axis] = Slice.to(width);
        windows.add(depth + order.size() + windows.size());
      }
    }
    positions.addAll(windows);
    return arranged(
        padded(x, before, after).window(widths).view().get(picked),
        positions,
        depth + order.size() + windows.size());
  }

  private static Slice every(long first, long last, long step) {
    return (step < 0 && last == 0
            ? Slice.from(first)
            : Slice.range(first, last + Long.signum(step)))
        .by(step);
  }

  private NdArray padded(NdArray x, long[] before, long[] after) {
    return LongStream.concat(Arrays.stream(before), Arrays.stream(after))
            .allMatch(width -> width == 0)
        ? x
        : x.pad(before, after, x.size() == 0 ? Border.ZERO : border);
  }

  /** Each axis moves to its place, and the places that are left get an extent of 1. */
  private static NdArray arranged(NdArray x, List<Integer> places, int rank) {
    NdArray result = Processors.permuted(x, places.stream().sorted().map(places::indexOf).toList());
    for (int place = 0; place < rank; place++) {
      result = places.contains(place) ? result : result.expandDims(place);
    }
    return result;
  }

  private NdArray collected(NdArray result, List<Index> indices) {
    List<Long> extents = Arrays.stream(result.shape()).limit(depth).boxed().toList();
    List<Integer> axes = new ArrayList<>(IntStream.range(0, depth).boxed().toList());
    int whole = depth + order.size();
    for (Index index : indices) {
      axes.add(
          index instanceof At(Variable variable, Place _)
              ? depth + order.indexOf(variable.name())
              : whole++);
    }
    return Processors.permuted(
        new Processors(extents, false).with(free.values()).spread(result), axes);
  }
}

package dev.lockstep.p3l;

import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The virtual processors of the maps around a call. Every value has an axis for each of their free
 * variables before its own, with an extent of 1 where they all see the same.
 *
 * @param isTraced whether this is inside a graph loop, where nothing can be computed at once
 */
record Processors(List<Long> extents, boolean isTraced) {
  static final Processors ONE = new Processors(List.of(), false);

  int depth() {
    return extents.size();
  }

  Processors with(Collection<Long> more) {
    return new Processors(Stream.concat(extents.stream(), more.stream()).toList(), isTraced);
  }

  Processors traced() {
    return new Processors(extents, true);
  }

  /** A value that every processor has. */
  NdArray shared(NdArray x) {
    return inserted(x, 0, depth());
  }

  /** With a value for each processor. */
  NdArray spread(NdArray x) {
    long[] shape = x.shape();
    for (int axis = 0; axis < depth(); axis++) {
      shape[axis] = extents.get(axis);
    }
    return Arrays.equals(shape, x.shape()) ? x : x.broadcastTo(shape);
  }

  long[] shape(long... own) {
    return LongStream.concat(extents.stream().mapToLong(n -> n), Arrays.stream(own)).toArray();
  }

  static NdArray inserted(NdArray x, int at, int axes) {
    NdArray result = x;
    for (int i = 0; i < axes; i++) {
      result = result.expandDims(at);
    }
    return result;
  }

  /** A view that changes nothing would still hide a product from its sum. */
  static NdArray permuted(NdArray x, List<Integer> axes) {
    int[] order = axes.stream().mapToInt(axis -> axis).toArray();
    return Arrays.equals(order, IntStream.range(0, order.length).toArray())
        ? x
        : x.transpose(order);
  }
}

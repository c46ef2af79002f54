package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds the owners of row-major positions that are data. */
final class Addresses {
  private Addresses() {}

  /**
   * For each piece, where among the positions its own are. Those outside the array are left out.
   */
  static SortedMap<Integer, int[]> byPiece(Layout layout, int[] positions) {
    long[] keys = new long[positions.length];
    int count = 0;
    for (int place = 0; place < positions.length; place++) {
      if (positions[place] >= 0 && positions[place] < layout.shape().size()) {
        keys[count++] = (long) layout.pieceAt(positions[place]) << Integer.SIZE | place;
      }
    }
    Arrays.sort(keys, 0, count);
    TreeMap<Integer, int[]> places = new TreeMap<>();
    for (int first = 0, end = 0; first < count; first = end) {
      while (end < count && keys[end] >> Integer.SIZE == keys[first] >> Integer.SIZE) {
        end++;
      }
      places.put(
          (int) (keys[first] >> Integer.SIZE),
          Arrays.stream(keys, first, end).mapToInt(key -> (int) key).toArray());
    }
    return places;
  }

  /** Some of the positions, as positions in their piece's block. */
  static int[] within(Layout layout, int piece, int[] positions, int[] places) {
    Box box = layout.pieces().get(piece).box();
    long[] strides = box.shape().strides();
    int[] local = new int[places.length];
    for (int i = 0; i < places.length; i++) {
      long rest = positions[places[i]];
      for (int axis = box.rank() - 1; axis >= 0; rest /= layout.shape().extent(axis--)) {
        local[i] += (int) ((rest % layout.shape().extent(axis) - box.start(axis)) * strides[axis]);
      }
    }
    return local;
  }
}

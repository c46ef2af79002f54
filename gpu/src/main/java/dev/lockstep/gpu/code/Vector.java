package dev.lockstep.gpu.code;

import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Operands that lie in one aligned run of memory at every index, so that one instruction can move
 * them all.
 *
 * @param layout of the first lane
 * @param parts by lane
 */
record Vector(Buffer buffer, Layout layout, int lanes, SortedMap<Integer, Operand> parts) {
  static Collection<Vector> among(List<Operand> operands) {
    Map<Operand, Vector> vectors = new LinkedHashMap<>();
    for (Operand operand : operands) {
      Buffer buffer = operand.buffer();
      if (buffer != null) {
        Layout layout = operand.layout();
        long strides = Site.VECTOR_BYTES / buffer.type().bytes();
        for (int axis = 0; axis < layout.shape().rank(); axis++) {
          strides |= layout.stride(axis);
        }
        int lanes = (int) Long.lowestOneBit(strides);
        int lane = (int) (layout.start() % lanes);
        vectors
            .computeIfAbsent(
                operand.with(layout.movedBy(-lane)),
                first -> new Vector(buffer, first.layout(), lanes, new TreeMap<>()))
            .parts()
            .put(lane, operand);
      }
    }
    return vectors.values();
  }

  String type() {
    return Types.name(buffer.type()) + lanes;
  }
}

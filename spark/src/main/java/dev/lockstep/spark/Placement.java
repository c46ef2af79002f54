package dev.lockstep.spark;

import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Layouts;
import dev.lockstep.cluster.lower.Residence;
import dev.lockstep.graph.Shape;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where a run's arrays are.
 *
 * @param resident by slot, the layouts of those that the executors have
 * @param everywhere the slots that are so small that every executor gets all of them
 */
record Placement(
    Map<Integer, Layout> resident,
    Set<Integer> everywhere,
    Form form,
    int fewestProcessors,
    long turns)
    implements Residence, Serializable {
  /** What is asked of the outputs. */
  enum Form {
    ANY,
    /** Each block follows the one before in row-major order. */
    IN_ORDER,
    WHOLE_ROWS
  }

  @Override
  public Layout layoutOf(int slot, Layout usual) {
    return resident.getOrDefault(
        slot, everywhere.contains(slot) ? Layout.everywhere(usual.shape()) : usual);
  }

  @Override
  public Layout resultLayout(Layout computed, Layouts layouts) {
    return switch (form) {
      case ANY -> computed;
      case IN_ORDER -> isInOrder(computed) ? computed : layouts.inOrder(computed.shape());
      case WHOLE_ROWS -> layouts.along(computed.shape(), 0);
    };
  }

  /** Whether each block is one run of the elements. */
  static boolean isInOrder(Layout layout) {
    Shape shape = layout.shape();
    return layout.pieces().stream()
        .allMatch(piece ->
            IntStream.range(0, shape.rank())
                .dropWhile(axis -> piece.box().extent(axis) == 1)
                .skip(1)
                .allMatch(axis -> piece.box().extent(axis) == shape.extent(axis)));
  }
}

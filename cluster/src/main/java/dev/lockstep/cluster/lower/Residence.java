package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.cost.Prediction;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Layouts;
import org.jspecify.annotations.Nullable;

/** Where a program's arrays are, before and after it, and what else is known of its run. */
public interface Residence {
  /** As in the papers: the root has the inputs, and gets the outputs. */
  Residence ROOT =
      new Residence() {
        @Override
        public @Nullable Layout layoutOf(int slot, Layout usual) {
          return null;
        }

        @Override
        public Layout resultLayout(Layout computed, Layouts layouts) {
          return computed.isInPieces() ? Layout.atRoot(computed.shape()) : computed;
        }
      };

  /**
   * That of an input, given the one that the lowering would choose; or null, if the root has it.
   */
  @Nullable Layout layoutOf(int slot, Layout usual);

  /** Where an output is to be left. */
  Layout resultLayout(Layout computed, Layouts layouts);

  /** That its arrays need. */
  default int fewestProcessors() {
    return 1;
  }

  /** That its loops will take. */
  default long turns() {
    return Prediction.NOMINAL_TURNS;
  }
}

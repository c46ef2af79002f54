package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.layout.Layout;
import org.jspecify.annotations.Nullable;

/** Where a program's arrays are, before and after it. */
public interface Residence {
  /** As in the papers: the root has the inputs, and gets the outputs. */
  Residence ROOT =
      new Residence() {
        @Override
        public @Nullable Layout layoutOf(int slot, Layout usual) {
          return null;
        }

        @Override
        public boolean gathers() {
          return true;
        }
      };

  /**
   * That of an input, given the one that the lowering would choose; or null, if the root has it.
   */
  @Nullable Layout layoutOf(int slot, Layout usual);

  boolean gathers();
}

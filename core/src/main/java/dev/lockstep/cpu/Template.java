package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to walk one kind of kernel in strips. A template never touches an element itself. */
sealed interface Template
    permits ElementwiseTemplate, ReductionTemplate, ScanTemplate, BlocksTemplate, ProductTemplate {

  static Template of(Kernel kernel, Loops loops) {
    return switch (kernel) {
      case Kernel.Elementwise elementwise -> new ElementwiseTemplate(elementwise, loops);
      case Kernel.Reduction reduction -> new ReductionTemplate(reduction, loops);
      case Kernel.Scan scan -> new ScanTemplate(scan, loops);
      case Kernel.Blocks blocks -> new BlocksTemplate(blocks, loops);
      case Kernel.Product product -> new ProductTemplate(product, loops);
      case Kernel.Whole _ -> throw new IllegalArgumentException("a procedure runs " + kernel);
    };
  }

  /** One thread's frames and scratch for the kernel. */
  interface Runner {
    /** Computes the results at the positions from {@code from} up to {@code to}. */
    void compute(long from, long to);

    /** Lets go of every array that is not its own, and of what it gathered from them. */
    void release();
  }

  Runner newRunner(Memory memory);

  /** Whether these positions of the result lie ready in another buffer. */
  default boolean canBorrow(Range positions) {
    return false;
  }

  /** Points memory at them there. */
  default void borrow(Range positions, Memory memory) {
    throw new IllegalStateException("nothing to borrow");
  }

  /** The whole kernel as one call of one loop, if it can be that. */
  default @Nullable SingleCall asSingleCall() {
    return null;
  }

  /** Remarks for {@code explain}. */
  List<String> notes();
}

package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Kernel;

/** The CPU's own algorithm for a {@link Routine}. It gives what the portable body gives. */
public interface TunedRoutine {
  /** The arrays may be longer than their buffers. */
  void run(Object operand, Object result, Team team);

  /** For {@code explain}. */
  String algorithm();

  static TunedRoutine of(Kernel.Call call, Loops loops) {
    int size = (int) call.operands().getFirst().shape().size();
    return switch (call.routine().name()) {
      case SORT, ARGSORT -> new Sorter(new SortJob(call, loops));
      case LABEL ->
          new Labeller(
              call.operands().getFirst(), call.routine().attributes().getFirst() == 1, loops);
      case COUNT_BYTES -> new ByteCounter(size);
      case RANK_LISTS -> new ListRanker(size, false);
      case LABEL_CYCLES -> new ListRanker(size, true);
    };
  }
}

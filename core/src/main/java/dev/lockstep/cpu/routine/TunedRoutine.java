package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Kernel;
import java.util.List;

/** The CPU's own algorithm for a {@link Routine}. It gives what the portable body gives. */
public interface TunedRoutine {
  /** The arrays may be longer than their buffers. */
  void run(List<Object> operands, Object result, Team team);

  /** For {@code explain}. */
  String algorithm();

  static TunedRoutine of(Kernel.Call call, Loops loops) {
    int size = (int) call.operands().getFirst().shape().size();
    // An operand's buffer may have any shape that holds its elements.
    Shape shape = call.results().getFirst().shape();
    List<Long> attributes = call.routine().attributes();
    return switch (call.routine().name()) {
      case SORT, ARGSORT -> new Sorter(new SortJob(call, loops));
      case LABEL ->
          new Labeller(call.operands().getFirst().type(), shape, attributes.getFirst() == 1, loops);
      case RANK_WINDOWS ->
          new RunningRank(shape, attributes.get(0).intValue(), attributes.get(1).intValue());
      case SPARSE_ROWS -> new SparseRows(shape);
      case COUNT_BYTES -> new ByteCounter(size);
      case RANK_LISTS -> new ListRanker(size, false);
      case LABEL_CYCLES -> new ListRanker(size, true);
    };
  }
}

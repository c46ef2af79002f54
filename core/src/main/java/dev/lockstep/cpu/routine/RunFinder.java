package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Storing;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the runs of equal values in a line of any type, by generated loops. */
final class RunFinder {
  private static final int STRIP = Bank.STRIP;
  private static final int[] COUNTING = IntStream.range(0, STRIP).toArray();

  private final Loop changes;
  private final Loop lookups;

  RunFinder(ScalarType type, Loops loops) {
    this.changes =
        loops.get(
            Formula.of(
                List.of(type, type, ScalarType.I32, ScalarType.I32),
                x -> List.of(x.get(2).plus(x.get(3)), x.get(0).ne(x.get(1)))),
            List.of(
                Address.stream(0),
                new Address(0, 1, false),
                Address.stream(1),
                new Address(2, 0, true)),
            List.of(Address.stream(3)),
            Storing.PACKED);
    this.lookups =
        loops.get(
            Formula.of(
                List.of(ScalarType.REFERENCE, ScalarType.I32),
                x -> List.of(x.get(0).lookup(type, x.get(1)).to(ScalarType.I64))),
            List.of(new Address(0, 0, true), Address.stream(1)),
            List.of(Address.stream(2)));
  }

  /** One thread's scratch. */
  final class Cursor {
    /** Where each run that was found starts. */
    final int[] starts = new int[STRIP + 1];

    final long[] values = new long[STRIP + 1];

    private final int[] origin = new int[1];
    private final Frame packing = changes.newFrame(STRIP, Faults.unwatched());
    private final Frame looking = lookups.newFrame(STRIP, Faults.unwatched());

    /** Counts the runs that start among at most {@link Bank#STRIP} positions. */
    int find(Object array, int from, int to, boolean startsLine) {
      int first = startsLine ? 1 : 0;
      starts[0] = from;
      origin[0] = from + first;
      packing.set(0, array, from + first - 1);
      packing.set(1, COUNTING, 0);
      packing.set(2, origin, 0);
      packing.set(3, starts, first);
      changes.run(packing, to - from - first);
      int count = first + packing.packed();
      looking.set(0, array, 0);
      looking.set(1, starts, 0);
      looking.set(2, values, 0);
      lookups.run(looking, count);
      return count;
    }
  }
}

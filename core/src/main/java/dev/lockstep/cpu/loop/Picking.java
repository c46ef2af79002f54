package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Makes a vector of elements at fixed places, out of loads of whole vectors. A permutation costs
 * more than a blend, so loads are placed where their wanted lanes differ, and are blended first.
 */
final class Picking {
  /** A vector from some place on, and the lanes that are wanted of it. */
  private record Load(int start, BitSet lanes) {}

  /** Loads that one permutation serves. It takes lane {@code order[i]} to each lane it fills. */
  private static final class Group {
    final List<Load> loads = new ArrayList<>();
    final BitSet taken = new BitSet();
    final BitSet filled = new BitSet();
    final int[] order;

    Group(int lanes) {
      order = IntStream.range(0, lanes).toArray();
    }
  }

  private final int lanes;
  private final IntUnaryOperator placeOf;
  private final Range readable;
  private final List<Group> groups = new ArrayList<>();

  /** {@code placeOf} tells where each lane's element is. */
  Picking(int lanes, IntUnaryOperator placeOf, Range readable) {
    this.lanes = lanes;
    this.placeOf = placeOf;
    this.readable = readable;
    List<Integer> byPlace =
        IntStream.range(0, lanes)
            .boxed()
            .sorted(Comparator.comparingInt(placeOf::applyAsInt))
            .toList();
    List<Integer> together = new ArrayList<>();
    for (int lane : byPlace) {
      if (!together.isEmpty()
          && placeOf.applyAsInt(lane) - placeOf.applyAsInt(together.getFirst()) >= lanes) {
        load(together);
        together.clear();
      }
      together.add(lane);
    }
    load(together);
  }

  /** Elements that are a step apart. Nothing is read beyond the first and the last. */
  static Picking strided(int lanes, int step) {
    return new Picking(
        lanes, lane -> lane * step, Range.of(0).union(Range.of((lanes - 1L) * step)));
  }

  /** Adds a load for some lanes of the result, which are in the order of their places. */
  private void load(List<Integer> served) {
    int latest =
        (int) Math.min(placeOf.applyAsInt(served.getFirst()), readable.max() - (lanes - 1));
    long earliest = Math.max(placeOf.applyAsInt(served.getLast()) - (lanes - 1), readable.min());
    for (int start = latest; start >= earliest && !groups.isEmpty(); start--) {
      if (!wanted(served, start).intersects(groups.getLast().taken)) {
        add(served, start);
        return;
      }
    }
    groups.add(new Group(lanes));
    add(served, latest);
  }

  private BitSet wanted(List<Integer> served, int start) {
    BitSet wanted = new BitSet();
    served.forEach(lane -> wanted.set(placeOf.applyAsInt(lane) - start));
    return wanted;
  }

  private void add(List<Integer> served, int start) {
    Group group = groups.getLast();
    group.loads.add(new Load(start, wanted(served, start)));
    group.taken.or(group.loads.getLast().lanes());
    for (int lane : served) {
      group.filled.set(lane);
      group.order[lane] = placeOf.applyAsInt(lane) - start;
    }
  }

  /** Leaves the vector on the stack. {@code load} pushes the one that starts at a place. */
  void emit(VectorApi api, ScalarType type, IntConsumer load) {
    for (int i = 0; i < groups.size(); i++) {
      Group group = groups.get(i);
      load.accept(group.loads.getFirst().start());
      for (Load next : group.loads.subList(1, group.loads.size())) {
        load.accept(next.start());
        api.blend(type, next.lanes()::get);
      }
      api.permute(type, lane -> group.order[lane]);
      if (i > 0) {
        api.blend(type, group.filled::get);
      }
    }
  }
}

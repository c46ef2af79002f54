package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Makes a vector of elements that lie a small step apart, from whole vectors of the memory that they
 * span and none beyond it. A permutation costs more than a blend, so loads are placed where their
 * wanted lanes differ, and are blended first.
 */
final class StridedLoad {
  /** A vector at a distance from the first element, and the lanes that are wanted of it. */
  private record Load(int distance, BitSet lanes) {}

  /** Loads that one permutation serves. It takes lane {@code order[i]} to each lane it fills. */
  private static final class Group {
    final List<Load> loads = new ArrayList<>();
    final BitSet taken = new BitSet();
    final BitSet filled = new BitSet();
    final int[] order;

    Group(int lanes) {
      order = new int[lanes];
      Arrays.setAll(order, lane -> lane);
    }
  }

  private final int lanes;
  private final int step;
  private final List<Group> groups = new ArrayList<>();

  StridedLoad(int lanes, int step) {
    this.lanes = lanes;
    this.step = step;
    int lowest = Math.min(0, (lanes - 1) * step);
    int highest = Math.max(0, (lanes - 1) * step) - (lanes - 1);
    int each = (lanes - 1) / Math.abs(step) + 1;
    for (int first = 0; first < lanes; first += each) {
      int last = Math.min(lanes, first + each) - 1;
      place(
          first,
          last,
          Math.max(lowest, Math.max(first * step, last * step) - (lanes - 1)),
          Math.min(highest, Math.min(first * step, last * step)));
    }
  }

  /** Adds a load of some elements, which may start anywhere from one distance to another. */
  private void place(int first, int last, int nearest, int farthest) {
    for (int distance = farthest; distance >= nearest && !groups.isEmpty(); distance--) {
      if (!lanesOf(first, last, distance).intersects(groups.getLast().taken)) {
        add(first, last, distance);
        return;
      }
    }
    groups.add(new Group(lanes));
    add(first, last, farthest);
  }

  private BitSet lanesOf(int first, int last, int distance) {
    BitSet wanted = new BitSet();
    for (int element = first; element <= last; element++) {
      wanted.set(element * step - distance);
    }
    return wanted;
  }

  private void add(int first, int last, int distance) {
    Group group = groups.getLast();
    group.loads.add(new Load(distance, lanesOf(first, last, distance)));
    group.taken.or(group.loads.getLast().lanes());
    group.filled.set(first, last + 1);
    for (int element = first; element <= last; element++) {
      group.order[element] = element * step - distance;
    }
  }

  /** Leaves the vector on the stack. {@code load} pushes the one at a distance. */
  void emit(VectorApi api, ScalarType type, IntConsumer load) {
    for (int i = 0; i < groups.size(); i++) {
      Group group = groups.get(i);
      load.accept(group.loads.getFirst().distance());
      for (Load next : group.loads.subList(1, group.loads.size())) {
        load.accept(next.distance());
        api.blend(type, next.lanes()::get);
      }
      api.permute(type, lane -> group.order[lane]);
      if (i > 0) {
        api.blend(type, group.filled::get);
      }
    }
  }
}

package dev.lockstep.plan;

import dev.lockstep.graph.Node;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.schedule.Schedule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Which steps of a schedule are stored. A shift is free on one machine, so any other step is worked
 * out afresh at each place where it is needed, and several doublings make one pass.
 *
 * @param operations for each element, in all the passes
 */
record PassGrouping(BitSet stored, double operations) {
  /** What a pass costs for each part beyond its formula, in instructions. */
  static final int STORE = 4;

  private static final List<Integer> MOST_TAPS = List.of(2, 3, 4, 5, 6, 7, 8, 12);

  /** The cheapest grouping, if reading an element of the source takes {@code perTap}. */
  static PassGrouping of(Schedule schedule, Node.Window window, double perTap) {
    Formula merge =
        window.trait() == Node.Window.Trait.COUNTS
            ? withKnownCounts(window.merge())
            : window.merge();
    List<PassGrouping> ways = new ArrayList<>();
    for (int most : MOST_TAPS) {
      ways.add(grouped(schedule, merge, perTap, most, false));
      ways.add(grouped(schedule, merge, perTap, most, true));
    }
    return Collections.min(ways, Comparator.comparingDouble(PassGrouping::operations));
  }

  private static Formula withKnownCounts(Formula merge) {
    List<ScalarType> state = merge.resultTypes();
    return Formula.of(
        Collections.nCopies(2, state).stream().flatMap(List::stream).toList(),
        x -> {
          List<Expr> arguments = new ArrayList<>(x);
          arguments.set(0, x.getFirst().constant(2));
          arguments.set(state.size(), x.getFirst().constant(3));
          return merge.on(arguments).subList(1, state.size());
        });
  }

  /** A step's formula, as the loads that it makes and what they cost. */
  private record Taps(int count, double cost) {}

  private static PassGrouping grouped(
      Schedule schedule, Formula merge, double perTap, int most, boolean storesSource) {
    int parts = merge.results().size();
    int steps = schedule.steps().size();
    Taps load = new Taps(1, parts);
    // Shifts stand for the step that they move.
    int[] origins = new int[steps];
    Taps[] taps = new Taps[steps];
    BitSet stored = new BitSet();
    stored.set(0, storesSource);
    taps[0] = new Taps(1, perTap);
    IntFunction<Taps> asUsed = step -> stored.get(step) ? load : taps[step];
    for (int at = 1; at < steps; at++) {
      List<Integer> operands = schedule.steps().get(at).operands();
      int a = origins[operands.getFirst()];
      int b = origins[operands.getLast()];
      origins[at] = operands.size() == 1 ? a : at;
      if (operands.size() == 2) {
        while (asUsed.apply(a).count() + asUsed.apply(b).count() > most) {
          stored.set(asUsed.apply(a).count() > asUsed.apply(b).count() ? a : b);
        }
        Taps left = asUsed.apply(a);
        Taps right = asUsed.apply(b);
        taps[at] =
            new Taps(left.count() + right.count(), left.cost() + right.cost() + merge.cost());
      }
    }
    double operations = stored.stream().mapToDouble(at -> taps[at].cost() + STORE * parts).sum();
    return new PassGrouping(stored, operations + taps[origins[steps - 1]].cost());
  }
}

package dev.lockstep;

import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Snapshot;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Decides when to compute a value that nobody asked for, so that laziness cannot multiply work. */
final class Retention {
  /** The longest chain of pending operations. */
  private static final int MAX_DEPTH = 96;

  private static final int MAX_STEPS = 2000;

  /** The graph is looked over only at multiples of this depth, to keep building it cheap. */
  private static final int INSPECTION_GAP = 16;

  /** Instructions for each element, from which keeping a value beats computing it again. */
  private static final int COSTLY = 8;

  private static final double HEAP = (double) Runtime.getRuntime().maxMemory();

  private Retention() {}

  /** Whether an operand's history is so long, or holds so many arrays, that it should go now. */
  static boolean isOverdue(Value value) {
    int depth = value.depth();
    // A value that could not be stored in time is tried again ever more rarely.
    boolean due =
        depth <= MAX_DEPTH
            ? depth % INSPECTION_GAP == 0
            : depth % MAX_DEPTH == 0 && Integer.bitCount(depth / MAX_DEPTH) == 1;
    if (depth == 0
        || !due
        || value.isTraced()
        || value.type() == ScalarType.REFERENCE
        || !value.markInspected()) {
      return false;
    }
    Snapshot snapshot = Snapshot.of(List.of(), List.of(value));
    double held = 0;
    for (Value input : snapshot.inputs()) {
      held += bytesHeld(input);
    }
    double largest = largestInput(snapshot);
    boolean hoards = held > HEAP / 16 && held > 4 * Math.max(value.bytes(), largest);
    return (hoards || depth >= MAX_DEPTH || snapshot.steps().size() > MAX_STEPS)
        && isAffordable(value, largest);
  }

  /** Whether storing all of it is reasonable when only a few elements are wanted. */
  static boolean isModest(Value value) {
    return isAffordable(value, 0);
  }

  /**
   * The costly values that are {@code repeated} and are used by values that are not, or are {@code
   * wanted} themselves.
   */
  static List<Value> worthKeeping(
      Snapshot snapshot, List<Value> wanted, Predicate<Value> repeated) {
    List<Step> steps = snapshot.steps();
    int[] costs = new int[steps.size()];
    for (int i = 0; i < costs.length; i++) {
      int cost = ownCost(steps.get(i).node());
      for (int operand : steps.get(i).operands()) {
        cost += costs[operand];
      }
      costs[i] = Math.min(cost, COSTLY);
    }
    double largest = largestInput(snapshot);
    List<Value> kept = new ArrayList<>();
    boolean[] exposed = new boolean[costs.length];
    for (int i = costs.length - 1; i >= 0; i--) {
      Value value = snapshot.values().get(i);
      boolean again = repeated.test(value);
      exposed[i] |= wanted.contains(value);
      Step step = steps.get(i);
      // A part is better kept than the whole that it is cut from.
      boolean isPart =
          step.node() instanceof Node.View
              && step.shape().size() < steps.get(step.operands().getFirst()).shape().size();
      boolean keeps =
          again
              && exposed[i]
              && costs[i] == COSTLY
              && (isPart || ownCost(step.node()) > 0)
              && isAffordable(value, largest);
      if (keeps) {
        kept.add(value);
      } else if (exposed[i] || !again) {
        for (int operand : steps.get(i).operands()) {
          exposed[operand] = true;
        }
      }
    }
    return kept;
  }

  private static int ownCost(Node node) {
    return switch (node) {
      case Node.Input _, Node.Index _, Node.View _, Node.Reshape _, Node.Table _, Node.Chosen _ ->
          0;
      case Node.Map map -> map.formula().cost();
      case Node.Assemble _ -> COSTLY / 2;
      case Node.Reduce _, Node.Product _, Node.Pack _, Node.Scatter _, Node.Call _, Node.Result _ ->
          COSTLY;
    };
  }

  /** A broadcast can be far larger than anything that the user meant to store. */
  private static boolean isAffordable(Value value, double largestInput) {
    return value.shape().size() <= HeapStorage.MAX_LENGTH
        && value.bytes() <= Math.max(HEAP / 8, largestInput);
  }

  private static double bytesHeld(Value input) {
    return input.storage() instanceof FileStorage ? 0 : input.bytes();
  }

  private static double largestInput(Snapshot snapshot) {
    double largest = 0;
    for (Value input : snapshot.inputs()) {
      largest = Math.max(largest, bytesHeld(input));
    }
    return largest;
  }
}

package dev.lockstep.lift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A method's control flow: an order for its instructions, and its loops. Both come from the graph
 * alone, whichever compiler laid it out.
 */
final class Flow {
  /** In reverse postorder: only the jump back to a loop's header goes to an earlier one. */
  final List<Integer> order = new ArrayList<>();

  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final Map<Integer, BitSet> loops = new HashMap<>();
  private final BitSet canReturn = new BitSet();

  /** The first node is the entry, and the last the exit. */
  Flow(List<List<Integer>> successors) {
    successors.forEach(_ -> predecessors.add(new ArrayList<>()));
    List<int[]> jumpsBack = search(successors);
    markLeadingTo(successors.size() - 1, canReturn);
    for (int[] jump : jumpsBack) {
      BitSet body = loops.computeIfAbsent(jump[1], _ -> new BitSet());
      body.set(jump[1]);
      markLeadingTo(jump[0], body);
      if (jump[1] != 0 && body.get(0)) {
        throw new Unliftable("a loop can be entered at more than one place");
      }
    }
  }

  private List<int[]> search(List<List<Integer>> successors) {
    List<int[]> jumpsBack = new ArrayList<>();
    int[] followed = new int[successors.size()];
    BitSet seen = new BitSet();
    BitSet finished = new BitSet();
    Deque<Integer> stack = new ArrayDeque<>(List.of(0));
    seen.set(0);
    while (!stack.isEmpty()) {
      int node = stack.getFirst();
      if (followed[node] == successors.get(node).size()) {
        finished.set(node);
        order.add(stack.pop());
        continue;
      }
      int next = successors.get(node).get(followed[node]++);
      predecessors.get(next).add(node);
      if (!seen.get(next)) {
        seen.set(next);
        stack.push(next);
      } else if (!finished.get(next)) {
        jumpsBack.add(new int[] {node, next});
      }
    }
    Collections.reverse(order);
    return jumpsBack;
  }

  /** Marks a node and those that lead to it, stopping at any that are marked already. */
  private void markLeadingTo(int node, BitSet marked) {
    Deque<Integer> stack = new ArrayDeque<>(List.of(node));
    while (!stack.isEmpty()) {
      int next = stack.pop();
      if (!marked.get(next)) {
        marked.set(next);
        predecessors.get(next).forEach(stack::push);
      }
    }
  }

  /** The instructions of the loop that starts here, or null. */
  @Nullable BitSet loopAt(int header) {
    return loops.get(header);
  }

  /** Whether execution from here can only end in a throw, or never. */
  boolean isDoomed(int node) {
    return !canReturn.get(node);
  }
}

package dev.lockstep.graph;

import dev.lockstep.graph.Program.Step;
import dev.lockstep.scalar.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/**
 * The graph below some values at one moment, as steps and the data for their inputs. Other threads
 * may settle those values meanwhile; each is read once.
 */
public final class Snapshot {
  private final List<Step> steps = new ArrayList<>();
  private final List<Value> values = new ArrayList<>();
  private final List<Value> inputs = new ArrayList<>();
  private final IdentityHashMap<Value, Integer> positions = new IdentityHashMap<>();

  private record Visit(Value value, Value.Source source) {}

  private final boolean open;

  private Snapshot(boolean open) {
    this.open = open;
  }

  /** The parameters take the first input slots, in order. */
  public static Snapshot of(List<Value> parameters, List<Value> roots) {
    return of(parameters, roots, false);
  }

  /** The same for a function inside another, whose parameters become further inputs. */
  public static Snapshot open(List<Value> parameters, List<Value> roots) {
    return of(parameters, roots, true);
  }

  private static Snapshot of(List<Value> parameters, List<Value> roots, boolean open) {
    Snapshot snapshot = new Snapshot(open);
    for (Value parameter : parameters) {
      snapshot.addInput(parameter, parameter.type().range());
    }
    for (Value root : roots) {
      snapshot.addBelow(root);
    }
    return snapshot;
  }

  private void addBelow(Value root) {
    Deque<Visit> stack = new ArrayDeque<>();
    stack.push(new Visit(root, root.source()));
    while (!stack.isEmpty()) {
      Visit visit = stack.peek();
      if (positions.containsKey(visit.value())) {
        stack.pop();
      } else if (visit.source() instanceof Value.Stored stored) {
        addInput(visit.value(), stored.range());
      } else if (visit.source() instanceof Value.Pending pending) {
        addOrDescend(visit.value(), pending, stack);
      } else if (open) {
        addInput(visit.value(), visit.value().type().range());
      } else {
        throw new IllegalStateException(
            "an array inside compile or iterate has no elements until the function runs:"
                + " it cannot be read or kept, and reaches another compiled function only as an argument");
      }
    }
  }

  private void addOrDescend(Value value, Value.Pending pending, Deque<Visit> stack) {
    List<Integer> operands = new ArrayList<>(pending.operands().size());
    for (Value operand : pending.operands().reversed()) {
      Integer position = positions.get(operand);
      if (position == null) {
        stack.push(new Visit(operand, operand.source()));
      } else {
        operands.add(position);
      }
    }
    if (operands.size() == pending.operands().size()) {
      add(value, pending.node(), List.copyOf(operands.reversed()));
    }
  }

  private void addInput(Value value, Range range) {
    add(value, new Node.Input(inputs.size(), range), List.of());
    inputs.add(value);
  }

  private void add(Value value, Node node, List<Integer> operands) {
    positions.put(value, steps.size());
    steps.add(new Step(node, operands, value.shape(), value.type()));
    values.add(value);
  }

  public List<Step> steps() {
    return steps;
  }

  /** The value that each step computes. */
  public List<Value> values() {
    return values;
  }

  /** The value in each input slot. */
  public List<Value> inputs() {
    return inputs;
  }

  /** The storage for each input slot; null for a parameter. */
  public Storage[] storages() {
    Storage[] storages = new Storage[inputs.size()];
    for (int slot = 0; slot < storages.length; slot++) {
      if (inputs.get(slot).source() instanceof Value.Stored stored) {
        storages[slot] = stored.storage();
      }
    }
    return storages;
  }

  /** The program that computes some of the values. */
  public Program program(List<Value> outputs) {
    List<Integer> at = new ArrayList<>();
    for (Value output : outputs) {
      at.add(Objects.requireNonNull(positions.get(output)));
    }
    return new Program(steps, at);
  }
}

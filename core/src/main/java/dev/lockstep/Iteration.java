package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Snapshot;
import dev.lockstep.graph.Value;
import dev.lockstep.lift.Lifted;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A loop in the graph: {@code iterate(u).times(100).apply(v -> step(v))}. The step is traced once,
 * as by {@code compile}, and its turns reuse the same buffers. It runs once, when a result is
 * evaluated.
 */
public final class Iteration {
  private static final String NAME = "iterate";
  private static final long UNSET = -1;

  private final List<NdArray> first;
  private final long limit;
  private final @Nullable Function<List<NdArray>, NdArray> condition;
  private final LongConsumer progress;

  Iteration(List<NdArray> first) {
    this(
        first.stream().map(array -> new NdArray(array.value())).toList(),
        UNSET,
        null,
        (LongConsumer & Serializable) _ -> {});
    if (first.isEmpty()) {
      throw Errors.argument(NAME, "at least one array is needed");
    }
  }

  private Iteration(
      List<NdArray> first,
      long limit,
      @Nullable Function<List<NdArray>, NdArray> condition,
      LongConsumer progress) {
    this.first = first;
    this.limit = limit;
    this.condition = condition;
    this.progress = progress;
  }

  /** Takes this many turns; with a condition, at most this many. */
  public Iteration times(long turns) {
    if (turns < 0) {
      throw Errors.argument(NAME, "the count " + turns + " is negative");
    }
    return new Iteration(first, turns, condition, progress);
  }

  /** Stops at the first state, the initial one included, for which this gives a single true. */
  public Iteration until(Function<List<NdArray>, NdArray> condition) {
    return new Iteration(first, limit, Objects.requireNonNull(condition), progress);
  }

  /**
   * Is told the count after each turn, on the evaluating thread. It may throw to cancel the loop.
   * Where stencils take up to 32 turns in one sweep, it hears of them all afterwards.
   */
  public Iteration progress(LongConsumer listener) {
    return new Iteration(first, limit, condition, Objects.requireNonNull(listener));
  }

  /** The last state of a loop over one array. */
  public NdArray apply(UnaryOperator<NdArray> step) {
    if (first.size() != 1) {
      throw Errors.argument(NAME, "the state has " + first.size() + " arrays; use applyAll");
    }
    return applyAll(state ->
            List.of(
                Objects.requireNonNull(
                    step.apply(state.getFirst()), "iterate: the step returned null")))
        .getFirst();
  }

  /** The last state. The step must keep each array's shape and type. */
  public List<NdArray> applyAll(UnaryOperator<List<NdArray>> step) {
    if (limit == UNSET && condition == null) {
      throw Errors.argument(NAME, "the loop needs times or until");
    }
    List<NdArray> state =
        first.stream()
            .map(array -> new NdArray(Value.parameter(array.extents(), array.type())))
            .toList();
    List<NdArray> next = sameKinds(step.apply(state));
    if (condition != null) {
      next.add(isDone(List.copyOf(next)));
    }
    if (limit == 0) {
      return first;
    }
    List<Value> outputs = NdArray.values(next);
    Snapshot body = withInvariantsOutside(NdArray.values(state), outputs);
    List<NdArray> operands =
        new ArrayList<>(
            List.of(
                Parameters.of(limit == UNSET ? Long.MAX_VALUE : limit),
                isDone(first),
                Parameters.of(new Lifted.Function(progress))));
    operands.addAll(first);
    body.inputs().stream().skip(first.size()).map(NdArray::new).forEach(operands::add);
    Node.Loop loop = new Node.Loop(body.program(outputs), first.size());
    List<NdArray> last = new ArrayList<>();
    for (NdArray array : first) {
      last.add(
          NdArray.of(
              new Node.Result(loop, last.size()),
              array.extents(),
              array.type(),
              operands.toArray(new NdArray[0])));
    }
    Value.settleTogether(NdArray.values(last));
    return List.copyOf(last);
  }

  private List<NdArray> sameKinds(List<NdArray> given) {
    List<NdArray> next =
        new ArrayList<>(Objects.requireNonNull(given, "iterate: the step returned null"));
    for (int i = 0; i < Math.min(next.size(), first.size()); i++) {
      next.set(
          i,
          next.get(i).isWeak()
              ? Promotion.assigned(NAME, next.get(i), first.get(i).type())
              : next.get(i));
    }
    if (!kinds(first).equals(kinds(next))) {
      throw Errors.argument(
          NAME,
          "the step turns %s into %s, but must keep shapes and types"
              .formatted(kinds(first), kinds(next)));
    }
    return next;
  }

  private static String kinds(List<NdArray> arrays) {
    return String.join(", ", arrays.stream().map(x -> x.type() + " " + x.extents()).toList());
  }

  private NdArray isDone(List<NdArray> state) {
    NdArray done = condition == null ? Parameters.of(false) : condition.apply(state);
    if (done.size() != 1 || done.type() != ScalarType.BOOL) {
      throw Errors.argument(
          NAME,
          "the condition must be one bool, not %s %s; use all or any"
              .formatted(done.type(), done.extents()));
    }
    return Views.reshape(done, Shape.SCALAR);
  }

  /**
   * Costly values, tables and other loops that no turn changes become inputs, and so are computed
   * once. One that can fail stays inside a loop with a condition, which may be what guards it.
   */
  private Snapshot withInvariantsOutside(List<Value> state, List<Value> outputs) {
    Snapshot whole = Snapshot.open(state, outputs);
    Set<Value> changing = new HashSet<>(state);
    Set<Value> guarded = new HashSet<>();
    Set<Value> inputs = new LinkedHashSet<>(state);
    for (int i = 0; i < whole.steps().size(); i++) {
      Value value = whole.values().get(i);
      Node node = whole.steps().get(i).node();
      List<Value> operands =
          whole.steps().get(i).operands().stream().map(whole.values()::get).toList();
      if (!Collections.disjoint(changing, operands)) {
        changing.add(value);
      } else if (!value.companions().isEmpty()) {
        inputs.add(value);
      } else if (condition != null
          && (node.canFail() || !Collections.disjoint(guarded, operands))) {
        guarded.add(value);
      } else if (node instanceof Node.Table) {
        inputs.addAll(operands);
      }
    }
    inputs.addAll(
        Retention.worthKeeping(
            whole, outputs, value -> !changing.contains(value) && !guarded.contains(value)));
    return Snapshot.open(List.copyOf(inputs), outputs);
  }
}

package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Walks two states side by side and combines each pair of numbers. With a select, that joins two
 * branches; with a fresh variable, it finds what a loop carries.
 */
final class Merger {
  private static final int MAX_NESTING = 8;
  private static final Symbol CHOSEN = new Symbol.Unknown("which object it is depends on the data");

  private final State left;
  private final State right;
  private final BinaryOperator<Expr> combine;
  private final Set<Integer> copied = new HashSet<>();

  private Merger(State left, State right, BinaryOperator<Expr> combine) {
    this.left = left;
    this.right = right;
    this.combine = combine;
  }

  /** One state for all those that arrive at an instruction. */
  static State join(List<State> arrivals) {
    List<State> states = new ArrayList<>(arrivals);
    while (states.size() > 1) {
      // The branches that parted last are joined first, which leaves each select one condition.
      State deepest =
          Collections.max(states, Comparator.comparingInt(state -> state.route.length()));
      states.remove(deepest);
      State partner =
          Collections.max(
              states,
              Comparator.comparingInt(state -> state.route.commonStart(deepest.route).length()));
      states.set(states.indexOf(partner), join(partner, deepest));
    }
    return states.getFirst();
  }

  private static State join(State shorter, State longer) {
    Route start = shorter.route.commonStart(longer.route);
    Expr condition = shorter.route.since(start);
    State joined = zip(shorter, longer, condition::select);
    joined.route = start.and(condition.or(longer.route.since(start)));
    return joined;
  }

  /** The result has the left's route. */
  static State zip(State left, State right, BinaryOperator<Expr> combine) {
    Merger merger = new Merger(left, right, combine);
    State both = new State(left.route, merger.merge(left.slots, right.slots, 0), Map.of());
    // An object that only one side made can only be reached through a copy.
    left.heap.forEach((id, cells) -> {
      State.Cells other = right.heap.get(id);
      if (other != null) {
        both.heap.put(
            id,
            new State.Cells(
                merger.merge(cells.values(), other.values(), 0),
                cells.readOnly() || other.readOnly()));
      }
    });
    merger.protectOriginals(both);
    return both;
  }

  /** One of two values of the same state. */
  static Symbol choose(Expr condition, Symbol yes, Symbol no, State state) {
    if (condition.is(0) || condition.is(1)) {
      return condition.is(1) ? yes : no;
    }
    Merger merger = new Merger(state, state, condition::select);
    Symbol chosen = merger.merge(yes, no, 0);
    merger.protectOriginals(state);
    return chosen;
  }

  private void protectOriginals(State state) {
    for (int id : copied) {
      state.heap.computeIfPresent(id, (_, cells) -> new State.Cells(cells.values(), true));
    }
  }

  private List<Symbol> merge(List<Symbol> a, List<Symbol> b, int depth) {
    List<Symbol> merged = new ArrayList<>(a.size());
    for (int i = 0; i < a.size(); i++) {
      merged.add(merge(a.get(i), b.get(i), depth));
    }
    return merged;
  }

  private Symbol merge(Symbol a, Symbol b, int depth) {
    if (isNumber(a) && isNumber(b)) {
      Expr x = Symbol.number(a);
      Expr y = Symbol.number(b);
      // Types differ only in a variable that is out of scope.
      return x.type() == y.type() ? new Symbol.Scalar(combine.apply(x, y)) : Symbol.NOTHING;
    }
    return switch (a) {
      case Symbol.Boxed x when b instanceof Symbol.Boxed y -> boxed(x, y);
      case Symbol.Table x
          when b instanceof Symbol.Table y
              && x.elements().equals(y.elements())
              && x.type() == y.type() ->
          new Symbol.Table(x.type(), x.elements(), x.extents(), combine.apply(x.row(), y.row()));
      case Symbol.Tuple _ -> byValue(a, b, depth);
      case Symbol.Unknown _ -> a;
      default -> a.equals(b) ? a : b instanceof Symbol.Unknown ? b : byValue(a, b, depth);
    };
  }

  private static boolean isNumber(Symbol symbol) {
    return symbol instanceof Symbol.Scalar || symbol instanceof Symbol.Comparison;
  }

  /** Different wrappers meet in a type that holds both exactly, if there is one. */
  private Symbol boxed(Symbol.Boxed a, Symbol.Boxed b) {
    ScalarType x = a.value().type();
    ScalarType y = b.value().type();
    boolean floats = x.isFloat() || y.isFloat();
    if (floats && (x == ScalarType.I64 || y == ScalarType.I64)) {
      return CHOSEN;
    }
    ScalarType common = x == y ? x : floats ? ScalarType.F64 : ScalarType.I64;
    return new Symbol.Boxed(
        a.type() == b.type() ? a.type() : Number.class,
        combine.apply(a.value().to(common), b.value().to(common)));
  }

  /** Two objects of one class become one with merged cells, and none of the three may change. */
  private Symbol byValue(Symbol a, Symbol b, int depth) {
    List<Symbol> x = left.cells(a);
    List<Symbol> y = right.cells(b);
    if (x == null || y == null || x.size() != y.size() || depth == MAX_NESTING) {
      return CHOSEN;
    }
    Class<?> type = ((Symbol.Instance) a).type();
    if (type != ((Symbol.Instance) b).type()) {
      return CHOSEN;
    }
    for (Symbol original : List.of(a, b)) {
      if (original instanceof Symbol.Local local) {
        copied.add(local.id());
      }
    }
    return new Symbol.Tuple(type, merge(x, y, depth + 1));
  }
}

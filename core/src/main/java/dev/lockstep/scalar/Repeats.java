package dev.lockstep.scalar;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Builds a {@link Op.Repeat} from one turn that was traced in the enclosing formula's builder. */
public final class Repeats {
  private Repeats() {}

  /**
   * One part of a loop's state.
   *
   * @param current a {@link FormulaBuilder#variable}
   * @param next its value after a turn
   */
  public record Carried(Expr initial, Expr current, Expr next) {}

  /** The first state for which {@code again} does not hold. */
  public static List<Expr> whileHolds(Expr again, List<Carried> state) {
    FormulaBuilder outer = again.builder();
    FormulaBuilder inner = new FormulaBuilder();
    List<Expr> operands = new ArrayList<>();
    List<Expr> results = new ArrayList<>(List.of(again));
    Map<Integer, Expr> inside = new HashMap<>();
    int first = outer.size();
    for (Carried part : state) {
      Expr current = part.current();
      inside.put(current.position(), inner.argument(operands.size(), current.type()));
      operands.add(part.initial());
      results.add(part.next());
      first = Math.min(first, current.position());
    }
    // Whatever does not depend on the state stays outside, and is computed once.
    Map<Integer, Expr> imported = new HashMap<>();
    UnaryOperator<Expr> seenFromInside =
        expr -> {
          Expr own = inside.get(expr.position());
          return own != null
              ? own
              : imported.computeIfAbsent(expr.position(), _ -> imported(expr, inner, operands));
        };
    BitSet needed = outer.neededBy(results);
    for (int at = needed.nextSetBit(first); at >= 0; at = needed.nextSetBit(at + 1)) {
      Term term = outer.at(at).term();
      if (!Collections.disjoint(inside.keySet(), term.operands())) {
        List<Expr> own = outer.at(at).operands().stream().map(seenFromInside).toList();
        inside.put(at, inner.add(term.op(), term.type(), own));
      }
    }
    results.replaceAll(seenFromInside);
    Expr repeat = outer.add(new Op.Repeat(inner.build(results)), ScalarType.BOOL, operands);
    List<Expr> last = new ArrayList<>();
    for (Carried part : state) {
      last.add(outer.add(new Op.Part(last.size()), part.current().type(), List.of(repeat)));
    }
    return last;
  }

  private static Expr imported(Expr value, FormulaBuilder inner, List<Expr> operands) {
    if (value.op() instanceof Op.Literal) {
      return inner.add(value.op(), value.type(), List.of());
    }
    operands.add(value);
    return inner.argument(operands.size() - 1, value.type(), value.range());
  }
}

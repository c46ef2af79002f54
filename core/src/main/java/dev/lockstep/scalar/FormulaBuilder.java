package dev.lockstep.scalar;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Grows a formula term by term, sharing equal terms and tracking the range of each integer. */
public final class FormulaBuilder {
  private final List<Expr> exprs = new ArrayList<>();
  private final Map<Term, Expr> known = new HashMap<>();

  private int operations;

  public Expr argument(int index, ScalarType type, Range range) {
    return add(new Op.Argument(index, range), type, List.of());
  }

  public Expr argument(int index, ScalarType type) {
    return argument(index, type, type.range());
  }

  /** A value of which nothing is known, to be bound by {@link Repeats}. */
  public Expr variable(ScalarType type) {
    return argument(-1 - exprs.size(), type);
  }

  /** How many terms have been added, needed or not. */
  public int size() {
    return exprs.size();
  }

  /** How many of those have operands. */
  public int operations() {
    return operations;
  }

  public List<Expr> arguments(List<ScalarType> types) {
    List<Expr> arguments = new ArrayList<>();
    for (ScalarType type : types) {
      arguments.add(argument(arguments.size(), type));
    }
    return arguments;
  }

  public Expr literal(ScalarType type, long value) {
    return type.isFloat()
        ? literal(type, type == ScalarType.F32 ? (double) (float) value : (double) value)
        : add(new Op.Literal(type.wrap(value)), type, List.of());
  }

  public Expr literal(ScalarType type, double value) {
    double rounded = type == ScalarType.F32 ? (float) value : value;
    return type.isFloat()
        ? add(new Op.Literal(Double.doubleToRawLongBits(rounded)), type, List.of())
        : literal(type, (long) value);
  }

  /** Applies {@code formula} to expressions of this builder. */
  public List<Expr> inline(Formula formula, List<Expr> arguments) {
    return formula.replay(
        this,
        (_, term, operands) ->
            term.op() instanceof Op.Argument argument
                ? arguments.get(argument.index())
                : add(term.op(), term.type(), operands));
  }

  /** Adds a term of another formula, given what each of that formula's earlier terms became. */
  public Expr copy(Term term, List<Expr> earlier) {
    return add(term.op(), term.type(), Formula.pick(earlier, term.operands()));
  }

  public Expr add(Op op, ScalarType type, List<Expr> operands) {
    Expr simpler =
        op instanceof Primitive primitive ? Identities.apply(primitive, type, operands) : null;
    if (simpler != null) {
      return simpler;
    }
    if (op.isGuard() && operands.getFirst().is(0)) {
      return operands.get(1);
    }
    List<Integer> positions = new ArrayList<>(operands.size());
    for (Expr operand : operands) {
      positions.add(operand.position());
    }
    Term term = new Term(op, type, List.copyOf(positions));
    Expr expr = known.get(term);
    if (expr == null) {
      Range range = type.isFloat() ? Range.ALL : rangeOf(op, type, operands);
      if (range.min() == range.max() && op instanceof Primitive) {
        return literal(type, range.min());
      }
      expr = new Expr(this, exprs.size(), term, range);
      exprs.add(expr);
      operations += operands.isEmpty() ? 0 : 1;
      known.put(term, expr);
    }
    return expr;
  }

  private static Range rangeOf(Op op, ScalarType type, List<Expr> operands) {
    List<Range> ranges = new ArrayList<>(operands.size());
    for (Expr operand : operands) {
      ranges.add(operand.range());
    }
    Range range =
        switch (op) {
          case Op.Argument argument -> argument.range();
          case Op.Literal literal -> Range.of(literal.bits());
          case Primitive primitive -> primitive.range(ranges);
          case Op.Function function -> function.range(ranges);
          case Op.Check _ -> ranges.get(1);
          case Op.Shortcut _, Op.Escape _, Op.Call _, Op.Lookup _, Op.Repeat _, Op.Part _ ->
              Range.ALL;
        };
    return type.range().contains(range) ? range : type.range();
  }

  Expr at(int position) {
    return exprs.get(position);
  }

  BitSet neededBy(List<Expr> results) {
    BitSet needed = new BitSet();
    for (Expr result : results) {
      needed.set(result.position());
    }
    for (int i = needed.length() - 1; i >= 0; i = needed.previousSetBit(i - 1)) {
      for (int operand : exprs.get(i).term().operands()) {
        needed.set(operand);
      }
    }
    return needed;
  }

  /** The formula that returns {@code results}, less the terms that they do not need. */
  public Formula build(List<Expr> results) {
    BitSet needed = neededBy(results);
    int[] moved = new int[needed.length()];
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < moved.length; i++) {
      if (needed.get(i)) {
        Term term = exprs.get(i).term();
        List<Integer> operands = new ArrayList<>(term.operands());
        operands.replaceAll(operand -> moved[operand]);
        moved[i] = terms.size();
        terms.add(new Term(term.op(), term.type(), List.copyOf(operands)));
      }
    }
    List<Integer> positions = new ArrayList<>();
    List<Range> ranges = new ArrayList<>();
    for (Expr result : results) {
      positions.add(moved[result.position()]);
      ranges.add(result.range());
    }
    return new Formula(terms, positions, ranges);
  }
}

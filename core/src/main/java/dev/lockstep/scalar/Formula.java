package dev.lockstep.scalar;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pure function from scalars to scalars, as a straight line of terms. Formulas compare by
 * structure, so they serve as cache keys, and being flat they are walked without recursion.
 */
@SuppressWarnings("serial") // Its lists are those of List.copyOf.
public final class Formula implements Serializable {
  private final List<Term> terms;
  private final List<Integer> results;
  private final List<Range> resultRanges;
  private final int hash;
  private final boolean constant;

  Formula(List<Term> terms, List<Integer> results, List<Range> resultRanges) {
    this.terms = List.copyOf(terms);
    this.results = List.copyOf(results);
    this.resultRanges = List.copyOf(resultRanges);
    this.hash = 31 * terms.hashCode() + results.hashCode();
    this.constant = !has(op -> op instanceof Op.Argument);
  }

  /** Traces {@code body} over arguments of the given types. */
  public static Formula of(List<ScalarType> arguments, Function<List<Expr>, List<Expr>> body) {
    FormulaBuilder builder = new FormulaBuilder();
    return builder.build(body.apply(builder.arguments(arguments)));
  }

  /** Decides what a term becomes in a new formula, given what its operands became. */
  @FunctionalInterface
  public interface Rewrite {
    Expr apply(FormulaBuilder builder, Term term, List<Expr> operands);
  }

  public Formula rewrite(Rewrite rewrite) {
    FormulaBuilder builder = new FormulaBuilder();
    return builder.build(replay(builder, rewrite));
  }

  /** Adds the rewritten terms to {@code builder}, and returns the results. */
  public List<Expr> replay(FormulaBuilder builder, Rewrite rewrite) {
    List<Expr> values = new ArrayList<>(terms.size());
    for (Term term : terms) {
      values.add(rewrite.apply(builder, term, pick(values, term.operands())));
    }
    return pick(values, results);
  }

  /** Applies it to expressions of another builder. */
  public List<Expr> on(List<Expr> arguments) {
    return arguments.getFirst().builder().inline(this, arguments);
  }

  public List<Expr> on(List<Expr> first, List<Expr> rest) {
    return on(Lists.joined(first, rest));
  }

  /** The formula for just one of the results. */
  public Formula only(int result) {
    if (results.size() == 1) {
      return this;
    }
    FormulaBuilder builder = new FormulaBuilder();
    return builder.build(
        List.of(
            replay(builder, (_, term, x) -> builder.add(term.op(), term.type(), x)).get(result)));
  }

  /** The values at some positions. */
  public static List<Expr> pick(List<Expr> values, List<Integer> positions) {
    List<Expr> picked = new ArrayList<>(positions.size());
    for (int position : positions) {
      picked.add(values.get(position));
    }
    return picked;
  }

  public List<Term> terms() {
    return terms;
  }

  /** The positions of the terms that the formula returns. */
  public List<Integer> results() {
    return results;
  }

  public ScalarType resultType(int result) {
    return terms.get(results.get(result)).type();
  }

  public List<ScalarType> resultTypes() {
    List<ScalarType> types = new ArrayList<>();
    for (int result : results) {
      types.add(terms.get(result).type());
    }
    return types;
  }

  public Range resultRange(int result) {
    return resultRanges.get(result);
  }

  /** A rough count of the machine instructions for one element. */
  public int cost() {
    int cost = 0;
    for (Term term : terms) {
      cost += term.op().cost();
    }
    return cost;
  }

  /** Whether evaluating it can report an error in the data, or throw. */
  public boolean canFail() {
    return has(op -> op instanceof Op.Check || op instanceof Op.Call);
  }

  /** Whether an element may take any time at all, so that {@link #cost} is only a guess. */
  public boolean isUnpredictable() {
    return has(
        op -> op instanceof Op.Repeat || (op instanceof Op.Call call && call.opaque() != null));
  }

  /** The terms that are {@code allowed}, along with all that they are computed from. */
  public BitSet dependingOnlyOn(Predicate<Term> allowed) {
    BitSet found = new BitSet();
    for (int i = 0; i < terms.size(); i++) {
      boolean holds = allowed.test(terms.get(i));
      for (int operand : terms.get(i).operands()) {
        holds &= found.get(operand);
      }
      found.set(i, holds);
    }
    return found;
  }

  public boolean has(Predicate<Op> wanted) {
    for (Term term : terms) {
      if (wanted.test(term.op())) {
        return true;
      }
    }
    return false;
  }

  /** Whether it needs no argument. */
  boolean isConstant() {
    return constant;
  }

  /** Whether it only passes one argument on. */
  public boolean isCopy() {
    return results.size() == 1 && terms.size() == 1 && terms.getFirst().op() instanceof Op.Argument;
  }

  /** The primitive that it is, if it only applies one to its first two arguments. */
  public @Nullable Primitive asPrimitive() {
    List<Term> all = terms();
    boolean isPair =
        all.size() == 3
            && results().equals(List.of(2))
            && all.stream()
                    .filter(
                        term -> term.op() instanceof Op.Argument argument && argument.index() < 2)
                    .count()
                == 2;
    return isPair && all.getLast().op() instanceof Primitive primitive ? primitive : null;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Formula that
            && hash == that.hash
            && terms.equals(that.terms)
            && results.equals(that.results));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** An enum's hash differs from one JVM to the next. */
  private Object readResolve() {
    return new Formula(terms, results, resultRanges);
  }
}

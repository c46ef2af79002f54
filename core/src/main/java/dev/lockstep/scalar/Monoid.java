package dev.lockstep.scalar;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A reduction as data. Its state is a tuple, and partial states can be merged, so lanes, threads
 * and machines all split the work the same way.
 *
 * @param identity from nothing to the state of no elements
 * @param step from a state and then one element of each operand, to a state; elements may come in
 *     any order
 * @param laterStep the same, for a state that has had elements, all of them earlier; it may be
 *     cheaper
 * @param merge from two states to one
 * @param finish from a state to the results
 */
public record Monoid(
    String name, Formula identity, Formula step, Formula laterStep, Formula merge, Formula finish) {

  /** Traces the four parts. {@code identity} sees the elements only to learn their types. */
  public static Monoid of(
      String name,
      List<ScalarType> elements,
      UnaryOperator<List<Expr>> identity,
      BinaryOperator<List<Expr>> step,
      BinaryOperator<List<Expr>> merge,
      Function<List<Expr>, List<Expr>> finish) {
    Formula start = Formula.of(elements, identity);
    List<ScalarType> state = stateOf(start);
    Formula traced = paired(state, elements, step);
    return new Monoid(
        name, start, traced, traced, paired(state, state, merge), Formula.of(state, finish));
  }

  Monoid withLaterStep(List<ScalarType> elements, BinaryOperator<List<Expr>> later) {
    return new Monoid(name, identity, step, paired(state(), elements, later), merge, finish);
  }

  private static Formula paired(
      List<ScalarType> left, List<ScalarType> right, BinaryOperator<List<Expr>> body) {
    List<ScalarType> both = new ArrayList<>(left);
    both.addAll(right);
    return Formula.of(
        both, all -> body.apply(all.subList(0, left.size()), all.subList(left.size(), all.size())));
  }

  private static List<ScalarType> stateOf(Formula identity) {
    List<ScalarType> types = new ArrayList<>();
    for (int i = 0; i < identity.results().size(); i++) {
      types.add(identity.resultType(i));
    }
    return types;
  }

  public List<ScalarType> state() {
    return stateOf(identity);
  }

  /**
   * Runs this monoid and {@code other} side by side.
   *
   * @param elements the types of this monoid's elements and then the other's
   * @param split how many of them are this monoid's
   */
  public Monoid alongside(Monoid other, List<ScalarType> elements, int split) {
    int width = state().size();
    return of(
            name + ", " + other.name,
            elements,
            x -> joined(apply(identity, x), apply(other.identity, x)),
            sideBySide(step, other.step, width, split),
            sideBySide(merge, other.merge, width, width),
            s -> joined(apply(finish, s.subList(0, width)), apply(other.finish, tail(s, width))))
        .withLaterStep(elements, sideBySide(laterStep, other.laterStep, width, split));
  }

  private static BinaryOperator<List<Expr>> sideBySide(
      Formula first, Formula second, int leftSplit, int rightSplit) {
    return (a, b) ->
        joined(
            applyToBoth(first, a.subList(0, leftSplit), b.subList(0, rightSplit)),
            applyToBoth(second, tail(a, leftSplit), tail(b, rightSplit)));
  }

  private static List<Expr> apply(Formula formula, List<Expr> arguments) {
    return arguments.getFirst().builder().inline(formula, arguments);
  }

  private static List<Expr> applyToBoth(Formula formula, List<Expr> left, List<Expr> right) {
    return apply(formula, joined(left, right));
  }

  private static List<Expr> tail(List<Expr> list, int from) {
    return list.subList(from, list.size());
  }

  private static List<Expr> joined(List<Expr> left, List<Expr> right) {
    List<Expr> both = new ArrayList<>(left);
    both.addAll(right);
    return both;
  }
}

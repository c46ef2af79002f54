package dev.lockstep.scalar;

import static dev.lockstep.scalar.Lists.joined;

import java.io.Serializable;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * A reduction as data. Its state is a tuple, and partial states can be merged, so lanes, threads
 * and machines all split the work the same way.
 *
 * <p>The last operands may be parameters, which are the same for every element. All but {@code
 * finish} are given one element of each operand after their own arguments, to find them.
 *
 * @param identity to the state of no elements
 * @param merge from two states to one
 * @param finish from a state to the results
 * @param commutes whether elements may be taken in any order, and inside a single loop
 * @param isExact whether it gives the same result however its elements are grouped
 */
public record Monoid(
    String name,
    Formula identity,
    Steps steps,
    Formula merge,
    Formula finish,
    boolean commutes,
    boolean isExact)
    implements Serializable {

  /**
   * Ways from a state, and then one element of each operand, to the next state. The more a caller
   * can promise, the cheaper the step may be.
   *
   * @param any needs no promise
   * @param head how many elements a state must take by {@code any} before the others apply
   * @param later for elements in any order
   * @param laterInOrder for an element that comes after all those in the state
   */
  public record Steps(Formula any, int head, Formula later, Formula laterInOrder)
      implements Serializable {
    /** Any head is either this long or cannot change a result, so siblings do not disturb it. */
    public static final int MAX_HEAD = 8;
  }

  /** Traces the four parts. {@code identity} sees the elements only to learn their types. */
  static Monoid of(
      String name,
      List<ScalarType> elements,
      UnaryOperator<List<Expr>> identity,
      BinaryOperator<List<Expr>> step,
      BinaryOperator<List<Expr>> merge,
      UnaryOperator<List<Expr>> finish) {
    Formula start = Formula.of(elements, identity);
    List<ScalarType> state = start.resultTypes();
    Formula any = paired(state, elements, step);
    return new Monoid(
        name,
        start,
        new Steps(any, 0, any, any),
        paired(state, state, merge),
        Formula.of(state, finish),
        true,
        hasNoFloats(state));
  }

  /**
   * A user's associative operator on tuples. The operands are a tuple's parts, then the identity's,
   * and then the operator's own parameters.
   *
   * @param operator from two tuples and its parameters to one tuple
   */
  public static Monoid of(String name, Formula operator, List<ScalarType> parameters) {
    List<ScalarType> state = operator.resultTypes();
    int width = state.size();
    List<ScalarType> elements = joined(joined(state, state), parameters);
    Formula step =
        paired(
            state,
            elements,
            (s, x) -> operator.on(joined(joined(s, x.subList(0, width)), tail(x, 2 * width))));
    return new Monoid(
        name,
        Formula.of(elements, x -> x.subList(width, 2 * width)),
        new Steps(step, 0, step, step),
        paired(
            joined(state, state), elements, (s, x) -> operator.on(joined(s, tail(x, 2 * width)))),
        Formula.of(state, s -> s),
        Symmetry.commutes(operator),
        hasNoFloats(state));
  }

  /** With some parts of its state for results, so that they can be merged elsewhere. */
  public Monoid giving(List<Integer> parts) {
    return new Monoid(
        name,
        identity,
        steps,
        merge,
        Formula.of(state(), state -> Formula.pick(state, parts)),
        commutes,
        isExact);
  }

  /** For one that picks an element, and so rounds nothing. */
  Monoid exact() {
    return new Monoid(name, identity, steps, merge, finish, commutes, true);
  }

  Monoid inOrder() {
    return new Monoid(name, identity, steps, merge, finish, false, isExact);
  }

  /** With a cheaper step for after the first {@link Steps#MAX_HEAD} elements. */
  Monoid withLaterStep(List<ScalarType> elements, BinaryOperator<List<Expr>> step) {
    Formula later = paired(state(), elements, step);
    return new Monoid(
        name,
        identity,
        new Steps(steps.any, Steps.MAX_HEAD, later, later),
        merge,
        finish,
        commutes,
        isExact);
  }

  /** With a cheaper step, of the same result, for elements that follow the first in order. */
  Monoid withOrderedStep(List<ScalarType> elements, BinaryOperator<List<Expr>> step) {
    return new Monoid(
        name,
        identity,
        new Steps(steps.any, 1, steps.any, paired(state(), elements, step)),
        merge,
        finish,
        commutes,
        isExact);
  }

  /** A monoid with parameters takes its identity from them. */
  public boolean hasParameters() {
    return !identity.isConstant();
  }

  private static boolean hasNoFloats(List<ScalarType> state) {
    return state.stream().noneMatch(ScalarType::isFloat);
  }

  public List<ScalarType> state() {
    return identity.resultTypes();
  }

  /**
   * Runs this monoid and {@code other} side by side.
   *
   * @param elements the types of this monoid's elements and then the other's
   * @param split how many of them are this monoid's
   */
  public Monoid alongside(Monoid other, List<ScalarType> elements, int split) {
    int width = state().size();
    List<ScalarType> state = joined(state(), other.state());
    BinaryOperator<Formula> both =
        (first, second) -> paired(state, elements, sideBySide(first, second, width, split));
    return new Monoid(
        name + ", " + other.name,
        Formula.of(elements, x -> joined(identity.on(x), other.identity.on(tail(x, split)))),
        new Steps(
            both.apply(steps.any, other.steps.any),
            Math.max(steps.head, other.steps.head),
            both.apply(steps.later, other.steps.later),
            both.apply(steps.laterInOrder, other.steps.laterInOrder)),
        paired(
            joined(state, state),
            elements,
            (states, x) -> {
              List<Expr> a = states.subList(0, state.size());
              List<Expr> b = tail(states, state.size());
              return joined(
                  merge.on(joined(joined(a.subList(0, width), b.subList(0, width)), x)),
                  other.merge.on(joined(joined(tail(a, width), tail(b, width)), tail(x, split))));
            }),
        Formula.of(
            state, s -> joined(finish.on(s.subList(0, width)), other.finish.on(tail(s, width)))),
        commutes && other.commutes,
        isExact && other.isExact);
  }

  private static Formula paired(
      List<ScalarType> left, List<ScalarType> right, BinaryOperator<List<Expr>> body) {
    return Formula.of(
        joined(left, right),
        all -> body.apply(all.subList(0, left.size()), tail(all, left.size())));
  }

  private static BinaryOperator<List<Expr>> sideBySide(
      Formula first, Formula second, int leftSplit, int rightSplit) {
    return (a, b) ->
        joined(
            first.on(joined(a.subList(0, leftSplit), b.subList(0, rightSplit))),
            second.on(joined(tail(a, leftSplit), tail(b, rightSplit))));
  }

  private static List<Expr> tail(List<Expr> list, int from) {
    return list.subList(from, list.size());
  }
}

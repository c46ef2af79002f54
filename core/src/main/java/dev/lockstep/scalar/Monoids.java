package dev.lockstep.scalar;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The built-in reductions. */
public enum Monoids {
  SUM,
  /** From -0.0, the one float that changes nothing when it is added. */
  SIGNED_SUM,
  PROD,
  MIN,
  MAX,
  /** For floats: the result of {@link #MIN}, with a cheaper step and a dearer start and finish. */
  MIN_OF_MANY,
  MAX_OF_MANY,
  NANMIN,
  NANMAX,
  /** Takes each value with its position. The first of equals wins, and NaN beats everything. */
  ARGMIN,
  ARGMAX,
  /** As {@link #ARGMIN}, but skips NaN, and gives -1 if nothing else was there. */
  NANARGMIN,
  NANARGMAX,
  /** The sum of squared deviations from the mean. */
  DEVIATIONS,
  NANDEVIATIONS,
  /** For scans of floats: a sum in doubles, which never steps back while its terms are positive. */
  RUNNING_SUM,
  /** The first element, or zero if there is none. Like the next three, it does not commute. */
  FIRST,
  LAST,
  /** The last element, for where there always is one. */
  REPLACE,
  /** Takes each value with a flag: the last flagged value, or if there is none the last value. */
  LAST_FLAGGED;

  private static final Map<Key, Monoid> TRACED = new ConcurrentHashMap<>();

  private record Key(Monoids kind, List<ScalarType> elements) {}

  /** This reduction over elements of the given types. */
  public Monoid over(ScalarType... elements) {
    return TRACED.computeIfAbsent(new Key(this, List.of(elements)), key -> trace(key.elements()));
  }

  private Monoid trace(List<ScalarType> types) {
    return switch (this) {
      case SUM -> folding(types, x -> x.constant(0), Expr::plus);
      case SIGNED_SUM -> folding(types, x -> x.constant(-0.0), Expr::plus);
      case PROD -> folding(types, x -> x.constant(1), Expr::times);
      case MIN -> folding(types, Expr::highest, Expr::min).exact();
      case MAX -> folding(types, Expr::lowest, Expr::max).exact();
      case MIN_OF_MANY -> comparing(types, true).exact();
      case MAX_OF_MANY -> comparing(types, false).exact();
      case NANMIN -> folding(types, Monoids::nan, skippingNaN(Expr::min)).exact();
      case NANMAX -> folding(types, Monoids::nan, skippingNaN(Expr::max)).exact();
      case ARGMIN ->
          locating(types, Expr::highest, (x, best) -> best.le(x).not().and(isNumber(best)), false);
      case ARGMAX ->
          locating(types, Expr::lowest, (x, best) -> x.le(best).not().and(isNumber(best)), false);
      case NANARGMIN ->
          locating(types, Monoids::nan, (x, best) -> best.le(x).not().and(isNumber(x)), true);
      case NANARGMAX ->
          locating(types, Monoids::nan, (x, best) -> x.le(best).not().and(isNumber(x)), true);
      case DEVIATIONS -> Moments.deviations(label(), types, false);
      case NANDEVIATIONS -> Moments.deviations(label(), types, true);
      case RUNNING_SUM -> runningSum(types);
      case FIRST -> choosing(types, (before, _) -> before.not());
      case LAST -> choosing(types, (_, after) -> after);
      case LAST_FLAGGED -> choosing(types, (before, after) -> after.or(before.not()));
      case REPLACE -> folding(types, x -> x.constant(0), (_, later) -> later).inOrder();
    };
  }

  private String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  private Monoid folding(
      List<ScalarType> types, UnaryOperator<Expr> identity, BinaryOperator<Expr> op) {
    BinaryOperator<List<Expr>> combine = (a, b) -> List.of(op.apply(a.getFirst(), b.getFirst()));
    return Monoid.of(
        label(), types, x -> List.of(identity.apply(x.getFirst())), combine, combine, s -> s);
  }

  /**
   * An exact minimum is one long chain of instructions, so this uses a plain comparison and mends
   * what that misses. It cannot tell the zeros apart, but a minimum is negative if any element is,
   * and a maximum only if all are. Nor does it see NaN, but a sum of magnitudes does.
   */
  private static Monoid comparing(List<ScalarType> types, boolean least) {
    BinaryOperator<Expr> signs = least ? Expr::or : Expr::and;
    BinaryOperator<List<Expr>> merge =
        (a, b) ->
            List.of(
                (least ? b.get(0).lt(a.get(0)) : b.get(0).gt(a.get(0))).select(b.get(0), a.get(0)),
                signs.apply(a.get(1).bits(), b.get(1).bits()).asFloat(),
                a.get(2).plus(b.get(2)));
    return Monoid.of(
        least ? "min" : "max",
        types,
        x -> {
          Expr worst = least ? x.get(0).highest() : x.get(0).lowest();
          return List.of(worst, worst, worst.constant(0));
        },
        (state, x) -> merge.apply(state, List.of(x.get(0), x.get(0), x.get(0).abs())),
        merge,
        state ->
            List.of(
                state.get(2).isNaN().select(state.get(2), state.get(0).copySign(state.get(1)))));
  }

  /**
   * The state is the carry, and the sum since. A run's last result is then the very carry of the
   * next run, so rounding cannot put a dip between them.
   */
  private static Monoid runningSum(List<ScalarType> types) {
    return Monoid.of(
        "sum",
        types,
        x -> Collections.nCopies(2, x.getFirst().builder().literal(ScalarType.F64, 0)),
        (s, x) -> List.of(s.get(0), s.get(1).plus(x.getFirst().to(ScalarType.F64))),
        (a, b) ->
            List.of(a.get(0).plus(a.get(1)).plus(b.get(0).plus(b.get(1))), a.get(1).constant(0)),
        s -> List.of(s.get(0).plus(s.get(1)).to(types.getFirst())));
  }

  /**
   * The state is a value's bits and its flag, and the flags decide whether the later of two wins.
   */
  private Monoid choosing(List<ScalarType> types, BinaryOperator<Expr> laterWins) {
    boolean floats = types.getFirst().isFloat();
    UnaryOperator<Expr> held = value -> floats ? value.bits() : value;
    BinaryOperator<List<Expr>> merge =
        (a, b) ->
            List.of(
                laterWins.apply(a.get(1), b.get(1)).selectWithoutBranch(b.get(0), a.get(0)),
                a.get(1).or(b.get(1)));
    return Monoid.of(
            label(),
            types,
            x ->
                List.of(
                    held.apply(x.getFirst().constant(0)),
                    x.getFirst().builder().literal(ScalarType.BOOL, 0)),
            (s, x) ->
                merge.apply(
                    s,
                    List.of(
                        held.apply(x.getFirst()), x.size() > 1 ? x.get(1) : s.get(1).constant(1))),
            merge,
            s -> List.of(floats ? s.getFirst().asFloat() : s.getFirst()))
        .inOrder();
  }

  /** The state is the best value and its position. */
  private Monoid locating(
      List<ScalarType> types,
      UnaryOperator<Expr> worst,
      BinaryOperator<Expr> beats,
      boolean skipsNaN) {
    BinaryOperator<List<Expr>> merge =
        (a, b) -> {
          Expr winsTie = beats.apply(a.get(0), b.get(0)).not().and(b.get(1).lt(a.get(1)));
          return pick(beats.apply(b.get(0), a.get(0)).or(winsTie), b, a);
        };
    return Monoid.of(
            label(),
            types,
            x -> List.of(worst.apply(x.get(0)), x.get(1).highest()),
            merge,
            merge,
            best ->
                List.of(
                    (skipsNaN
                            ? best.get(0).isNaN().select(best.get(1).constant(-1), best.get(1))
                            : best.get(1))
                        .to(ScalarType.I64)))
        .withOrderedStep(types, (best, x) -> pick(beats.apply(x.get(0), best.get(0)), x, best))
        .exact();
  }

  private static List<Expr> pick(Expr condition, List<Expr> yes, List<Expr> no) {
    return List.of(
        condition.select(yes.get(0), no.get(0)), condition.select(yes.get(1), no.get(1)));
  }

  private static BinaryOperator<Expr> skippingNaN(BinaryOperator<Expr> op) {
    return (a, b) -> a.isNaN().select(b, b.isNaN().select(a, op.apply(a, b)));
  }

  private static Expr isNumber(Expr x) {
    return x.type().isFloat() ? x.eq(x) : x.builder().literal(ScalarType.BOOL, 1);
  }

  private static Expr nan(Expr like) {
    return like.constant(Double.NaN);
  }
}

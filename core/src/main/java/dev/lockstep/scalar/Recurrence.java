package dev.lockstep.scalar;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * A scan as formulas. Each takes its states and then one element of every operand, the first of
 * which tells where to start again if the scan is segmented.
 *
 * @param step to the next state, for the total of a run of elements
 * @param merge from a carry and a run's total to the next carry
 * @param turn to the next state, and then the results for the element
 */
public record Recurrence(
    String name, Formula identity, Formula step, Formula merge, Formula turn, boolean segmented) {

  /**
   * The monoid's running value, of which only the {@code wanted} results are given.
   *
   * @param overlapped whether several runs will be stepped side by side
   */
  public static Recurrence of(
      Monoid monoid,
      List<ScalarType> operands,
      boolean segmented,
      boolean exclusive,
      boolean overlapped,
      List<Integer> wanted) {
    Tracer tracer = new Tracer(monoid, operands, segmented, overlapped);
    return new Recurrence(
        monoid.name(),
        tracer.trace(
            0,
            (_, x) ->
                tracer.withFlag(
                    tracer.identity(x), x.getFirst().builder().literal(ScalarType.BOOL, 0))),
        tracer.trace(
            1,
            (s, x) ->
                tracer.withFlag(
                    tracer.step(tracer.restarted(s, x.getFirst(), x), x),
                    segmented ? s.getLast().or(x.getFirst()) : s.getLast())),
        tracer.trace(2, tracer::merge),
        tracer.trace(
            1,
            (s, x) -> {
              List<Expr> before = tracer.restarted(s, x.getFirst(), x);
              List<Expr> after = tracer.step(before, x);
              List<Expr> results = tracer.withFlag(after, s.getLast());
              results.addAll(Formula.pick(monoid.finish().on(exclusive ? before : after), wanted));
              return results;
            }),
        segmented);
  }

  public List<ScalarType> state() {
    return identity.resultTypes();
  }

  /** A segmented state ends in a flag: whether it has started again, and so forgets the carry. */
  private record Tracer(
      Monoid monoid, List<ScalarType> operands, boolean segmented, boolean overlapped) {
    Formula trace(int states, BinaryOperator<List<Expr>> body) {
      List<ScalarType> types = new ArrayList<>();
      for (int i = 0; i < states; i++) {
        types.addAll(withFlag(monoid.state(), ScalarType.BOOL));
      }
      int split = types.size();
      types.addAll(operands);
      return Formula.of(
          types, all -> body.apply(all.subList(0, split), all.subList(split, all.size())));
    }

    <T> List<T> withFlag(List<T> state, T flag) {
      List<T> whole = new ArrayList<>(state);
      if (segmented) {
        whole.add(flag);
      }
      return whole;
    }

    private List<Expr> elements(List<Expr> x) {
      return x.subList(segmented ? 1 : 0, x.size());
    }

    List<Expr> identity(List<Expr> x) {
      return monoid.identity().on(elements(x));
    }

    List<Expr> step(List<Expr> state, List<Expr> x) {
      return monoid.steps().any().on(state, elements(x));
    }

    /** The monoid's own state, or its identity where the flag holds. */
    List<Expr> restarted(List<Expr> state, Expr flag, List<Expr> x) {
      List<Expr> own = new ArrayList<>(state.subList(0, monoid.state().size()));
      for (int i = 0; segmented && i < own.size(); i++) {
        own.set(i, choose(flag, identity(x).get(i), own.get(i)));
      }
      return own;
    }

    /** A float's trip through an integer register is long, unless other runs fill the wait. */
    private Expr choose(Expr flag, Expr yes, Expr no) {
      return overlapped || !yes.type().isFloat()
          ? flag.selectWithoutBranch(yes, no)
          : flag.select(yes, no);
    }

    List<Expr> merge(List<Expr> states, List<Expr> x) {
      List<Expr> total = states.subList(states.size() / 2, states.size());
      List<Expr> both = restarted(states, total.getLast(), x);
      both.addAll(total.subList(0, monoid.state().size()));
      Expr restarts =
          segmented ? states.get(states.size() / 2 - 1).or(total.getLast()) : total.getLast();
      return withFlag(monoid.merge().on(both, elements(x)), restarts);
    }
  }
}

package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A formula with the addresses of its arguments and results: what a generated method computes.
 *
 * @param foldLanes if not 0, the results replace the first arguments, as {@link FoldEmitter} says.
 *     The formula then returns those arguments as well, so that no simplification drops them
 */
record Segment(Formula formula, List<Address> arguments, List<Address> results, int foldLanes) {

  boolean folds() {
    return foldLanes > 0;
  }

  /** For a fold, the term that reads each part of the state. */
  List<Integer> stateTerms() {
    return formula.results().subList(results.size(), 2 * results.size());
  }

  /** The term for each of {@link #results}. */
  List<Integer> resultTerms() {
    return formula.results().subList(0, results.size());
  }

  List<Term> terms() {
    return formula.terms();
  }

  /** The terms that are the same for the whole strip, and so are computed before the loop. */
  BitSet invariants() {
    BitSet invariant = new BitSet();
    for (int i = 0; i < terms().size(); i++) {
      Term term = terms().get(i);
      boolean same =
          !(term.op() instanceof Op.Argument argument) || arguments.get(argument.index()).uniform();
      for (int operand : term.operands()) {
        same &= invariant.get(operand);
      }
      invariant.set(i, same);
    }
    return invariant;
  }

  /** The same with every shortcut replaced by its general value. */
  Segment general() {
    Formula general =
        formula.rewrite((builder, term, operands) ->
            term.op() instanceof Op.Shortcut
                ? operands.getLast()
                : builder.add(term.op(), term.type(), operands));
    return new Segment(general, arguments, results, foldLanes);
  }

  boolean hasShortcuts() {
    for (Term term : terms()) {
      if (term.op() instanceof Op.Shortcut) {
        return true;
      }
    }
    return false;
  }

  /** Whether a result is just the argument at its own address. */
  boolean isInPlaceAlready(int result) {
    return terms().get(formula.results().get(result)).op() instanceof Op.Argument argument
        && arguments.get(argument.index()).equals(results.get(result));
  }

  /** How many slots its frame needs. */
  int slots() {
    int count = 0;
    for (Address address : addresses()) {
      count = Math.max(count, address.slot() + 1);
    }
    return count;
  }

  int farthest() {
    int distance = 0;
    for (Address address : addresses()) {
      distance = Math.max(distance, address.distance());
    }
    return distance;
  }

  private List<Address> addresses() {
    List<Address> all = new ArrayList<>(arguments);
    all.addAll(results);
    return all;
  }

  /** The element type of each slot that it really reads or writes. */
  Map<Integer, ScalarType> slotTypes() {
    Map<Integer, ScalarType> types = new TreeMap<>();
    for (Term term : terms()) {
      if (term.op() instanceof Op.Argument argument) {
        types.put(arguments.get(argument.index()).slot(), term.type());
      }
    }
    for (int i = 0; i < results.size(); i++) {
      types.put(results.get(i).slot(), formula.resultType(i));
    }
    return types;
  }
}

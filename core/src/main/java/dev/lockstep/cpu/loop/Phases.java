package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Term;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A segment's terms, sorted into phases that need different kinds of pass. Lookups and opaque calls
 * run as scalar code and each inner loop runs apart, so that everything between them is vector
 * code.
 *
 * @param starts the first term of each phase but the first
 */
record Phases(Segment sorted, BitSet starts) {
  /** Phases go round these kinds, and each term joins the earliest of its kind that it can. */
  private static final int VECTOR = 0;

  private static final int SCALAR = 1;
  private static final int REPEAT = 2;
  private static final int KINDS = 3;

  private static final int SLIGHT = 2;

  static Phases of(Segment segment) {
    if (segment.terms().size() <= Splitter.MAX_OPERATIONS
        && !segment.formula().has(op -> kind(op) != VECTOR)) {
      return new Phases(segment, new BitSet());
    }
    List<Term> terms = segment.terms();
    long[] keys = keys(segment);
    int[] places = places(segment);
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> values = Arrays.asList(new Expr[terms.size()]);
    IntStream.range(0, terms.size())
        .boxed()
        .sorted(
            Comparator.<Integer>comparingLong(term -> keys[term])
                .thenComparingInt(term -> places[term]))
        .forEachOrdered(term -> values.set(term, builder.copy(terms.get(term), values)));
    Segment sorted = segment.with(builder.build(Formula.pick(values, segment.formula().results())));
    return new Phases(sorted, starts(sorted));
  }

  /** Work that needs only arguments waits until its first use, so that no cut has to carry it. */
  private static int[] places(Segment segment) {
    List<Term> terms = segment.terms();
    BitSet work = segment.work();
    int[] places = IntStream.range(0, terms.size()).toArray();
    for (int user = terms.size() - 1; user >= 0; user--) {
      for (int operand : terms.get(user).operands()) {
        if (work.get(operand) && terms.get(operand).operands().stream().noneMatch(work::get)) {
          places[operand] = user;
        }
      }
    }
    return places;
  }

  private static BitSet starts(Segment sorted) {
    long[] keys = keys(sorted);
    List<List<Integer>> phases =
        List.copyOf(
            sorted.work().stream()
                .boxed()
                .collect(
                    Collectors.groupingBy(term -> keys[term], TreeMap::new, Collectors.toList()))
                .values());
    BitSet starts = new BitSet();
    for (int i = 1; i < phases.size(); i++) {
      int before = kind(sorted, phases.get(i - 1));
      int after = kind(sorted, phases.get(i));
      boolean joins =
          Math.max(before, after) == SCALAR
              && (isSlight(sorted, phases.get(i - 1)) || isSlight(sorted, phases.get(i)));
      starts.set(phases.get(i).getFirst(), !joins);
    }
    return starts;
  }

  /** Whether it is vector work that takes less time as scalar code than a pass of its own would. */
  private static boolean isSlight(Segment segment, List<Integer> phase) {
    return kind(segment, phase) == VECTOR
        && phase.stream().mapToInt(term -> segment.terms().get(term).op().cost()).sum() <= SLIGHT;
  }

  private static int kind(Segment segment, List<Integer> phase) {
    return kind(segment.terms().get(phase.getFirst()).op());
  }

  /** Each term's phase, and then which inner loop it belongs to. */
  private static long[] keys(Segment segment) {
    List<Term> terms = segment.terms();
    long[] keys = new long[terms.size()];
    for (int at = 0; at < keys.length; at++) {
      Term term = terms.get(at);
      if (term.op() instanceof Op.Part) {
        keys[at] = keys[term.operands().getFirst()];
        continue;
      }
      long phase = 0;
      for (int operand : term.operands()) {
        // All that touches a fold's state comes last.
        boolean isState = segment.folds() && segment.stateTerms().contains(operand);
        phase =
            Math.max(phase, isState ? (long) KINDS * keys.length : keys[operand] >> Integer.SIZE);
      }
      int kind = kind(term.op());
      phase += kind == REPEAT ? 1 : 0;
      phase += Math.floorMod(kind - phase, KINDS);
      keys[at] = phase << Integer.SIZE | (kind == REPEAT ? at : 0);
    }
    return keys;
  }

  private static int kind(Op op) {
    return op instanceof Op.Repeat ? REPEAT : Segment.hasNoVectorForm(op) ? SCALAR : VECTOR;
  }
}

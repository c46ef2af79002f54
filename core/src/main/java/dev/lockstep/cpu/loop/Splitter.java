package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Cuts a long formula into segments that hand values on through strips of scratch. The JIT compiles
 * short loops far sooner, and a core overlaps more of their iterations.
 */
final class Splitter {
  static final int MAX_OPERATIONS = 64;

  /** A mask takes several instructions to store and to load. */
  private static final int MASK_WEIGHT = 2;

  private final Segment whole;
  private final List<Term> terms;

  private final BitSet work;
  private final int[] lastUse;
  private final Passes passes;

  /** The whole's arguments, and then each value that has been handed on. */
  private final List<Address> arguments;

  private final int[] argumentOf;

  /** The term that is in each strip of scratch. */
  private final List<Integer> holders = new ArrayList<>();

  private Splitter(Segment whole, Passes passes) {
    this.whole = whole;
    this.terms = whole.terms();
    this.work = whole.work();
    this.lastUse = new int[terms.size()];
    this.argumentOf = new int[terms.size()];
    this.passes = passes;
    this.arguments = new ArrayList<>(whole.arguments());
    for (int i = 0; i < terms.size(); i++) {
      for (int operand : terms.get(i).operands()) {
        lastUse[operand] = i;
      }
    }
    // Only the last segment stores results, since a result may share its memory with an argument.
    for (int result : whole.formula().results()) {
      lastUse[result] = terms.size();
    }
  }

  static List<Segment> split(Segment whole, Passes passes) {
    Phases phases = Phases.of(whole);
    Splitter splitter = new Splitter(phases.sorted(), passes);
    int end = splitter.terms.size();
    int fold = whole.folds() ? splitter.startOfFold() : end;
    List<Segment> segments = new ArrayList<>();
    for (int from = 0; from < fold; ) {
      int next = phases.starts().nextSetBit(from + 1);
      int to = splitter.cutAfter(from, next < 0 ? fold : Math.min(next, fold));
      segments.add(splitter.segment(from, to));
      from = to;
    }
    if (fold < end) {
      segments.add(splitter.segment(fold, end));
    }
    return segments;
  }

  /**
   * A fold's last segment holds all that touches the state. What comes before joins it, unless that
   * is long or may leave the vector form, which a fold cannot do half way.
   */
  private int startOfFold() {
    List<Integer> state = whole.stateTerms();
    boolean plain = true;
    int start = 0;
    for (;
        start < terms.size() && Collections.disjoint(terms.get(start).operands(), state);
        start++) {
      Op op = terms.get(start).op();
      plain &= !(op.isGuard() || op instanceof Op.Lookup || op instanceof Op.Repeat);
    }
    return plain && work.get(0, start).cardinality() <= MAX_OPERATIONS / 4 ? 0 : start;
  }

  /** Among the cuts that leave a fair-sized segment, the one that the fewest values cross. */
  private int cutAfter(int from, int end) {
    int remaining = work.get(from, end).cardinality();
    // Math functions need many constants, so more than one in a loop runs short of registers.
    boolean plain =
        remaining <= 2 * MAX_OPERATIONS
            && terms.subList(from, end).stream().noneMatch(term -> term.op() == Primitive.FMA);
    if (plain
        || remaining <= MAX_OPERATIONS
        || terms.get(work.previousSetBit(end - 1)).op() instanceof Op.Part) {
      return end;
    }
    int best = from;
    int fewest = Integer.MAX_VALUE;
    int at = from;
    for (int count = 1;
        count <= Math.min(MAX_OPERATIONS, remaining - MAX_OPERATIONS / 4);
        count++) {
      at = work.nextSetBit(at) + 1;
      int crossing = 0;
      for (int term : crossing(from, at)) {
        crossing += terms.get(term).type() == ScalarType.BOOL ? MASK_WEIGHT : 1;
      }
      if (count >= MAX_OPERATIONS / 2 && crossing <= fewest) {
        best = at;
        fewest = crossing;
      }
    }
    return best;
  }

  /** A short mask would be stored as bools one lane at a time. */
  private ScalarType storedType(int term) {
    return terms.get(term).type() == ScalarType.BOOL ? ScalarType.I32 : terms.get(term).type();
  }

  private List<Integer> crossing(int from, int to) {
    List<Integer> crossing = new ArrayList<>();
    for (int i = from; i < to; i++) {
      if (work.get(i) && lastUse[i] >= to) {
        crossing.add(i);
      }
    }
    return crossing;
  }

  private Segment segment(int from, int to) {
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> values = Arrays.asList(new Expr[to]);
    for (int i = 0; i < to; i++) {
      Term term = terms.get(i);
      if (i >= from || !work.get(i)) {
        values.set(i, builder.copy(term, values));
      } else if (lastUse[i] >= from) {
        values.set(i, builder.argument(argumentOf[i], storedType(i)).to(term.type()));
      }
    }
    if (to == terms.size()) {
      return whole.with(builder.build(Formula.pick(values, whole.formula().results())), arguments);
    }
    List<Integer> handedOn = crossing(from, to);
    List<Address> before = List.copyOf(arguments);
    for (int term : handedOn) {
      argumentOf[term] = arguments.size();
      arguments.add(stripFor(term, to));
    }
    return new Segment(
        builder.build(
            handedOn.stream().map(term -> values.get(term).to(storedType(term))).toList()),
        before,
        List.copyOf(arguments.subList(before.size(), arguments.size())),
        Storing.IN_PLACE);
  }

  /**
   * Takes over the strip of a value that is last used before {@code cut}, to keep scratch small.
   */
  private Address stripFor(int term, int cut) {
    ScalarType type = storedType(term);
    for (int earlier : holders) {
      if (lastUse[earlier] < cut && storedType(earlier) == type) {
        holders.set(holders.indexOf(earlier), term);
        return arguments.get(argumentOf[earlier]);
      }
    }
    holders.add(term);
    return passes.strip(type);
  }
}

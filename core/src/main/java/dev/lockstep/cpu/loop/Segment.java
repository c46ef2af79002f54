package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A formula with the addresses of its arguments and results: what a generated method computes. */
record Segment(Formula formula, List<Address> arguments, List<Address> results, Storing storing) {

  Segment with(Formula other) {
    return with(other, arguments);
  }

  Segment with(Formula other, List<Address> addresses) {
    return new Segment(other, List.copyOf(addresses), results, storing);
  }

  /** For one element a stream is as good as a uniform, and only work on streams is split. */
  Segment forOne() {
    return with(formula, arguments.stream().map(Address::asStream).toList());
  }

  boolean folds() {
    return foldLanes() > 0;
  }

  /** Zero unless it folds. */
  int foldLanes() {
    return switch (storing) {
      case Storing.Folded fold -> fold.lanes();
      case Storing.Scanned scan -> scan.lanes();
      default -> 0;
    };
  }

  /** Whether each element needs what the one before it stored, so that it cannot be split. */
  boolean isSequential() {
    return storing instanceof Storing.Scanned || storing instanceof Storing.Scattered;
  }

  /** The term that reads each part of the state. */
  List<Integer> stateTerms() {
    return formula
        .results()
        .subList(
            results.size(),
            results.size() + (storing instanceof Storing.Updating state ? state.parts() : 0));
  }

  /** The term for each of {@link #results}. */
  List<Integer> resultTerms() {
    return formula.results().subList(0, results.size());
  }

  List<Term> terms() {
    return formula.terms();
  }

  /** The terms that are the same for the whole strip. */
  BitSet uniforms() {
    return formula.dependingOnlyOn(this::isUniform);
  }

  /**
   * Those of them that any form of the loop can compute before it starts. None needs a branch, for
   * which the JIT would discard a vector form on the day that it first went the other way.
   */
  BitSet invariants() {
    return formula.dependingOnlyOn(term -> isUniform(term) && isStraight(term.op()));
  }

  private static boolean isStraight(Op op) {
    return op instanceof Primitive primitive
        ? !primitive.isComparison() && primitive != Primitive.SELECT
        : op instanceof Op.Argument || op instanceof Op.Literal;
  }

  private boolean isUniform(Term term) {
    return !(term.op() instanceof Op.Argument argument)
        || arguments.get(argument.index()).uniform()
        || term.type() == ScalarType.REFERENCE;
  }

  /** The terms that do work in the loop. Any other is simply repeated where it is needed. */
  BitSet work() {
    BitSet work = invariants();
    work.flip(0, terms().size());
    for (int i = 0; i < terms().size(); i++) {
      if (terms().get(i).op() instanceof Op.Argument) {
        work.clear(i);
      }
    }
    return work;
  }

  /** A vector gather is slower than scalar loads on AVX2. */
  static boolean hasNoVectorForm(Op op) {
    return op instanceof Op.Lookup || (op instanceof Op.Call call && call.opaque() != null);
  }

  /** Why it has no vector form, or null. */
  @Nullable String scalarReason() {
    if (storing instanceof Storing.Scattered) {
      return "it scatters";
    }
    if (storing instanceof Storing.Scanned scan && !hasVectorsAcross(scan)) {
      return "each step needs the one before";
    }
    if (!formula.has(Segment::hasNoVectorForm)) {
      return null;
    }
    return formula.has(op -> op instanceof Op.Lookup) ? "it looks up a table" : "it calls a lambda";
  }

  /**
   * A scan's vectors run across its lanes, and cannot leave off half way. A short vector of a
   * narrow type reads ahead, for which only a forward scan of enough lanes leaves room.
   */
  private boolean hasVectorsAcross(Storing.Scanned scan) {
    boolean narrow =
        terms().stream()
            .anyMatch(term ->
                term.op() instanceof Op.Argument
                    && term.type().isInteger()
                    && term.type().bits() < Integer.SIZE);
    return scan.lanes() % (narrow ? 8 : 4) == 0
        && !(narrow && scan.backwards())
        && !formula.has(op -> op.isGuard() || op instanceof Op.Repeat);
  }

  /** The position of its inner loop, or -1. */
  int repeatTerm() {
    int at = terms().size() - 1;
    while (at >= 0 && !(terms().get(at).op() instanceof Op.Repeat)) {
      at--;
    }
    return at;
  }

  /** The same with every shortcut replaced by its general value. */
  Segment general() {
    Formula general =
        formula.rewrite((builder, term, operands) ->
            term.op() instanceof Op.Shortcut
                ? operands.getLast()
                : builder.add(term.op(), term.type(), operands));
    return with(general);
  }

  /**
   * For the scalar form. The JIT always branches to choose a float, and where a map asks which of
   * two values is less, the data often gives no pattern.
   */
  Segment withFewerBranches() {
    if (!(storing instanceof Storing.InPlace) || terms().stream().noneMatch(this::choosesByOrder)) {
      return this;
    }
    return with(
        formula.rewrite((builder, term, x) ->
            choosesByOrder(term)
                ? x.get(0).selectWithoutBranch(x.get(1), x.get(2))
                : builder.add(term.op(), term.type(), x)));
  }

  private boolean choosesByOrder(Term term) {
    if (term.op() != Primitive.SELECT || !term.type().isFloat()) {
      return false;
    }
    Op condition = terms().get(term.operands().getFirst()).op();
    return condition == Primitive.LT || condition == Primitive.LE;
  }

  boolean hasShortcuts() {
    return formula.has(op -> op instanceof Op.Shortcut);
  }

  /** Whether a result is just the argument at its own address. */
  boolean isInPlaceAlready(int result) {
    return terms().get(formula.results().get(result)).op() instanceof Op.Argument argument
        && arguments.get(argument.index()).equals(results.get(result));
  }

  /** Whether results of a type may be written ahead, since no argument can be in their array. */
  boolean mayOverrun(ScalarType type) {
    return storing instanceof Storing.InPlace
        && terms().stream()
            .noneMatch(term ->
                term.op() instanceof Op.Argument && term.type().primitive() == type.primitive());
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
    return Lists.joined(arguments, results);
  }

  /** The element type at each address that it really reads or writes. */
  Map<Address, ScalarType> usedAddresses() {
    Map<Address, ScalarType> types = new LinkedHashMap<>();
    for (Term term : terms()) {
      if (term.op() instanceof Op.Argument argument) {
        types.put(arguments.get(argument.index()), term.type());
      }
    }
    for (int i = 0; i < results.size(); i++) {
      types.put(results.get(i), formula.resultType(i));
    }
    return types;
  }
}

package dev.lockstep.cpu.loop;

import dev.lockstep.math.Lowering;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Writes the segments of a {@link Repetition}. Each operand of the inner loop that varies gets a
 * strip of scratch, and so an argument after those of the enclosing segment.
 */
final class RepetitionBuilder {
  private static final int MAX_UNROLL = 8;

  /**
   * About how many instructions a round takes, so that loading and storing the state is a small
   * part.
   */
  private static final int ROUND_COST = 48;

  private static final int NONE = -1;

  private final Segment whole;
  private final Passes passes;
  private final int repeat;
  private final List<Integer> operands;
  private final Formula body;
  private final int parts;
  private final List<Address> arguments;

  /** Whether a finished element may carry on with nonsense, at no cost in time. */
  private final boolean harmless;

  /** The operands that are the same for all elements, on every turn. */
  private final BitSet uniform;

  /**
   * The argument from which a turn reads each operand; none for one that never changes or varies.
   */
  private final int[] read;

  /** The argument that keeps each part's last value; none for one that nothing needs. */
  private final int[] kept;

  /** The arguments that have a value for each element, with the operand that each starts as. */
  private final Map<Integer, Integer> varying = new TreeMap<>();

  private final boolean together;
  private final int running;

  RepetitionBuilder(Segment whole, Passes passes) {
    this.whole = whole;
    this.passes = passes;
    this.repeat = whole.repeatTerm();
    this.operands = whole.terms().get(repeat).operands();
    this.body = Lowering.apply(((Op.Repeat) whole.terms().get(repeat).op()).body());
    this.parts = body.results().size() - 1;
    this.arguments = new ArrayList<>(whole.arguments());
    this.harmless = !body.has(op -> op instanceof Op.Repeat || op.isGuard());
    this.uniform = uniformOperands();
    this.together = uniformTerms(uniform).get(body.results().getFirst());
    this.read = new int[operands.size()];
    this.kept = new int[parts];
    Arrays.setAll(read, i -> !uniform.get(i) ? newVarying(i) : i < parts ? newUniform(i) : NONE);
    Arrays.fill(kept, NONE);
    for (Term term : whole.terms()) {
      if (term.op() instanceof Op.Part(int part)) {
        kept[part] = uniform.get(part) && !together ? newVarying(part) : read[part];
      }
    }
    Address flags = passes.strip(ScalarType.I32);
    this.running = newArgument(together ? flags.asUniform() : flags);
  }

  /** A counter is, and then a table that it indexes is read once for the whole strip. */
  private BitSet uniformOperands() {
    BitSet invariants = whole.invariants();
    BitSet same = new BitSet();
    // A finished element would meet a later count, and a loop inside might never end on that pair.
    int first = body.has(op -> op instanceof Op.Repeat) ? parts : 0;
    IntStream.range(first, operands.size())
        .filter(i -> invariants.get(operands.get(i)))
        .forEach(same::set);
    for (int before = -1; before != same.cardinality(); ) {
      before = same.cardinality();
      BitSet terms = uniformTerms(same);
      IntStream.range(0, parts)
          .filter(part -> !terms.get(body.results().get(part + 1)))
          .forEach(same::clear);
    }
    return same;
  }

  private BitSet uniformTerms(BitSet same) {
    return body.dependingOnlyOn(
        term -> !(term.op() instanceof Op.Argument argument) || same.get(argument.index()));
  }

  private ScalarType typeOf(int operand) {
    return whole.terms().get(operands.get(operand)).type();
  }

  private int newArgument(Address address) {
    arguments.add(address);
    return arguments.size() - 1;
  }

  private int newVarying(int operand) {
    varying.put(arguments.size(), operand);
    return newArgument(passes.strip(typeOf(operand)));
  }

  private int newUniform(int operand) {
    return newArgument(passes.strip(typeOf(operand)).asUniform());
  }

  Pass build() {
    BitSet free = uniformTerms(uniform);
    int cost =
        IntStream.range(0, body.terms().size())
                .filter(term -> !free.get(term))
                .map(term -> body.terms().get(term).op().cost())
                .sum()
            + 2;
    int unroll = harmless ? Math.clamp(ROUND_COST / cost, 1, MAX_UNROLL) : 1;
    Map<Integer, Expr> round = round(unroll);
    Map<Integer, Expr> shared = new TreeMap<>(round);
    shared.keySet().removeIf(argument -> !arguments.get(argument).uniform());
    round.keySet().removeAll(shared.keySet());
    Repetition.Code code =
        new Repetition.Code(
            passes.compile(segment(first())),
            round.isEmpty() ? Pass.NOTHING : passes.compile(segment(round)),
            shared.isEmpty() ? Pass.NOTHING : passes.compileForOne(segment(shared)),
            leave());
    return together
        ? new Repetition.Together(code, arguments.get(running))
        : withPacking(code, unroll * cost);
  }

  private Repetition withPacking(Repetition.Code code, int roundCost) {
    int origins = newArgument(passes.strip(ScalarType.I32));
    List<Integer> results =
        Arrays.stream(kept).filter(argument -> argument != NONE).boxed().toList();
    List<Expr> lasts = loaded(results, origins);
    List<Address> homes =
        lasts.stream().limit(results.size()).map(last -> passes.strip(last.type())).toList();
    List<Integer> packed = new ArrayList<>(varying.keySet());
    packed.add(origins);
    List<Expr> present = loaded(packed, running);
    present.add(present.removeLast().to(ScalarType.BOOL));
    return new Repetition(
        code,
        passes.compile(segment(lasts, homes, new Storing.Scattered(0))),
        passes.compile(segment(present, addresses(packed), Storing.PACKED)),
        new Repetition.Strips(
            arguments.get(running),
            arguments.get(origins),
            addresses(results),
            homes,
            packed.size()),
        roundCost + 2 * packed.size(),
        harmless ? TieredSegment.MIN_STRIP : 1);
  }

  /** The loop's operands as the enclosing segment computes them. */
  private List<Expr> operandsIn(FormulaBuilder builder) {
    List<Expr> values = new ArrayList<>();
    for (Term term : whole.terms().subList(0, repeat)) {
      values.add(builder.copy(term, values));
    }
    return Formula.pick(values, operands);
  }

  /** What each argument starts as. */
  private Map<Integer, Expr> first() {
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> given = operandsIn(builder);
    Map<Integer, Expr> values = new TreeMap<>(Map.of(running, builder.literal(ScalarType.I32, 1)));
    varying.forEach((argument, operand) -> values.put(argument, given.get(operand)));
    IntStream.range(0, parts).forEach(part -> values.put(read[part], given.get(part)));
    return values;
  }

  /** What each argument that changes is after some turns. */
  private Map<Integer, Expr> round(int turns) {
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> state = operandsIn(builder);
    Map<Integer, Expr> values = new TreeMap<>();
    for (int i = 0; i < read.length; i++) {
      state.set(i, read[i] == NONE ? state.get(i) : builder.argument(read[i], typeOf(i)));
    }
    Expr active = builder.argument(running, ScalarType.I32).to(ScalarType.BOOL);
    for (int turn = 0; turn < turns; turn++) {
      List<Expr> next = builder.inline(body, state);
      active = active.and(next.removeFirst());
      for (int part = 0; part < parts; part++) {
        boolean masked = kept[part] == read[part] || !(harmless || uniform.get(part));
        state.set(part, masked ? active.select(next.get(part), state.get(part)) : next.get(part));
        values.put(read[part], state.get(part));
        if (kept[part] != NONE && kept[part] != read[part]) {
          Expr before = values.getOrDefault(kept[part], builder.argument(kept[part], typeOf(part)));
          values.put(kept[part], active.select(next.get(part), before));
        }
      }
    }
    values.put(running, active.to(ScalarType.I32));
    return values;
  }

  /** Some varying arguments, and then one of this class's own. */
  private List<Expr> loaded(List<Integer> some, int last) {
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> values = new ArrayList<>();
    for (int argument : some) {
      Integer operand = varying.get(argument);
      values.add(builder.argument(argument, operand == null ? ScalarType.I32 : typeOf(operand)));
    }
    values.add(builder.argument(last, ScalarType.I32));
    return values;
  }

  private Pass leave() {
    Formula after =
        whole
            .formula()
            .rewrite((builder, term, x) ->
                term.op() instanceof Op.Part(int part)
                    ? builder.argument(kept[part], term.type())
                    : builder.add(term.op(), term.type(), x));
    return passes.compile(whole.with(after, arguments));
  }

  private List<Address> addresses(Collection<Integer> some) {
    return some.stream().map(argument -> arguments.get(argument).asStream()).toList();
  }

  private Segment segment(Map<Integer, Expr> values) {
    return segment(List.copyOf(values.values()), addresses(values.keySet()), Storing.IN_PLACE);
  }

  private Segment segment(List<Expr> values, List<Address> targets, Storing storing) {
    Formula formula = values.getFirst().builder().build(values);
    return new Segment(formula, List.copyOf(arguments), targets, storing);
  }
}

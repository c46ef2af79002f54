package dev.lockstep.gpu.code;

import dev.lockstep.math.Lowering;
import dev.lockstep.math.MathFunction;
import dev.lockstep.plan.Buffer;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Writes a formula as statements. What only a rare case needs is written inside its branch. */
final class FormulaCode {
  private final Source source;
  private final List<Term> terms;
  private final IntFunction<String> arguments;

  /** The terms that are in scope. */
  private final Map<Integer, String> values;

  private final Map<Integer, List<String>> loops;

  private FormulaCode(
      Source source,
      List<Term> terms,
      IntFunction<String> arguments,
      Map<Integer, String> values,
      Map<Integer, List<String>> loops) {
    this.source = source;
    this.terms = terms;
    this.arguments = arguments;
    this.values = new HashMap<>(values);
    this.loops = new HashMap<>(loops);
  }

  /** Only the arguments that are used are asked for. */
  static List<String> write(Source source, Formula formula, IntFunction<String> arguments) {
    Formula lowered = Lowering.keeping(formula, Operators::has);
    return new FormulaCode(source, lowered.terms(), arguments, Map.of(), Map.of())
        .need(lowered.results());
  }

  @SafeVarargs
  static List<String> write(Source source, Formula formula, List<String>... arguments) {
    List<String> all = new ArrayList<>();
    for (List<String> some : arguments) {
      all.addAll(some);
    }
    return write(source, formula, all::get);
  }

  private List<String> need(List<Integer> wanted) {
    BitSet needed = new BitSet();
    wanted.forEach(needed::set);
    for (int at = needed.length() - 1; at >= 0; at = needed.previousSetBit(at - 1)) {
      if (!values.containsKey(at)) {
        List<Integer> operands = terms.get(at).operands();
        (terms.get(at).op().isGuard() ? operands.subList(0, 2) : operands).forEach(needed::set);
      }
    }
    needed.stream().filter(at -> !values.containsKey(at)).forEach(at -> values.put(at, term(at)));
    return known(wanted);
  }

  private List<String> known(List<Integer> positions) {
    return positions.stream().map(at -> Objects.requireNonNull(values.get(at))).toList();
  }

  private String term(int at) {
    Term term = terms.get(at);
    ScalarType type = term.type();
    List<Integer> operands = term.operands();
    return switch (term.op()) {
      case Op.Argument argument ->
          type == ScalarType.REFERENCE
              ? arguments.apply(argument.index())
              : let(type, arguments.apply(argument.index()));
      case Op.Literal literal -> Types.literal(type, literal);
      case Primitive primitive ->
          let(
              type,
              Operators.primitive(
                  primitive, terms.get(operands.getLast()).type(), type, known(operands)));
      case Op.Function function ->
          let(type, Operators.function((MathFunction) function, type, known(operands)));
      case Op.Lookup _ -> let(type, lookup(known(operands)));
      case Op.Repeat repeat -> {
        loops.put(at, repeat(repeat, known(operands)));
        yield "";
      }
      case Op.Part part -> Objects.requireNonNull(loops.get(operands.getFirst())).get(part.index());
      case Op.Shortcut _ -> guard(term, (value, x) -> source.line("%s = %s;", value, x.getFirst()));
      case Op.Escape escape ->
          guard(
              term,
              (value, x) -> source.line("%s = %s;", value, Operators.escape(source, escape, x)));
      case Op.Check check -> guard(term, (_, x) -> fail(check, x));
      case Op.Call call ->
          guard(term, (_, x) -> call(call, operands.subList(3, operands.size()), x));
    };
  }

  private String let(ScalarType type, String value) {
    return source.declare(Types.name(type), value);
  }

  /** {@code rarely} gets the term's variable, and its operands after the first two. */
  private String guard(Term term, BiConsumer<String, List<String>> rarely) {
    List<Integer> operands = term.operands();
    List<String> first = known(operands.subList(0, 2));
    String value = let(term.type(), first.get(1));
    source.when(
        first.get(0),
        () ->
            rarely.accept(
                value,
                new FormulaCode(source, terms, arguments, values, loops)
                    .need(operands.subList(2, operands.size()))));
    return value;
  }

  private String lookup(List<String> x) {
    Buffer table = source.referent(x.get(0));
    return "%s[min((uint) %s, (uint) %s)]"
        .formatted(
            source.reading(table),
            x.get(1),
            source.number(Math.clamp(table.shape().size() - 1, 0, Integer.MAX_VALUE)));
  }

  private List<String> repeat(Op.Repeat repeat, List<String> x) {
    List<ScalarType> types = repeat.body().resultTypes().subList(1, repeat.parts() + 1);
    List<String> state = source.variables(types, x);
    source.block(
        "while (!failed)",
        () -> {
          List<String> next =
              write(source, repeat.body(), state, x.subList(state.size(), x.size()));
          source.line("if (!%s) break;", next.getFirst());
          source.assign(types, state, next.subList(1, next.size()));
        });
    return state;
  }

  private void fail(Op.Check check, List<String> facts) {
    source.line(
        "failed = true; fail(faults, n.of[0], %s, %s, (long) %s, (long) %s);",
        facts.getFirst(),
        source.hazard(new Hazard.Check(check)),
        facts.size() > 1 ? facts.get(1) : 0,
        facts.size() > 2 ? facts.get(2) : 0);
  }

  /** {@code x} is the function, and then the arguments. */
  private void call(Op.Call call, List<Integer> positions, List<String> x) {
    if (call.opaque() != null) {
      throw new UnsupportedOperationException(
          "a GPU cannot call Java, and a lambda was not lifted: " + call.opaque().reason());
    }
    List<Hazard.Argument> passed = new ArrayList<>();
    for (int at : positions) {
      ScalarType type = terms.get(at).type();
      passed.add(
          new Hazard.Argument(
              type,
              type == ScalarType.REFERENCE ? source.referent(x.get(1 + passed.size())) : null));
    }
    int hazard =
        source.hazard(new Hazard.Call(call.result(), source.referent(x.getFirst()), passed));
    source.line("failed = true;");
    source.when(
        "claims_call(faults, n.of[0], %s)".formatted(hazard),
        () -> {
          for (int i = 0; i < passed.size() && Hazard.CALL + 1 + i < Hazard.WORDS; i++) {
            ScalarType type = passed.get(i).type();
            if (type != ScalarType.REFERENCE) {
              source.line(
                  "faults[%s] = %s(%s);",
                  Hazard.CALL + 1 + i,
                  type.isFloat() ? "as_" + Types.unsigned(type) : "(long) ",
                  x.get(1 + i));
            }
          }
        });
  }
}

package dev.lockstep.plan;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Writes a formula out for people. Terms that are used once are in line; others get a name first.
 */
final class FormulaText {
  private static final Map<Op, String> SYMBOLS =
      Map.ofEntries(
          Map.entry(Primitive.ADD, "+"),
          Map.entry(Primitive.SUB, "-"),
          Map.entry(Primitive.MUL, "*"),
          Map.entry(Primitive.DIV, "/"),
          Map.entry(Primitive.AND, "&"),
          Map.entry(Primitive.OR, "|"),
          Map.entry(Primitive.XOR, "^"),
          Map.entry(Primitive.EQ, "=="),
          Map.entry(Primitive.NE, "!="),
          Map.entry(Primitive.LT, "<"),
          Map.entry(Primitive.LE, "<="));

  private FormulaText() {}

  static String of(Formula formula, List<String> arguments) {
    List<Term> terms = formula.terms();
    int[] uses = new int[terms.size()];
    formula.results().forEach(result -> uses[result]++);
    for (int i = terms.size() - 1; i >= 0; i--) {
      if (uses[i] > 0) {
        shownOperands(terms.get(i)).forEach(operand -> uses[operand]++);
      }
    }
    List<String> texts = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    for (Term term : terms) {
      int count = uses[texts.size()];
      String own =
          count == 0
              ? ""
              : term(term, shownOperands(term).stream().map(texts::get).toList(), arguments);
      if (count > 1 && !term.operands().isEmpty()) {
        String name = "v" + (statements.size() + 1);
        statements.add(name + " = " + own);
        own = name;
      }
      texts.add(own);
    }
    statements.add(formula.results().stream().map(texts::get).collect(Collectors.joining(", ")));
    return String.join("; ", statements);
  }

  /** A guard shows only its usual value. */
  private static List<Integer> shownOperands(Term term) {
    List<Integer> all = term.operands();
    if (term.op() instanceof Op.Call call && call.opaque() != null) {
      return all.subList(3, all.size());
    }
    return term.op().isGuard() ? all.subList(1, 2) : all;
  }

  private static String term(Term term, List<String> operands, List<String> arguments) {
    if (SYMBOLS.containsKey(term.op())) {
      return "(" + String.join(" " + SYMBOLS.get(term.op()) + " ", operands) + ")";
    }
    String call = "(" + String.join(", ", operands) + ")";
    return switch (term.op()) {
      case Op.Argument argument -> arguments.get(argument.index());
      case Op.Literal literal ->
          term.type().isFloat()
              ? Double.toString(literal.asDouble())
              : Long.toString(literal.bits());
      case Op.Lookup _ -> operands.get(0) + "[" + operands.get(1) + "]";
      case Op.Repeat repeat -> "loop<" + repeat.body().cost() + " operations a turn>" + call;
      case Op.Part part -> operands.getFirst() + "." + part.index();
      case Op.Call opaque when opaque.opaque() != null -> "lambda" + call;
      case Op.Check _, Op.Call _ -> "checked" + call;
      case Op.Shortcut _, Op.Escape _ -> operands.getFirst();
      case Primitive.CAST -> term.type() + call;
      case Primitive _, Op.Function _ -> term.op().toString().toLowerCase(Locale.ROOT) + call;
    };
  }
}

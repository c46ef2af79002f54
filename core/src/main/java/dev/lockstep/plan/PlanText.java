package dev.lockstep.plan;

import static java.util.stream.Collectors.joining;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Writes a plan out for people. */
public final class PlanText {
  private static final int MAX_LISTED = 8;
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

  private final Plan plan;
  private final StringBuilder text = new StringBuilder();

  private PlanText(Plan plan) {
    this.plan = plan;
  }

  /**
   * Describes the stages and the decisions.
   *
   * @param notes the engine's own remarks on each kernel
   */
  public static String of(Plan plan, String engine, Function<Kernel, List<String>> notes) {
    PlanText writer = new PlanText(plan);
    writer.line(
        0,
        "%s in %s, on %s",
        count(plan.kernels().size(), "kernel"),
        count(plan.stages().size(), "stage"),
        engine);
    for (int i = 0; i < plan.stages().size(); i++) {
      Stage stage = plan.stages().get(i);
      writer.line(
          0,
          "stage %d: %s%s",
          i + 1,
          count(stage.tiles(), "tile"),
          stage.splitsReduction() ? ", split along the reduction" : "");
      for (Kernel kernel : stage.kernels()) {
        writer.kernel(kernel, stage.feeders().contains(kernel));
        notes.apply(kernel).forEach(note -> writer.line(2, "%s", note));
      }
    }
    plan.decisions().forEach(writer::decision);
    return writer.text.toString().stripTrailing();
  }

  private void kernel(Kernel kernel, boolean feeder) {
    String results =
        kernel.results().stream()
            .map(b -> name(b) + " " + b.type() + " " + b.shape())
            .collect(joining(", "));
    String kind =
        switch (kernel) {
          case Kernel.Elementwise map ->
              map.isWhole() ? "map" : count(map.pieces().size(), "piece");
          case Kernel.Reduction reduction -> reduction(reduction);
        };
    line(1, "%s = %s%s", results, kind, feeder ? ", kept in cache" : "");
    // Pieces with one formula, such as the edges of a padded array, are shown by the largest.
    Set<Formula> shown = new HashSet<>();
    kernel.bodies().stream()
        .sorted(Comparator.comparingLong(body -> -body.shape().size()))
        .filter(body -> shown.add(body.formula()))
        .limit(MAX_LISTED)
        .forEach(body -> line(2, "%s", formula(body)));
  }

  private static String reduction(Kernel.Reduction reduction) {
    ReductionOrder order = reduction.order();
    String how =
        switch (order.dealing()) {
          case ReductionOrder.InSequence _ -> "in sequence";
          case ReductionOrder.InRuns runs -> "in runs on " + count(runs.runLanes(), "lane");
          case ReductionOrder.InRounds rounds -> "in rounds on " + count(rounds.lanes(), "lane");
        };
    return "reduce (%s) of %d, %s".formatted(reduction.monoid().name(), order.length(), how);
  }

  /** Terms that are used once are written in line; the others get a name first. */
  private String formula(Fused body) {
    List<Term> terms = body.formula().terms();
    int[] uses = new int[terms.size()];
    terms.forEach(term -> term.operands().forEach(operand -> uses[operand]++));
    body.formula().results().forEach(result -> uses[result]++);
    List<String> texts = new ArrayList<>();
    List<String> statements = new ArrayList<>();
    for (Term term : terms) {
      String own = term(term, term.operands().stream().map(texts::get).toList(), body);
      if (uses[texts.size()] > 1 && !term.operands().isEmpty()) {
        String name = "v" + (statements.size() + 1);
        statements.add(name + " = " + own);
        own = name;
      }
      texts.add(own);
    }
    statements.add(body.formula().results().stream().map(texts::get).collect(joining(", ")));
    return String.join("; ", statements);
  }

  private String term(Term term, List<String> operands, Fused body) {
    if (SYMBOLS.containsKey(term.op())) {
      return "(" + String.join(" " + SYMBOLS.get(term.op()) + " ", operands) + ")";
    }
    String call = "(" + String.join(", ", operands) + ")";
    return switch (term.op()) {
      case Op.Argument argument -> operand(body.operands().get(argument.index()));
      case Op.Literal literal ->
          term.type().isFloat()
              ? Double.toString(literal.asDouble())
              : Long.toString(literal.bits());
      case Op.Check _ -> "checked(" + operands.get(1) + ")";
      case Op.Shortcut _, Op.Escape _ -> operands.get(1);
      case Primitive.CAST -> term.type() + call;
      case Primitive _, Op.Function _ -> term.op().toString().toLowerCase(Locale.ROOT) + call;
    };
  }

  private String operand(Operand operand) {
    String name = operand.buffer() == null ? "index" : name(operand.buffer());
    long start = operand.layout().start();
    return start == 0 ? name : name + "@" + start;
  }

  private String name(Buffer buffer) {
    if (buffer.id() < plan.inputs()) {
      return "in" + buffer.id();
    }
    int output = plan.outputs().indexOf(buffer);
    return output >= 0 ? "out" + output : "t" + (buffer.id() - plan.inputs());
  }

  private void decision(Chooser.Decision decision) {
    String options =
        decision.options().stream()
            .map(option ->
                String.format(
                    Locale.ROOT, "%s (%.3g ms)", option.name(), option.cost().nanos() / 1e6))
            .collect(joining(" over "));
    line(0, "for %s %s, chose %s", decision.question(), decision.shape(), options);
  }

  private static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private void line(int depth, String format, Object... arguments) {
    text.repeat("  ", depth).append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}

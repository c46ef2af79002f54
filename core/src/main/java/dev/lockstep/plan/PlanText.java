package dev.lockstep.plan;

import static java.util.stream.Collectors.joining;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Writes a plan out for people. */
public final class PlanText {
  private static final int MAX_LISTED = 8;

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
    String stages = writer.isOnCores() ? " in " + count(plan.stages().size(), "stage") : "";
    writer.line(0, "%s%s, on %s", count(plan.kernels().size(), "kernel"), stages, engine);
    for (int i = 0; i < plan.stages().size(); i++) {
      Stage stage = plan.stages().get(i);
      if (writer.isOnCores()) {
        writer.line(
            0,
            "stage %d: %s%s",
            i + 1,
            stage.root() instanceof Kernel.Whole ? "whole" : count(stage.tiles(), "tile"),
            stage.splitsReduction()
                ? ", split along the reduction"
                : stage.slides() ? ", sliding" : "");
      }
      for (Kernel kernel : stage.kernels()) {
        writer.kernel(kernel, stage.feeders().contains(kernel));
        notes.apply(kernel).forEach(note -> writer.line(2, "%s", note));
      }
    }
    plan.decisions().forEach(writer::decision);
    return writer.text.toString().stripTrailing();
  }

  /** A stage on one line: its result, its kernels and its last formula. */
  public static String summary(Plan plan, Stage stage) {
    PlanText writer = new PlanText(plan);
    Buffer result = stage.root().results().getFirst();
    return "%s %s = %s%s"
        .formatted(
            result.type(),
            result.shape(),
            stage.kernels().stream()
                .map(kernel ->
                    kernel instanceof Kernel.Elementwise ? "map" : writer.briefKind(kernel))
                .collect(joining(" > ")),
            stage.root().bodies().stream()
                .max(Comparator.comparingLong(body -> body.shape().size()))
                .map(body -> ": " + writer.formula(body))
                .orElse(""));
  }

  /** A device's engine has its own orders and tiles, and tells of them in its notes. */
  private boolean isOnCores() {
    return plan.target() == Target.CORES;
  }

  private void kernel(Kernel kernel, boolean feeder) {
    String results =
        kernel.results().stream()
            .map(b -> name(b) + " " + b.type() + " " + b.shape())
            .collect(joining(", "));
    line(
        1,
        "%s = %s%s",
        results,
        isOnCores() ? kind(kernel) : briefKind(kernel),
        feeder ? ", kept in cache" : "");
    // Pieces with one formula, such as the edges of a padded array, are shown by the largest.
    Set<Formula> shown = new HashSet<>();
    kernel.bodies().stream()
        .sorted(Comparator.comparingLong(body -> -body.shape().size()))
        .filter(body -> shown.add(body.formula()) && !(kernel instanceof Kernel.Product))
        .limit(MAX_LISTED)
        .forEach(body -> line(2, "%s", formula(body)));
    List<Formula> formulas = new ArrayList<>(kernel.bodies().stream().map(Fused::formula).toList());
    formulas.addAll(kernel.operators());
    formulas.stream()
        .flatMap(formula -> formula.terms().stream())
        .map(term -> term.op() instanceof Op.Call call ? call.opaque() : null)
        .filter(Objects::nonNull)
        .map(Op.Opaque::reason)
        .distinct()
        .forEach(reason ->
            line(2, "a lambda was not lifted, and is called for each element: %s", reason));
  }

  private String briefKind(Kernel kernel) {
    return kernel instanceof Kernel.Call
        ? kind(kernel)
        : kind(kernel).replaceFirst(", [a-z][^)]*$", "");
  }

  private String kind(Kernel kernel) {
    return switch (kernel) {
      case Kernel.Elementwise map -> map.isWhole() ? "map" : count(map.pieces().size(), "piece");
      case Kernel.Reduction reduction -> reduction(reduction);
      case Kernel.Scan scan -> scan(scan);
      case Kernel.Blocks blocks -> "windows of " + blocks.width() + ", by two scans of each block";
      case Kernel.Product product ->
          "product of " + operand(product.left()) + " and " + operand(product.right());
      case Kernel.Pack pack -> "pack of " + pack.body().shape();
      case Kernel.Scatter scatter ->
          "scatter (%s) of %s, in %s"
              .formatted(
                  scatter.monoid().name(),
                  scatter.body().shape(),
                  count(scatter.blocks(), "block"));
      case Kernel.Call call ->
          call.routine().name().name().toLowerCase(Locale.ROOT).replace('_', ' ')
              + " of "
              + call.operands().stream().map(this::name).collect(joining(", "));
      case Kernel.Iteration loop -> loop.packing() == null ? "loop" : "loop on bits";
    };
  }

  private static String scan(Kernel.Scan scan) {
    String how =
        switch (scan.order().tiling()) {
          case COLUMNS -> "by columns";
          case LINES, SHORT_LINES -> "line by line";
          case CARRIED ->
              scan.order().inSequence() ? "in sequence" : "with a carry from tile to tile";
        };
    return "scan (%s) of %d, %s".formatted(scan.recurrence().name(), scan.order().length(), how);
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

  private String formula(Fused body) {
    return FormulaText.of(body.formula(), body.operands().stream().map(this::operand).toList());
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
    String remark = decision.options().getFirst().remark();
    if (!remark.isEmpty()) {
      line(1, "%s", remark);
    }
  }

  private static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private void line(int depth, String format, Object... arguments) {
    text.repeat("  ", depth).append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}

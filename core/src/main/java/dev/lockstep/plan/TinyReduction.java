package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Monoid;
import java.util.ArrayList;
import java.util.List;

/** Writes a tiny reduction out as a formula, which fuses with whatever uses it. */
final class TinyReduction {
  private TinyReduction() {}

  static Fused unroll(Fused body, Monoid monoid, ReductionOrder order, Shape result) {
    List<Fused> elements = new ArrayList<>();
    for (long r = 0; r < order.length(); r++) {
      List<Operand> operands = new ArrayList<>();
      for (Operand operand : body.operands()) {
        Layout layout = operand.layout();
        long distance = layout.along(order.reduced()).offsetAt(r) - layout.start();
        operands.add(operand.with(layout.along(order.kept()).movedBy(distance)));
      }
      elements.add(new Fused(result, body.formula(), operands));
    }
    int width = body.formula().results().size();
    return Fused.combine(
        result,
        elements,
        all -> {
          FormulaBuilder builder = all.getFirst().builder();
          List<Expr> state = builder.inline(monoid.identity(), all);
          for (int i = 0; i < all.size(); i += width) {
            List<Expr> arguments = new ArrayList<>(state);
            arguments.addAll(all.subList(i, i + width));
            state =
                builder.inline(
                    i < order.headRounds(monoid) * width
                        ? monoid.steps().any()
                        : monoid.steps().laterInOrder(),
                    arguments);
          }
          return builder.inline(monoid.finish(), state);
        });
  }
}

package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Arrays that are not stored: one formula that gives their elements at each index of a shape. A
 * view of them changes only the operands' layouts, which is why views cost nothing.
 */
public record Fused(Shape shape, Formula formula, List<Operand> operands) {

  public static Fused of(Operand operand) {
    FormulaBuilder builder = new FormulaBuilder();
    Expr argument = builder.argument(0, operand.type(), operand.range());
    return new Fused(operand.layout().shape(), builder.build(List.of(argument)), List.of(operand));
  }

  /** All of a buffer, whose elements may be any of their type. */
  public static Fused whole(Buffer buffer) {
    return of(Operand.whole(buffer, buffer.type().range()));
  }

  public static Fused zeros(Shape shape, List<ScalarType> types) {
    FormulaBuilder builder = new FormulaBuilder();
    return new Fused(
        shape,
        builder.build(types.stream().map(type -> builder.literal(type, 0)).toList()),
        List.of());
  }

  /** Each element's position, in the narrowest of I32 and I64. */
  static Fused positions(Shape shape) {
    Range range = new Range(0, Math.max(1, shape.size() - 1));
    ScalarType type = ScalarType.I32.range().contains(range) ? ScalarType.I32 : ScalarType.I64;
    return of(new Operand(null, Layout.dense(shape), type, range));
  }

  /** One I32 everywhere, which is no part of the formula. */
  static Fused uniform(Shape shape, int value) {
    Layout layout = Layout.dense(Shape.SCALAR).view(Affine.broadcast(Shape.SCALAR, shape), shape);
    return of(new Operand(null, layout.movedBy(value), ScalarType.I32, ScalarType.I32.range()));
  }

  /** A formula that takes this one's results last, made to take this one's operands instead. */
  public Formula feeding(Formula consumer, List<ScalarType> leading) {
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> arguments = builder.arguments(leading);
    List<Expr> own = new ArrayList<>();
    for (Operand operand : operands) {
      own.add(builder.argument(leading.size() + own.size(), operand.type(), operand.range()));
    }
    arguments.addAll(builder.inline(formula, own));
    return builder.build(builder.inline(consumer, arguments));
  }

  /** Applies {@code body} to the results of all the parts, sharing what they have in common. */
  public static Fused combine(Shape shape, List<Fused> parts, UnaryOperator<List<Expr>> body) {
    FormulaBuilder builder = new FormulaBuilder();
    Map<Operand, Expr> shared = new LinkedHashMap<>();
    List<Expr> results = new ArrayList<>();
    for (Fused part : parts) {
      List<Expr> arguments = new ArrayList<>();
      for (Operand operand : part.operands) {
        Expr argument = shared.get(operand);
        if (argument == null) {
          argument = builder.argument(shared.size(), operand.type(), operand.range());
          shared.put(operand, argument);
        }
        arguments.add(argument);
      }
      results.addAll(builder.inline(part.formula, arguments));
    }
    return new Fused(shape, builder.build(body.apply(results)), List.copyOf(shared.keySet()))
        .withoutUnusedOperands();
  }

  private Fused withoutUnusedOperands() {
    List<Operand> used = new ArrayList<>();
    for (Term term : formula.terms()) {
      if (term.op() instanceof Op.Argument argument) {
        used.add(operands.get(argument.index()));
      }
    }
    if (used.size() == operands.size()) {
      return this;
    }
    Formula renumbered =
        formula.rewrite((builder, term, x) ->
            term.op() instanceof Op.Argument argument
                ? builder.argument(
                    used.indexOf(operands.get(argument.index())), term.type(), argument.range())
                : builder.add(term.op(), term.type(), x));
    return new Fused(shape, renumbered, used);
  }

  static Fused together(Shape shape, List<Fused> parts) {
    return parts.size() == 1 ? parts.getFirst() : combine(shape, parts, results -> results);
  }

  Fused cast(ScalarType type) {
    return formula.resultType(0) == type
        ? this
        : combine(shape, List.of(this), x -> List.of(x.getFirst().to(type)));
  }

  /** Each result on its own. */
  public List<Fused> apart() {
    return IntStream.range(0, formula.results().size())
        .mapToObj(i -> new Fused(shape, formula.only(i), operands).withoutUnusedOperands())
        .toList();
  }

  /** The type in which it is best stored. */
  ScalarType narrowest() {
    ScalarType type = formula.resultType(0);
    ScalarType narrow = ScalarType.holding(formula.resultRange(0));
    return type.isInteger() && narrow.bits() < type.bits() ? narrow : type;
  }

  /** The same values from a buffer that holds them. */
  Fused loadedFrom(Buffer buffer) {
    return of(Operand.whole(buffer, formula.resultRange(0))).cast(formula.resultType(0));
  }

  Fused view(Affine affine, Shape view) {
    List<Operand> viewed = new ArrayList<>();
    for (Operand operand : operands) {
      viewed.add(operand.with(operand.layout().view(affine, view)));
    }
    return new Fused(view, formula, viewed);
  }

  Fused broadcastTo(Shape target) {
    return target.equals(shape) ? this : view(Affine.broadcast(shape, target), target);
  }

  /** Null if some operand would have to be copied. */
  public @Nullable Fused reshaped(Shape target) {
    List<Operand> reshaped = new ArrayList<>();
    for (Operand operand : operands) {
      Layout layout = operand.layout().reshaped(target);
      if (layout == null) {
        return null;
      }
      reshaped.add(operand.with(layout));
    }
    return new Fused(target, formula, reshaped);
  }

  /** Whether it only passes its one operand on. */
  public boolean isCopy() {
    return formula.isCopy();
  }

  /** The operands that differ from index to index. */
  public List<Operand> streams() {
    List<Operand> streams = new ArrayList<>();
    for (Operand operand : operands) {
      if (!operand.layout().isConstant()) {
        streams.add(operand);
      }
    }
    return streams;
  }

  /** A rough count of the instructions for one element, loads included. */
  public int operations() {
    return formula.cost() + streams().size();
  }

  /** How large a loop it makes, which decides how much more may be fused into it. */
  int weight() {
    return formula.terms().size() + 2 * streams().size();
  }
}

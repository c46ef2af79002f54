package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Spread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A reduction as windows need it. Every element becomes a state, so there is no identity, and only
 * runs that touch are merged.
 *
 * @param lift from an element to the parts of its state
 * @param merge for a state's types, the formula from two states and the parameters to one
 */
record WindowOperator(
    String name,
    Function<NdArray, List<NdArray>> lift,
    Function<List<ScalarType>, Formula> merge,
    List<NdArray> parameters,
    Algebra algebra) {

  /** What may be assumed about it, besides that it is associative. */
  enum Algebra {
    ORDERED,
    COMMUTATIVE,
    /** Commutative, and the first part of the state is the same everywhere. */
    COUNTING,
    /** A value merged with itself is that value. */
    IDEMPOTENT,
    FLOAT_SUM,
    /** The state is kept just wide enough for each axis's sum. */
    EXACT_SUM
  }

  /** Past this size, comparing floats as integers repays converting them. */
  private static final int FEW_FLOATS = 4;

  static WindowOperator sum(ScalarType type, boolean skipsNaN) {
    return simple(
        "sum",
        x ->
            skipsNaN && type.isFloat()
                ? Lockstep.where(Lockstep.isnan(x), 0, x)
                : Elementwise.cast(x, type),
        Expr::plus,
        type.isFloat() ? Algebra.FLOAT_SUM : Algebra.EXACT_SUM);
  }

  /** How many floats are not NaN, in their own type. */
  static WindowOperator count() {
    return simple("count", x -> x.eq(x).astype(x.dtype()), Expr::plus, Algebra.COMMUTATIVE);
  }

  static WindowOperator truth(boolean ofAll, UnaryOperator<NdArray> holds) {
    return simple(ofAll ? "all" : "any", holds, ofAll ? Expr::and : Expr::or, Algebra.IDEMPOTENT);
  }

  /** Its state may be keys, for {@link Keys#values}. */
  static WindowOperator extreme(boolean least, boolean skipsNaN, long size) {
    String name = least ? "min" : "max";
    return simple(
        name,
        x ->
            x.type().isFloat() && (skipsNaN || size > FEW_FLOATS)
                ? Keys.ofFloats(x, least == skipsNaN)
                : x,
        least ? Expr::min : Expr::max,
        Algebra.IDEMPOTENT);
  }

  /** The state is a {@link Spread}. */
  static WindowOperator deviations(ScalarType type, boolean skipsNaN) {
    return new WindowOperator(
        "variance",
        x -> {
          Formula parts =
              Formula.of(
                  List.of(x.type()), e -> Spread.of(e.getFirst().to(type), skipsNaN).parts());
          return IntStream.range(0, parts.results().size())
              .mapToObj(part -> Elementwise.node("window", List.of(x), parts.only(part)))
              .toList();
        },
        _ -> Spread.merge(type),
        List.of(),
        skipsNaN ? Algebra.COMMUTATIVE : Algebra.COUNTING);
  }

  /** Any monoid whose result is one array. Its last operands are {@code parameters}. */
  static WindowOperator of(Monoid monoid, ScalarType element, List<NdArray> parameters) {
    List<ScalarType> given = parameters.stream().map(NdArray::type).toList();
    List<ScalarType> operands = Stream.concat(Stream.of(element), given.stream()).toList();
    int parts = monoid.state().size();
    Formula lift =
        Formula.of(
            operands,
            x ->
                monoid.hasParameters()
                    ? x.subList(0, 1)
                    : monoid.steps().any().on(monoid.identity().on(x), x));
    Formula merge =
        Formula.of(
            Stream.of(monoid.state(), monoid.state(), given).flatMap(List::stream).toList(),
            x -> {
              List<Expr> arguments = new ArrayList<>(x);
              arguments.add(2 * parts, x.getFirst().builder().literal(element, 0));
              return monoid.merge().on(arguments);
            });
    return new WindowOperator(
        monoid.name(),
        x -> {
          List<NdArray> own =
              Stream.concat(Stream.of(Elementwise.cast(x, element)), parameters.stream()).toList();
          return IntStream.range(0, parts)
              .mapToObj(part -> Elementwise.node("window", own, lift.only(part)))
              .toList();
        },
        _ -> merge,
        parameters,
        monoid.commutes() ? Algebra.COMMUTATIVE : Algebra.ORDERED);
  }

  private static WindowOperator simple(
      String name, UnaryOperator<NdArray> lift, BinaryOperator<Expr> op, Algebra algebra) {
    return new WindowOperator(
        name,
        x -> List.of(lift.apply(x)),
        types ->
            Formula.of(
                Collections.nCopies(2, types.getFirst()),
                x -> List.of(op.apply(x.get(0), x.get(1)))),
        List.of(),
        algebra);
  }

  Node.Window.Trait trait() {
    return switch (algebra) {
      case EXACT_SUM -> Node.Window.Trait.SUBTRACTS;
      case COUNTING -> Node.Window.Trait.COUNTS;
      default -> Node.Window.Trait.NONE;
    };
  }

  /** Whether a run of the border's constant is known to have the state of one such element. */
  boolean leavesAlone(Border border) {
    boolean isSum = algebra == Algebra.FLOAT_SUM || algebra == Algebra.EXACT_SUM;
    return algebra == Algebra.IDEMPOTENT || (isSum && border.value.doubleValue() == 0);
  }
}

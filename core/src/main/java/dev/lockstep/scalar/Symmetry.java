package dev.lockstep.scalar;

import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Proves that a plain operator commutes, so that a user's sum runs as the built-in one does. */
final class Symmetry {
  private static final Set<Op> COMMUTATIVE =
      Set.of(
          Primitive.ADD,
          Primitive.MUL,
          Primitive.MIN,
          Primitive.MAX,
          Primitive.AND,
          Primitive.OR,
          Primitive.XOR,
          Primitive.EQ,
          Primitive.NE);

  private Symmetry() {}

  /** Whether it is made of primitives, and comes to the same terms with its operands exchanged. */
  static boolean commutes(Formula operator) {
    if (operator.has(
        op ->
            !(op instanceof Primitive || op instanceof Op.Argument || op instanceof Op.Literal))) {
      return false;
    }
    FormulaBuilder builder = new FormulaBuilder();
    return canonical(operator, builder, 0)
        .equals(canonical(operator, builder, operator.results().size()));
  }

  private static List<Expr> canonical(Formula operator, FormulaBuilder builder, int rotation) {
    int both = 2 * operator.results().size();
    return operator.replay(
        builder,
        (_, term, operands) -> {
          if (term.op() instanceof Op.Argument argument && argument.index() < both) {
            return builder.argument((argument.index() + rotation) % both, term.type());
          }
          if (COMMUTATIVE.contains(term.op())) {
            operands.sort(Comparator.comparingInt(Expr::position));
          }
          return builder.add(term.op(), term.type(), operands);
        });
  }
}

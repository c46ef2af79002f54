package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Rewrites a formula into operations that vector units have, with the same results. */
public final class Lowering {
  private Lowering() {}

  /** The result holds no {@link Op.Function}, nor the operations on I64 that AVX2 lacks. */
  public static Formula apply(Formula formula) {
    return Narrowing.apply(formula)
        .rewrite(Lowering::expand)
        .rewrite(Lowering::avoidLongOperations);
  }

  /**
   * For a processor with scalar lanes, which has instructions for the terms that are {@code kept}.
   */
  public static Formula keeping(Formula formula, Predicate<Term> kept) {
    return Narrowing.apply(formula)
        .rewrite((builder, term, operands) ->
            kept.test(term)
                ? builder.add(term.op(), term.type(), operands)
                : expand(builder, term, operands));
  }

  private static Expr expand(FormulaBuilder builder, Term term, List<Expr> operands) {
    return term.op() instanceof Op.Function function
        ? function.expand(operands)
        : builder.add(term.op(), term.type(), operands);
  }

  /** A product with a literal of one or two bits; or null. */
  private static @Nullable Expr byShifts(Expr x, Expr factor) {
    if (!(factor.op() instanceof Op.Literal(long bits)) || bits <= 0 || Long.bitCount(bits) > 2) {
      return null;
    }
    Expr low = x.shl(Long.numberOfTrailingZeros(bits));
    return Long.bitCount(bits) == 1
        ? low
        : low.plus(x.shl(Long.SIZE - 1 - Long.numberOfLeadingZeros(bits)));
  }

  private static Expr avoidLongOperations(FormulaBuilder builder, Term term, List<Expr> operands) {
    Expr plain = builder.add(term.op(), term.type(), operands);
    if (plain.op() == Primitive.ABS && plain.type() == ScalarType.I64) {
      Expr value = plain.operand(0);
      return value.lt(0).select(value.neg(), value);
    }
    if (plain.op() == Primitive.MUL && plain.type() == ScalarType.I64) {
      Expr shifted = byShifts(plain.operand(0), plain.operand(1));
      shifted = shifted != null ? shifted : byShifts(plain.operand(1), plain.operand(0));
      return shifted != null ? shifted : plain;
    }
    if (plain.op() != Primitive.CAST) {
      return plain;
    }
    Expr source = plain.operand(0);
    if (source.type() == ScalarType.I64 && plain.type().isFloat()) {
      return ScalarType.I32.range().contains(source.range())
          ? source.to(ScalarType.I32).to(plain.type())
          : Rounding.fromLong(source, plain.type());
    }
    return source.type().isFloat() && plain.type() == ScalarType.I64
        ? Rounding.toLong(source)
        : plain;
  }
}

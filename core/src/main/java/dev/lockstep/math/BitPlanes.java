package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Many small integers side by side, in two's complement: each plane is a word with one binary digit
 * of them all. Arithmetic on them is a circuit of logical operations on whole words.
 *
 * @param planes the lowest digit first
 */
public record BitPlanes(List<Expr> planes, boolean signed) {
  public static final ScalarType WORD = ScalarType.U8;

  /** Wider values would take more instructions than lanes of their own do. */
  private static final int MAX_DIGITS = 10;

  /** The digits that a range needs. */
  public static int digits(Range range) {
    long magnitude = Math.max(range.max(), -1 - range.min());
    return Math.max(
        1, Long.SIZE - Long.numberOfLeadingZeros(magnitude) + (range.min() < 0 ? 1 : 0));
  }

  /** Whether a formula is all small integers, and operations that have a circuit here. */
  public static boolean suit(Formula formula) {
    return terms(formula).stream()
        .allMatch(term ->
            !term.type().isFloat()
                && digits(term.range()) <= MAX_DIGITS
                && (term.operands().isEmpty()
                    || (term.op() instanceof Primitive op
                        && !op.isShift()
                        && op != Primitive.ABS)));
  }

  private static List<Expr> terms(Formula formula) {
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> terms = new ArrayList<>();
    formula.terms().forEach(term -> terms.add(builder.copy(term, terms)));
    return terms;
  }

  /** One integer in every place. */
  public static BitPlanes spread(Expr value) {
    Expr wide = value.to(ScalarType.I32);
    return of(value.range(), digit -> wide.shr(digit).and(1).neg().to(WORD));
  }

  public static List<BitPlanes> apply(
      Formula formula, List<BitPlanes> arguments, FormulaBuilder builder) {
    List<Expr> ranged = terms(formula);
    List<BitPlanes> values = new ArrayList<>();
    for (Term term : formula.terms()) {
      Range range = ranged.get(values.size()).range();
      values.add(
          switch (term.op()) {
            case Op.Argument argument -> arguments.get(argument.index());
            case Op.Literal literal -> spread(builder.literal(term.type(), literal.bits()));
            default ->
                circuit(
                    (Primitive) term.op(),
                    range,
                    term.operands().stream().map(values::get).toList());
          });
    }
    return formula.results().stream().map(values::get).toList();
  }

  private static BitPlanes circuit(Primitive op, Range range, List<BitPlanes> operands) {
    BitPlanes a = operands.getFirst();
    BitPlanes b = operands.getLast();
    return switch (op) {
      case CAST -> of(range, a::digit);
      case NOT -> of(range, digit -> a.digit(digit).not());
      case AND, OR, XOR -> of(range, digit -> a.digit(digit).apply(op, b.digit(digit)));
      case ADD -> a.sum(b, false, range);
      case SUB -> a.sum(b, true, range);
      case NEG -> a.zero().sum(a, true, range);
      case MUL -> a.times(b, range);
      case EQ -> bool(a.differs(b).not());
      case NE -> bool(a.differs(b));
      case LT -> bool(a.isBelow(b));
      case LE -> bool(b.isBelow(a).not());
      case SELECT -> choose(a.digit(0), operands.get(1), b, range);
      case MIN ->
          a.isBit() && b.isBit()
              ? circuit(Primitive.AND, range, operands)
              : choose(a.isBelow(b), a, b, range);
      case MAX ->
          a.isBit() && b.isBit()
              ? circuit(Primitive.OR, range, operands)
              : choose(a.isBelow(b), b, a, range);
      default -> throw new IllegalArgumentException("no circuit for " + op);
    };
  }

  /** Past the planes, the digits repeat the sign. */
  public Expr digit(int digit) {
    return digit < planes.size()
        ? planes.get(digit)
        : signed ? planes.getLast() : planes.getLast().constant(0);
  }

  private static BitPlanes of(Range range, IntFunction<Expr> digit) {
    return new BitPlanes(
        IntStream.range(0, digits(range)).mapToObj(digit).toList(), range.min() < 0);
  }

  private static BitPlanes bool(Expr plane) {
    return new BitPlanes(List.of(plane), false);
  }

  private boolean isBit() {
    return planes.size() == 1 && !signed;
  }

  private BitPlanes zero() {
    return bool(planes.getFirst().constant(0));
  }

  private static BitPlanes choose(Expr mask, BitPlanes yes, BitPlanes no, Range range) {
    return of(
        range, digit -> no.digit(digit).xor(both(mask, yes.digit(digit).xor(no.digit(digit)))));
  }

  /** A ripple-carry adder. */
  private BitPlanes sum(BitPlanes other, boolean subtracts, Range range) {
    List<Expr> sum = new ArrayList<>();
    Expr carry = digit(0).constant(0);
    for (int digit = 0; digit < digits(range); digit++) {
      Expr half = digit(digit).xor(other.digit(digit));
      sum.add(half.xor(carry));
      // Where the digits of a difference are equal a borrow passes on; of a sum, where they differ.
      carry =
          subtracts
              ? both(half, other.digit(digit)).or(both(half.not(), carry))
              : both(digit(digit), other.digit(digit)).or(both(half, carry));
    }
    return new BitPlanes(sum, range.min() < 0);
  }

  private BitPlanes times(BitPlanes other, Range range) {
    BitPlanes product = zero();
    for (int i = 0; i < digits(range); i++) {
      int shift = i;
      product =
          product.sum(
              of(
                  range,
                  digit ->
                      digit < shift
                          ? digit(0).constant(0)
                          : both(digit(digit - shift), other.digit(shift))),
              false,
              range);
    }
    return product;
  }

  private Expr differs(BitPlanes other) {
    int digits = Math.max(planes.size(), other.planes.size()) + (signed == other.signed ? 0 : 1);
    return IntStream.range(0, digits)
        .mapToObj(digit -> digit(digit).xor(other.digit(digit)))
        .reduce(Expr::or)
        .orElseThrow();
  }

  /** The sign of a difference that cannot overflow. */
  private Expr isBelow(BitPlanes other) {
    long limit = 2L << Math.max(planes.size(), other.planes.size());
    return sum(other, true, new Range(-limit, limit - 1)).planes.getLast();
  }

  private static Expr both(Expr a, Expr b) {
    return a.is(0) || b.equals(b.highest()) ? a : b.is(0) || a.equals(a.highest()) ? b : a.and(b);
  }
}

package dev.lockstep.scalar;

import java.util.ArrayList;
import java.util.List;

/** A term under construction, with the methods that let scalar code read like arithmetic. */
public final class Expr {
  private final FormulaBuilder builder;
  private final int position;
  private final Term term;
  private final Range range;

  Expr(FormulaBuilder builder, int position, Term term, Range range) {
    this.builder = builder;
    this.position = position;
    this.term = term;
    this.range = range;
  }

  public FormulaBuilder builder() {
    return builder;
  }

  int position() {
    return position;
  }

  Term term() {
    return term;
  }

  public Op op() {
    return term.op();
  }

  public ScalarType type() {
    return term.type();
  }

  public Range range() {
    return range;
  }

  public Expr operand(int index) {
    return builder.at(term.operands().get(index));
  }

  public List<Expr> operands() {
    return term.operands().stream().map(builder::at).toList();
  }

  /** Whether this is the integer or bool literal {@code value}. */
  public boolean is(long value) {
    return !type().isFloat() && op() instanceof Op.Literal literal && literal.bits() == value;
  }

  /** Whether one of two bools is plainly the negation of the other. */
  boolean isOppositeOf(Expr other) {
    return (op() == Primitive.NOT && operand(0).equals(other))
        || (other.op() == Primitive.NOT && equals(other.operand(0)));
  }

  boolean isHighest() {
    return op() instanceof Op.Literal && position == highest().position;
  }

  boolean isLowest() {
    return op() instanceof Op.Literal && position == lowest().position;
  }

  /** A literal of this expression's type. */
  public Expr constant(double value) {
    return builder.literal(type(), value);
  }

  /** A literal of this expression's type. */
  public Expr constant(long value) {
    return builder.literal(type(), value);
  }

  /** The greatest value of this expression's type. */
  public Expr highest() {
    return type().isFloat() ? constant(Double.POSITIVE_INFINITY) : constant(type().range().max());
  }

  /** The least value of this expression's type. */
  public Expr lowest() {
    return type().isFloat() ? constant(Double.NEGATIVE_INFINITY) : constant(type().range().min());
  }

  /** Applies an operation whose result has this expression's type. */
  public Expr apply(Op op, Expr... others) {
    List<Expr> operands = new ArrayList<>(List.of(others));
    operands.addFirst(this);
    return builder.add(op, type(), operands);
  }

  public Expr plus(Expr other) {
    return apply(isBool() ? Primitive.OR : Primitive.ADD, other);
  }

  public Expr plus(double other) {
    return plus(constant(other));
  }

  public Expr minus(Expr other) {
    return apply(Primitive.SUB, other);
  }

  public Expr minus(double other) {
    return minus(constant(other));
  }

  public Expr times(Expr other) {
    return apply(isBool() ? Primitive.AND : Primitive.MUL, other);
  }

  public Expr times(double other) {
    return times(constant(other));
  }

  public Expr div(Expr other) {
    return apply(Primitive.DIV, other);
  }

  /** {@code this * factor + addend}, rounded once. */
  public Expr fma(Expr factor, Expr addend) {
    return apply(Primitive.FMA, factor, addend);
  }

  public Expr fma(double factor, Expr addend) {
    return fma(constant(factor), addend);
  }

  public Expr neg() {
    return apply(Primitive.NEG);
  }

  public Expr abs() {
    return type().range().min() == 0 ? this : apply(Primitive.ABS);
  }

  public Expr sqrt() {
    return apply(Primitive.SQRT);
  }

  public Expr min(Expr other) {
    return apply(isBool() ? Primitive.AND : Primitive.MIN, other);
  }

  public Expr max(Expr other) {
    return apply(isBool() ? Primitive.OR : Primitive.MAX, other);
  }

  public Expr and(Expr other) {
    return apply(Primitive.AND, other);
  }

  public Expr and(long mask) {
    return and(constant(mask));
  }

  public Expr or(Expr other) {
    return apply(Primitive.OR, other);
  }

  public Expr xor(Expr other) {
    return apply(Primitive.XOR, other);
  }

  public Expr not() {
    return apply(Primitive.NOT);
  }

  public Expr shl(int count) {
    return apply(Primitive.SHL, constant(count));
  }

  public Expr shr(int count) {
    return apply(Primitive.SHR, constant(count));
  }

  public Expr ushr(int count) {
    return apply(Primitive.USHR, constant(count));
  }

  public Expr eq(Expr other) {
    return isBool() ? xor(other).not() : compare(Primitive.EQ, other);
  }

  public Expr eq(double other) {
    return eq(constant(other));
  }

  public Expr ne(Expr other) {
    return isBool() ? xor(other) : compare(Primitive.NE, other);
  }

  public Expr lt(Expr other) {
    return isBool() ? not().and(other) : compare(Primitive.LT, other);
  }

  public Expr lt(double other) {
    return lt(constant(other));
  }

  public Expr le(Expr other) {
    return isBool() ? not().or(other) : compare(Primitive.LE, other);
  }

  public Expr gt(Expr other) {
    return other.lt(this);
  }

  public Expr gt(double other) {
    return gt(constant(other));
  }

  public Expr isNaN() {
    return type().isFloat() ? ne(this) : builder.literal(ScalarType.BOOL, 0);
  }

  public Expr isInfinite() {
    return type().isFloat() ? abs().eq(highest()) : builder.literal(ScalarType.BOOL, 0);
  }

  /** Whether the sign bit is set, as it is for -0.0. */
  public Expr hasSignBit() {
    return type().isFloat() ? bits().lt(0) : lt(0);
  }

  /** This float's magnitude with the sign of {@code other}. */
  public Expr copySign(Expr other) {
    return abs().flipSign(other);
  }

  /** This float, negated if the sign bit of {@code other} is set. */
  public Expr flipSign(Expr other) {
    return bits().xor(other.bits().and(1L << (type().bits() - 1))).asFloat();
  }

  /** {@code this ? yes : no}. */
  public Expr select(Expr yes, Expr no) {
    return yes.isBool()
        ? and(yes).or(not().and(no))
        : builder.add(Primitive.SELECT, yes.type(), List.of(this, yes, no));
  }

  /** The same with a mask, for scalar code in which the condition cannot be foreseen. */
  public Expr selectWithoutBranch(Expr yes, Expr no) {
    if (yes.type().isFloat()) {
      return selectWithoutBranch(yes.bits(), no.bits()).asFloat();
    }
    return yes.isBool() ? select(yes, no) : no.xor(yes).and(to(yes.type()).minus(1)).xor(yes);
  }

  public Expr to(ScalarType type) {
    return type == ScalarType.BOOL && !isBool()
        ? ne(constant(0))
        : builder.add(Primitive.CAST, type, List.of(this));
  }

  /** This float's bits, as the integer of its width. */
  public Expr bits() {
    return builder.add(
        Primitive.BITCAST, type().bits() == 32 ? ScalarType.I32 : ScalarType.I64, List.of(this));
  }

  /** The float that has this integer's bits. */
  public Expr asFloat() {
    return builder.add(
        Primitive.BITCAST, type().bits() == 32 ? ScalarType.F32 : ScalarType.F64, List.of(this));
  }

  /** This value; but where {@code rare} holds, the library routine's. See {@link Op.Escape}. */
  public Expr unless(Expr rare, String routine, Expr... arguments) {
    List<Expr> operands = new ArrayList<>(List.of(rare, this));
    operands.addAll(List.of(arguments));
    return builder.add(new Op.Escape(routine), type(), operands);
  }

  /** This value, which equals {@code usual} unless {@code rare} holds. See {@link Op.Shortcut}. */
  public Expr usually(Expr usual, Expr rare) {
    return builder.add(new Op.Shortcut(), type(), List.of(rare, usual, this));
  }

  /** This value; but where {@code bad} holds, an error. See {@link Op.Check}. */
  public Expr failing(Expr bad, String message, Expr position) {
    return failing(bad, Problem.ARITHMETIC, message, List.of(position));
  }

  /** The same with any kind of error, and details after the position. */
  public Expr failing(Expr bad, Problem problem, String message, List<Expr> facts) {
    List<Expr> operands = new ArrayList<>(List.of(bad, this));
    operands.addAll(facts);
    return builder.add(new Op.Check(problem, message), type(), operands);
  }

  /** This table's element. See {@link Op.Lookup}. */
  public Expr lookup(ScalarType type, Expr index) {
    return builder.add(new Op.Lookup(), type, List.of(this, index));
  }

  private Expr compare(Primitive comparison, Expr other) {
    return builder.add(comparison, ScalarType.BOOL, List.of(this, other));
  }

  boolean isBool() {
    return type() == ScalarType.BOOL;
  }
}

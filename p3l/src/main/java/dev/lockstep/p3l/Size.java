package dev.lockstep.p3l;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A whole number as a sum of multiples of unknowns, so that two ways of writing one size are equal.
 * With every size known it is a constant, so checking and running share this arithmetic.
 *
 * @param terms by a size's name, a free variable's with its star, or the text of what is not linear
 */
record Size(long constant, SortedMap<String, Long> terms) {
  private static final int LONGEST_TERM = 400;

  static Size of(long constant) {
    return new Size(constant, new TreeMap<>());
  }

  static Size unknown(String name) {
    return new Size(0, new TreeMap<>(Map.of(name, 1L)));
  }

  boolean isConstant() {
    return terms.isEmpty();
  }

  List<String> freeVariables() {
    return terms.keySet().stream().filter(name -> name.startsWith("*")).toList();
  }

  long factorOf(String name) {
    return terms.getOrDefault(name, 0L);
  }

  Size plus(Size other) {
    SortedMap<String, Long> sum = new TreeMap<>(terms);
    other.terms.forEach((name, factor) -> sum.merge(name, factor, Math::addExact));
    sum.values().removeIf(factor -> factor == 0);
    return new Size(Math.addExact(constant, other.constant), sum);
  }

  Size minus(Size other) {
    return plus(other.times(of(-1)));
  }

  Size times(Size other) {
    if (!other.isConstant()) {
      return isConstant()
          ? other.times(this)
          : toString().compareTo(other.toString()) <= 0 ? opaque("*", other) : other.times(this);
    }
    SortedMap<String, Long> product = new TreeMap<>(terms);
    product.replaceAll((_, factor) -> Math.multiplyExact(factor, other.constant));
    return of(0).plus(new Size(Math.multiplyExact(constant, other.constant), product));
  }

  /** Rounds down. */
  Size div(Size other) {
    if (other.equals(of(0))) {
      throw new ArithmeticException("this divides by zero");
    }
    boolean isExact =
        other.isConstant()
            && terms.values().stream().allMatch(factor -> factor % other.constant == 0);
    if (!isExact) {
      return opaque("/", other);
    }
    SortedMap<String, Long> quotient = new TreeMap<>(terms);
    quotient.replaceAll((_, factor) -> factor / other.constant);
    return new Size(Math.floorDiv(constant, other.constant), quotient);
  }

  private Size opaque(String operator, Size other) {
    if (!freeVariables().isEmpty() || !other.freeVariables().isEmpty()) {
      throw new ArithmeticException(
          "a free variable can be multiplied only by a number, and not divided");
    }
    String text = "(" + grouped() + operator + other.grouped() + ")";
    if (text.length() > LONGEST_TERM) {
      throw new ArithmeticException("this size is too involved");
    }
    return unknown(text);
  }

  private String grouped() {
    return toString().matches("[\\p{L}\\p{Nd}_]+") ? toString() : "(" + this + ")";
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    terms.forEach((name, factor) ->
        text.append(factor < 0 ? "-" : "+")
            .append(Math.abs(factor) == 1 ? "" : Math.abs(factor) + "*")
            .append(name));
    if (constant != 0 || isConstant()) {
      text.append(constant < 0 ? "" : "+").append(constant);
    }
    return text.substring(text.charAt(0) == '+' ? 1 : 0);
  }
}

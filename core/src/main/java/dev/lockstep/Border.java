package dev.lockstep;

import java.util.Objects;

/** What lies outside an array, for padding, shifts and windows. The names are SciPy's. */
public final class Border {
  /** {@code 0 0 | a b c | 0 0}. */
  public static final Border ZERO = constant(0);

  /** {@code a a | a b c | c c}. */
  public static final Border NEAREST = new Border(Rule.NEAREST, 0);

  /** {@code b a | a b c | c b}. */
  public static final Border REFLECT = new Border(Rule.REFLECT, 0);

  /** {@code c b | a b c | b a}. */
  public static final Border MIRROR = new Border(Rule.MIRROR, 0);

  /** {@code b c | a b c | a b}. */
  public static final Border WRAP = new Border(Rule.WRAP, 0);

  enum Rule {
    CONSTANT,
    NEAREST,
    REFLECT,
    MIRROR,
    WRAP
  }

  final Rule rule;
  final Number value;

  private Border(Rule rule, Number value) {
    this.rule = rule;
    this.value = value;
  }

  /** One value everywhere outside. The array's type must be able to hold it. */
  public static Border constant(Number value) {
    return new Border(Rule.CONSTANT, Objects.requireNonNull(value, "the constant is null"));
  }

  @Override
  public String toString() {
    return rule == Rule.CONSTANT ? "constant(" + value + ")" : rule.name();
  }
}

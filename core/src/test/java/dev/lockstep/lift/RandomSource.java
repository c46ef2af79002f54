package dev.lockstep.lift;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the body of a random Java method of {@code a} and {@code b}, which always ends. */
final class RandomSource {
  static final List<String> TYPES = List.of("int", "long", "float", "double");

  /** What the methods may use besides their arguments. */
  static final String MEMBERS =
      """
      static int[] table = {3, -1, 4, 1, -5, 9, 2};
      static long limit = 11;
      record Pair(int n, double x) {}
      static int clip(int n, int most) { if (n < 0) return 0; return n > most ? most : n; }
      """;

  private final Random random;
  private final String type;
  private final List<String> counters = new ArrayList<>();
  private int names;

  RandomSource(long seed, String type) {
    this.random = new Random(seed);
    this.type = type;
  }

  String body() {
    return """
    int vi = (int) a; long vl = (long) b; float vf = (float) b; double vd = a;
    boolean flag = a > b; int[] cells = {vi, 1, 2}; Pair pair = new Pair(1, b);
    %s
    return (%s) %s + (%s) (vi + cells[1] + pair.n()) + (%s) %s;
    """
        .formatted(statements(3), type, expression(type, 2), type, type, variable(any(TYPES)));
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String any(String... choices) {
    return any(List.of(choices));
  }

  private static String variable(String type) {
    return "v" + type.charAt(0);
  }

  private String statements(int depth) {
    return IntStream.rangeClosed(0, random.nextInt(3))
        .mapToObj(_ -> statement(depth))
        .collect(Collectors.joining("\n"));
  }

  private String statement(int depth) {
    String own = any(TYPES);
    return switch (random.nextInt(depth == 0 ? 7 : 14)) {
      case 0, 1, 2 ->
          "%s %s= %s;".formatted(variable(own), any("", "+", "-", "*"), expression(own, 2));
      case 3 -> "flag = " + condition(2) + ";";
      case 4 -> "cells[clip(%s, 2)] += %s;".formatted(expression("int", 1), expression("int", 1));
      case 5 -> "pair = new Pair(%s, %s);".formatted(expression("int", 1), expression("double", 1));
      case 6 -> "if (%s) %s;".formatted(condition(1), jump());
      case 7, 8 ->
          "if (%s) { %s } else { %s }"
              .formatted(
                  condition(2),
                  statements(depth - 1),
                  random.nextBoolean() ? "" : statements(depth - 1));
      case 9 ->
          "switch (%s) { case 0: %s case 1: case 2: %s break; case %d: %s break; default: %s }"
              .formatted(
                  expression("int", 1),
                  statement(0),
                  statement(depth - 1),
                  any(List.of(3, 255)),
                  statement(0),
                  statement(0));
      default -> loop(depth);
    };
  }

  private String jump() {
    if (!counters.isEmpty() && random.nextInt(3) > 0) {
      return any("break", "continue") + " over" + any(counters);
    }
    return random.nextInt(4) == 0
        ? "throw new IllegalStateException()"
        : "return " + expression(type, 1);
  }

  private String loop(int depth) {
    String counter = "k" + names++;
    String bound = any("3", "20", "limit", "(" + expression("int", 1) + " & 15)");
    String test = counter + "++ < " + bound + (random.nextInt(3) == 0 ? " && " + condition(1) : "");
    counters.add(counter);
    String body = statements(depth - 1);
    counters.removeLast();
    return (random.nextBoolean()
            ? "int %1$s = 0; over%1$s: while (%2$s) { %3$s }"
            : "int %1$s = 0; over%1$s: do { %3$s } while (%2$s);")
        .formatted(counter, test, body)
        .transform(loop -> "{ " + loop + " }");
  }

  private String condition(int depth) {
    String own = any(TYPES);
    return switch (random.nextInt(depth == 0 ? 4 : 7)) {
      case 0 -> "flag";
      case 1, 2, 3 ->
          "(%s %s %s)"
              .formatted(
                  any(variable(own), "a", "b"),
                  any("<", "<=", ">", ">=", "==", "!="),
                  expression(own, depth));
      case 4 -> "!" + condition(depth - 1);
      default ->
          "(%s %s %s)"
              .formatted(
                  condition(depth - 1), any("&&", "||", "&", "|", "^", "=="), condition(depth - 1));
    };
  }

  private String expression(String own, int depth) {
    boolean whole = own.equals("int") || own.equals("long");
    if (depth == 0) {
      return "((%s) %s)"
          .formatted(
              own,
              switch (random.nextInt(6)) {
                case 0 ->
                    whole
                        ? any("0", "1", "2", "7", "255", "-3", "1000003")
                        : any("0.0", "-0.0", "1", "0.1", "4", "-2.5");
                case 1 -> counters.isEmpty() ? "limit" : any(counters);
                case 2 -> any("a", "b", "pair.n()", "pair.x()", "cells[1]");
                default -> variable(own);
              });
    }
    String x = expression(own, depth - 1);
    String y = expression(own, random.nextInt(depth));
    return switch (random.nextInt(12)) {
      case 0 ->
          "((%s) %s %s)"
              .formatted(
                  own,
                  any("", "", "(byte)", "(char)", "(short)"),
                  expression(any(TYPES), depth - 1));
      case 1 -> "(%s ? %s : %s)".formatted(condition(depth - 1), x, y);
      case 2 -> "Math.%s(%s, %s)".formatted(any("min", "max"), x, y);
      case 3 -> any("Math.abs(%s)", "(-%s)").formatted(x);
      case 4 ->
          "((%s) table[%s])"
              .formatted(
                  own,
                  any("%s & 7", "clip(%s, 6)", "clip(%s, 6)")
                      .formatted(expression("int", depth - 1)));
      case 5 -> "(%s %s %s)".formatted(x, any("/", "%"), y);
      case 6, 7 ->
          "(%s %s %s)".formatted(x, whole ? any("&", "|", "^", "<<", ">>", ">>>") : "*", y);
      default -> "(%s %s %s)".formatted(x, any("+", "-", "*"), y);
    };
  }
}

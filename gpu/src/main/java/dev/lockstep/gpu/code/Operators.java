package dev.lockstep.gpu.code;

import dev.lockstep.math.MathFunction;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.List;
import java.util.Set;

/**
 * The scalar operations as expressions of OpenCL C, with Java's meaning where C has another or
 * none.
 */
final class Operators {
  private static final Set<Op> ROUNDINGS =
      Set.of(MathFunction.RINT, MathFunction.FLOOR, MathFunction.CEIL, MathFunction.TRUNC);
  private static final Set<Op> DIVISIONS =
      Set.of(
          MathFunction.QUOTIENT,
          MathFunction.REMAINDER,
          MathFunction.FLOOR_DIV,
          MathFunction.FLOOR_MOD);

  private Operators() {}

  /**
   * Whether a function has an exact form here. The others are expanded, and so give the CPU's bits.
   */
  static boolean has(Term term) {
    return (term.type().isFloat() ? ROUNDINGS : DIVISIONS).contains(term.op());
  }

  /**
   * In the formats, {@code a}, {@code b} and {@code c} after a dollar sign are the operands, {@code
   * T} is the last one's type and {@code U} its unsigned form.
   */
  private static String filled(String format, ScalarType type, List<String> x) {
    String text = format.replace("$T", Types.name(type)).replace("$U", Types.unsigned(type));
    for (int i = 0; i < x.size(); i++) {
      text = text.replace("$" + (char) ('a' + i), x.get(i));
    }
    return text;
  }

  /** The value is yet to be converted to {@code result}, which wraps it. */
  static String primitive(Primitive op, ScalarType operand, ScalarType result, List<String> x) {
    boolean floats = operand.isFloat();
    String format =
        switch (op) {
          case ADD -> floats ? "$a + $b" : "($U) $a + ($U) $b";
          case SUB -> floats ? "$a - $b" : "($U) $a - ($U) $b";
          case MUL -> floats ? "$a * $b" : "($U) $a * ($U) $b";
          case DIV -> "$a / $b";
          case NEG -> floats ? "-$a" : "-($U) $a";
          case ABS -> floats ? "fabs($a)" : "$a < 0 ? -($U) $a : ($U) $a";
          case MIN ->
              floats
                  ? "$a == $b ? as_$T(as_$U($a) | as_$U($b)) : ($a < $b) | ($a != $a) ? $a : $b"
                  : "$a < $b ? $a : $b";
          case MAX ->
              floats
                  ? "$a == $b ? as_$T(as_$U($a) & as_$U($b)) : ($a > $b) | ($a != $a) ? $a : $b"
                  : "$a > $b ? $a : $b";
          case SQRT -> "sqrt($a)";
          case FMA -> "fma($a, $b, $c)";
          case AND -> "$a & $b";
          case OR -> "$a | $b";
          case XOR -> "$a ^ $b";
          case NOT -> operand == ScalarType.BOOL ? "$a ^ 1" : "~$a";
          case SHL -> "($U) $a << $b";
          case SHR -> "$a >> $b";
          case USHR -> "($U) $a >> $b";
          case EQ -> "$a == $b";
          case NE -> "$a != $b";
          case LT -> "$a < $b";
          case LE -> "$a <= $b";
          case SELECT -> "$a ? $b : $c";
          case CAST ->
              !floats || result.isFloat()
                  ? "$a"
                  : "$a != $a ? 0 : convert_"
                      + (result == ScalarType.I64 ? "long" : "int")
                      + "_sat($a)";
          case BITCAST -> "as_" + Types.name(result) + "($a)";
        };
    return filled(format, operand, x);
  }

  /** For those that it {@link #has}. No division may trap, since some drivers run on the host. */
  static String function(MathFunction function, ScalarType type, List<String> x) {
    String quotient = "($b == 0 || $b == -1 ? ($T) -($U) $a : $a / $b)";
    String remainder = "($b == 0 || $b == -1 ? 0 : $a % $b)";
    String wraps = "(" + remainder + " != 0 && ($a ^ $b) < 0)";
    String format =
        switch (function) {
          case QUOTIENT -> quotient;
          case REMAINDER -> remainder;
          case FLOOR_DIV -> quotient + " - " + wraps;
          case FLOOR_MOD -> remainder + " + (" + wraps + " ? $b : 0)";
          default -> function + "($a)";
        };
    return filled(format, type, x);
  }

  /** The library's answer for extreme inputs. */
  static String escape(Source source, Op.Escape escape, List<String> x) {
    String function =
        switch (escape.routine()) {
          case "remainder" -> "fmod";
          case "power" -> "pow";
          case "pow" -> {
            source.include("whole_power");
            yield "whole_power";
          }
          case "sin", "cos", "tan" -> escape.routine();
          default -> throw new IllegalStateException("no device routine for " + escape);
        };
    String call = function + "(" + String.join(", ", x) + ")";
    // Java gives NaN for one to a power that is not finite.
    return function.equals("pow")
        ? "fabs(%1$s) == 1 && !isfinite(%2$s) ? NAN : %3$s".formatted(x.get(0), x.get(1), call)
        : call;
  }
}

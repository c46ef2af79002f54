package dev.lockstep.lift;

import dev.lockstep.math.MathFunction;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Op;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's numeric methods that we have as operations. The others, from {@code Math.clamp} to
 * {@code Integer.bitCount}, are lifted from their own bytecode.
 */
final class Intrinsics {
  /** These may differ from Java's in the last digits, so {@code StrictMath}'s are not mapped. */
  private static final Set<String> APPROXIMATE =
      Set.of(
          "exp", "expm1", "log", "log1p", "log10", "sin", "cos", "tan", "asin", "acos", "atan",
          "atan2", "sinh", "cosh", "tanh", "hypot");

  private Intrinsics() {}

  /** The result of a static method, or null if it is not one of these. */
  static @Nullable Expr apply(
      Class<?> owner, String name, List<Expr> arguments, Consumer<Expr> throwsIf) {
    Expr x = arguments.getFirst();
    Expr y = arguments.getLast();
    if (owner == Math.class && APPROXIMATE.contains(name)) {
      return x.builder()
          .add(MathFunction.valueOf(name.toUpperCase(Locale.ROOT)), x.type(), arguments);
    }
    if (owner == Math.class && name.equals("pow")) {
      return pow(x, y);
    }
    if (owner == Math.class || owner == StrictMath.class) {
      return exact(name, arguments, throwsIf);
    }
    if (owner != Double.class && owner != Float.class) {
      return null;
    }
    return switch (name) {
      case "doubleToRawLongBits", "floatToRawIntBits" -> x.bits();
      case "longBitsToDouble", "intBitsToFloat" -> x.asFloat();
      default -> null;
    };
  }

  private static @Nullable Expr exact(String name, List<Expr> arguments, Consumer<Expr> throwsIf) {
    Expr x = arguments.getFirst();
    Expr y = arguments.getLast();
    return switch (name) {
      case "abs" -> x.abs();
      case "min" -> x.min(y);
      case "max" -> x.max(y);
      case "sqrt" -> x.sqrt();
      case "fma" -> x.fma(arguments.get(1), y);
      case "floor", "ceil", "rint" -> x.apply(MathFunction.valueOf(name.toUpperCase(Locale.ROOT)));
      case "round" -> {
        Expr below = x.apply(MathFunction.FLOOR);
        yield x.constant(0.5).le(x.minus(below)).select(below.plus(1), below).to(x.bits().type());
      }
      case "floorDiv" -> Arithmetic.divide(MathFunction.FLOOR_DIV, x, y.to(x.type()), throwsIf);
      case "floorMod" ->
          Arithmetic.divide(MathFunction.FLOOR_MOD, x, y.to(x.type()), throwsIf).to(y.type());
      default -> null;
    };
  }

  /** The commonest exponents take one or two instructions. */
  private static Expr pow(Expr x, Expr y) {
    double exponent = y.op() instanceof Op.Literal literal ? literal.asDouble() : Double.NaN;
    if (exponent == 1 || exponent == -1) {
      return exponent == 1 ? x : x.constant(1).div(x);
    }
    if (exponent == 2 || exponent == 3) {
      return exponent == 2 ? x.times(x) : x.times(x).times(x);
    }
    if (exponent == 0.5) {
      return x.eq(x.lowest()).select(x.highest(), x.sqrt().plus(0));
    }
    return x.apply(MathFunction.JAVA_POW, y);
  }
}

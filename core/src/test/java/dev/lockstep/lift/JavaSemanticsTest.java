package dev.lockstep.lift;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.map;
import static dev.lockstep.lift.AsJava.doubles;
import static dev.lockstep.lift.AsJava.floats;
import static dev.lockstep.lift.AsJava.ints;
import static dev.lockstep.lift.AsJava.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.DType;
import dev.lockstep.Lambda;
import java.math.BigDecimal;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each lambda here is lifted, and then held to plain Java on every pair of edge values. */
@Tag("vector")
@SuppressWarnings({
  "LongDoubleConversion",
  "ArrayRecordComponent",
  "OperatorPrecedence",
  "IdentityBinaryExpression",
  "ShortCircuitBoolean"
}) // Odd Java is the point.
class JavaSemanticsTest {
  private static final double ROOT = Math.sqrt(2);
  private static final int[] PRIMES = {2, 3, 5, 7, 11};

  @Test
  void arithmetic() {
    doubles((a, b) -> a * a - b * b + a / b - -a);
    doubles((a, b) -> a % b);
    floats((a, b) -> a % b + a / 3 * b);
    ints((a, b) -> a * b + (a ^ ~b) - (a & b | -a));
    ints((a, b) -> (a << b) + (a >> b) * 3 + (a >>> b) * 5);
    longs((a, b) -> (a << b) + (a >> b) * 3 + (a >>> (int) b) * 5);
  }

  @Test
  void integerDivision() {
    ints((a, b) -> a / b);
    ints((a, b) -> a % b);
    longs((a, b) -> a / b);
    longs((a, b) -> a % b);
    ints((a, b) -> a / 7 + b % 10 + a / -3 + b / 8 + a % 4 + b / Integer.MIN_VALUE);
    longs((a, b) -> a / 7 + b % 1_000_000_007 + a / -1 + b / 8 + a % Long.MAX_VALUE);
    ints(Math::floorMod);
    longs(Math::floorDiv);
    longs((a, b) -> Math.floorMod(a, (int) b));
  }

  @Test
  void casts() {
    doubles((a, b) -> (int) a + (double) (long) b);
    doubles((a, b) -> (byte) a + (char) b + (short) a + (float) b);
    floats((a, b) -> (int) a + (long) b);
    longs((a, b) -> (long) (float) a + (long) (double) b + (byte) a + (char) b);
    ints((a, b) -> (int) (float) a + (int) (double) b + (short) a);
    floats((a, b) -> (float) Math.sqrt(a) + (float) ((double) a * b) + (float) (a * 0.1));
  }

  @Test
  void comparisonsWithNaN() {
    doubles((a, b) ->
        (a < b ? 1 : 0)
            + (a <= b ? 2 : 0)
            + (a > b ? 4 : 0)
            + (a >= b ? 8 : 0)
            + (a == b ? 16 : 0)
            + (a != b ? 32 : 0));
    floats((a, b) -> !(a < b) && !(a >= b) ? 1 : !(a > b) || a != a ? 2 : 3);
    doubles((a, b) -> Double.compare(a, b));
    longs(Long::compare);
  }

  @Test
  void aBranchThatIsNotTakenCannotThrow() {
    ints((a, b) -> b == 0 ? -1 : a / b);
    ints((a, b) -> b != 0 && a % b == 0 || a >= 0 && a < 5 && PRIMES[a] > 4 ? 1 : 0);
    ints((a, b) -> PRIMES[a] / b);
  }

  @Test
  void switchesAndEarlyReturns() {
    ints((a, b) ->
        switch (a) {
          case 0, 1 -> b;
          case 2 -> 100 / b;
          case 3 -> -b;
          case 65536 -> 7;
          default -> a + b;
        });
    doubles((a, b) -> {
      if (a < 0) {
        return b;
      }
      boolean both = a > 1 & b > 1;
      if (both ^ (a == b)) {
        return a;
      }
      return both ? 2 : 3;
    });
  }

  @Test
  void exactMethodsOfTheJdk() {
    doubles((a, b) -> Math.min(a, b) + Math.abs(a) * Math.max(Math.floor(a), Math.ceil(b)));
    doubles((a, _) -> Math.round(a));
    floats((a, _) -> Math.round(a));
    doubles((a, b) -> Math.rint(a) + Math.signum(b));
    doubles((a, b) -> Math.fma(a, b, 0.1) + Math.toRadians(a) + StrictMath.sqrt(b));
    doubles((a, b) -> Math.clamp(1.0, a, b));
    doubles((a, b) -> Double.isNaN(a) || Double.isInfinite(b) ? 0 : Math.nextUp(a) + Math.ulp(b));
    ints((a, b) ->
        Integer.bitCount(a)
            + Integer.numberOfLeadingZeros(b)
            + Integer.rotateLeft(a, b)
            + Integer.reverse(a));
    longs((a, b) -> Long.numberOfTrailingZeros(a) + Long.signum(b) + Math.multiplyHigh(a, b));
    ints(Math::addExact);
    longs(Math::multiplyExact);
    longs((a, _) -> Math.toIntExact(a));
    doubles(Double::sum);
  }

  @Test
  void mathFunctionsAreWithinTwoUlp() {
    doubles((a, _) -> Math.exp(a), 2, true);
    doubles((a, _) -> Math.log(a), 2, true);
    doubles((a, _) -> Math.sin(a), 2, true);
    doubles((a, _) -> Math.cbrt(a), 2, true);
    doubles(Math::pow, 2, true);
    doubles(Math::atan2, 2, true);
    doubles(Math::hypot, 2, true);
    doubles((a, _) -> Math.pow(a, 2.4), 2, true);
    doubles((a, _) -> Math.pow(a, 0.5), 1, true);
    doubles((a, _) -> Math.pow(a, 3), 2, true);
    doubles((a, _) -> Math.pow(a, -1), 1, true);
  }

  @Test
  void wholePowersAndTheirLogarithmsAreExact() {
    ints((a, b) -> (int) Math.pow(a % 12, Math.abs(b % 9)));
    longs((a, _) -> (long) Math.pow(10, Math.abs(a % 19)));
    double[] powers = IntStream.range(0, 23).mapToDouble(n -> Math.pow(10, n)).toArray();
    assertThat(map(array(powers), Math::log10)).isEqualTo(arange(23).astype(DType.F64));
  }

  @Test
  void loopsWithConstantBounds() {
    doubles((a, b) -> {
      double sum = 0;
      for (int i = 0; i < 4; i++) {
        for (int j = 0; j <= i; j++) {
          sum = sum * a + j * b;
        }
      }
      return sum;
    });
    floats((a, b) -> {
      for (int i = 0; i < 1000; i++) {
        a = a * 0.5f + b * i;
      }
      return a;
    });
  }

  @Test
  void loopsOnTheData() {
    longs(JavaSemanticsTest::gcd);
    ints((a, b) -> {
      int digits = 0;
      do {
        digits += a % 10 == b ? 100 : 1;
        a /= 10;
      } while (a != 0);
      return digits;
    });
    doubles((a, b) -> {
      double x = 0;
      for (int i = 0; i < 50; i++) {
        if (x > 100) {
          return i;
        }
        x = x * x + a / b;
      }
      return -x;
    });
    ints((a, b) -> {
      int count = 0;
      outer:
      for (int i = 0; i < (a & 31); i++) {
        for (int j = i; j < (b & 31); j++) {
          if (j == 7) {
            continue outer;
          }
          if (i * j > 150) {
            break outer;
          }
          count += 1000 / (j - 20);
        }
      }
      return count;
    });
  }

  private static long gcd(long a, long b) {
    while (b != 0) {
      long rest = a % b;
      a = b;
      b = rest;
    }
    return a;
  }

  private record Complex(double re, double im) {
    Complex times(Complex z) {
      return new Complex(re * z.re - im * z.im, re * z.im + im * z.re);
    }

    Complex plus(Complex z) {
      return new Complex(re + z.re, im + z.im);
    }
  }

  @Test
  void recordsAndSmallArrays() {
    doubles((a, b) -> {
      Complex c = a > b ? new Complex(a / 9, b) : new Complex(b / 9, a);
      Complex z = c;
      for (int i = 0; i < 30 && z.re() * z.re() < 4; i++) {
        z = z.times(z).plus(c);
      }
      return z instanceof Complex(double re, double im) ? re - im : 0;
    });
    ints((a, b) -> {
      int[] counts = new int[4];
      for (int rest = a; rest != 0; rest >>>= 2) {
        counts[rest & 3]++;
      }
      byte[][] grid = {{1, 2}, {(byte) a, 4}};
      return counts[b] * grid[b & 1][0];
    });
  }

  private interface Shape {
    double area(double side);

    default double twice(double side) {
      return 2 * area(side);
    }
  }

  private record Polygon(double factor, double[] weights) implements Shape {
    @Override
    public double area(double side) {
      return factor * side * weights[1];
    }
  }

  private enum Mode {
    ADD,
    SCALE
  }

  @Test
  void capturedValuesOfEveryKind() {
    long big = 1L << 40;
    char letter = 'x';
    boolean flag = big > letter;
    Double boxed = 2.5;
    double[][] grid = {{1, 2, 3}, {4, 5, 6}};
    int[][] ragged = {{1}, {2, 3}, {}};
    boolean[] flags = {true, false, true};
    Shape shape = new Polygon(1.5, new double[] {1, 2});
    Lambda.Double1 inner = x -> x * big;
    doubles((a, b) -> flag ? inner.apply(a) + letter * boxed * ROOT : b);
    doubles((a, b) -> grid[(int) a][(int) b] + grid[0].length);
    ints((a, b) -> flags[b] ? ragged[1][a] : ragged[2].length);
    doubles((a, b) -> shape.twice(a) + integrate(t -> t * b, a));
    for (Mode mode : Mode.values()) {
      doubles((a, b) ->
          switch (mode) {
            case ADD -> a + b;
            case SCALE -> mode == Mode.SCALE ? a * b : 0;
          });
    }
  }

  @Test
  void lettersTypeSwitchesAndClones() {
    char[] digits = "0123456789abcdef".toCharArray();
    Object shape = new Complex(1, 2);
    ints((a, b) ->
        digits[a & 15]
            + switch (shape) {
              case Polygon _ -> 1;
              case Complex z when z.re() > b -> 2;
              default -> 3;
            });
    ints((a, b) -> {
      int[] pair = {a, b};
      int[] copy = pair.clone();
      copy[0]++;
      return pair[0] * copy[0];
    });
  }

  @Test
  void nestedLoopsThatFoldToLittle() {
    ints((a, b) -> {
      for (int x = 0; x < 150; x++) {
        for (int y = 0; y < 150; y++) {
          b += x * x + y * y == 10_000 ? a : 0;
        }
      }
      return b;
    });
  }

  private static double integrate(DoubleUnaryOperator f, double end) {
    return (f.applyAsDouble(0) + f.applyAsDouble(end)) * end / 2;
  }

  @Test
  void tablesInLoops() {
    for (int length : new int[] {0, 3, 100, 128}) {
      double[] coefficients = new Random(length).doubles(length).toArray();
      doubles((a, _) -> {
        double sum = 0;
        for (double coefficient : coefficients) {
          sum = sum * a + coefficient;
        }
        return sum;
      });
      doubles((a, _) -> {
        int low = 0;
        int high = coefficients.length;
        while (low < high) {
          int middle = (low + high) >>> 1;
          if (coefficients[middle] < a) {
            low = middle + 1;
          } else {
            high = middle;
          }
        }
        return low;
      });
    }
  }

  @Test
  void throwingAndCatching() {
    doubles((a, b) -> {
      if (a < b) {
        throw new IllegalStateException(a + " is below " + b);
      }
      return a;
    });
    ints((a, b) -> {
      try {
        return a / b;
      } catch (ArithmeticException e) {
        return -1;
      }
    });
  }

  @Test
  void lambdasThatAreNotLiftedStillRun() {
    doubles((a, b) -> Double.parseDouble(Double.toString(a)) + b, 0, false);
    doubles((a, _) -> halvings(a), 0, false);
    doubles((a, _) -> (new double[100])[(int) a], 0, false);
    doubles((a, b) -> new BigDecimal(a).signum() * b, 0, false);
  }

  private static int halvings(double x) {
    return x > 1 && x < 1e30 ? 1 + halvings(x / 2) : 0;
  }
}

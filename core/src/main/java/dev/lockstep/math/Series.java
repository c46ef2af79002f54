package dev.lockstep.math;

import dev.lockstep.scalar.Expr;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * A power series on an interval. It evaluates as a near-minimax polynomial, found by Chebyshev
 * economisation, whose degree follows from the precision of the argument's type.
 *
 * @param taylor the coefficient of each power
 * @param weight by how much an error in the series shrinks before it reaches the function's value
 */
record Series(IntToDoubleFunction taylor, double low, double high, double weight) {
  private static final int TERMS = 32;

  /** The share of an ulp that the approximation may use up. */
  private static final double ALLOWANCE = 0.125;

  static double inverseFactorial(int n) {
    double factorial = 1;
    for (int i = 2; i <= n; i++) {
      factorial *= i;
    }
    return 1 / factorial;
  }

  static int alternating(int n) {
    return n % 2 == 0 ? 1 : -1;
  }

  /** The coefficient of x^(2n+1) in tan x, from tan' = 1 + tan². */
  static double tangent(int n) {
    double[] c = new double[n + 1];
    c[0] = 1;
    for (int k = 1; k <= n; k++) {
      for (int i = 0; i < k; i++) {
        c[k] += c[i] * c[k - 1 - i];
      }
      c[k] /= 2 * k + 1;
    }
    return c[n];
  }

  Expr at(Expr x) {
    double[] c = economised(ALLOWANCE * Math.scalb(1.0, -x.type().fractionBits()) / weight);
    // Two terms to a step halve the chain of dependent operations, which is what limits the speed.
    // The first term comes last and alone, so that it is rounded only once.
    Expr square = x.times(x);
    int i = c.length - 1;
    Expr sum = x.constant(c[i]);
    if (i % 2 == 0 && i > 0) {
      sum = sum.fma(x, x.constant(c[--i]));
    }
    for (; i > 1; i -= 2) {
      sum = sum.fma(square, x.fma(c[i - 1], x.constant(c[i - 2])));
    }
    return i == 0 ? sum : sum.fma(x, x.constant(c[0]));
  }

  /** Trades each top term for a Chebyshev polynomial's lower terms, while the error allows. */
  private double[] economised(double tolerance) {
    double[] c = new double[TERMS];
    Arrays.setAll(c, taylor);
    double[][] chebyshev = chebyshev();
    double error = 0;
    int degree = TERMS - 1;
    for (; degree > 0; degree--) {
      double multiple = c[degree] / chebyshev[degree][degree];
      error += Math.abs(multiple);
      if (error > tolerance) {
        break;
      }
      for (int i = 0; i < degree; i++) {
        c[i] -= multiple * chebyshev[degree][i];
      }
    }
    return Arrays.copyOf(c, degree + 1);
  }

  /** The coefficients of the Chebyshev polynomials, moved from [-1, 1] to this interval. */
  private double[][] chebyshev() {
    double[][] t = new double[TERMS][TERMS];
    t[0][0] = 1;
    t[1][0] = -(high + low) / (high - low);
    t[1][1] = 2 / (high - low);
    for (int n = 2; n < TERMS; n++) {
      for (int i = 0; i <= n; i++) {
        double raised = i == 0 ? 0 : t[1][1] * t[n - 1][i - 1];
        t[n][i] = 2 * (raised + t[1][0] * t[n - 1][i]) - t[n - 2][i];
      }
    }
    return t;
  }
}

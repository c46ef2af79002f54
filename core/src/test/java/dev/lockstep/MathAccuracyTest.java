package dev.lockstep;

import static dev.lockstep.Lockstep.array;
import static org.assertj.core.api.Assertions.assertThat;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.lockstep.cpu.CpuEngine;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class MathAccuracyTest {
  private static final MathContext DIGITS = new MathContext(45);
  private static final Engine VECTORS = new CpuEngine(Vectorising.AT_ONCE);
  private static final Engine SCALARS = new CpuEngine(Vectorising.NEVER);
  private static final double[] SPECIAL = {
    0,
    1,
    2,
    3,
    0.5,
    0.25,
    88.7,
    89.4,
    103.9,
    709.78,
    710.4,
    745.1,
    1e300,
    Math.PI,
    Math.PI / 2,
    0x1p53,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Double.MAX_VALUE,
    Float.MIN_VALUE,
    Float.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  /**
   * A function with two references.
   *
   * @param near within about an ulp of f64 everywhere, with the right special cases
   * @param exact to many digits, for ordinary arguments
   */
  record Case(
      String name,
      BinaryOperator<NdArray> ours,
      DoubleBinaryOperator near,
      BinaryOperator<BigDecimal> exact) {
    static Case of(
        String name,
        UnaryOperator<NdArray> ours,
        DoubleUnaryOperator near,
        BiFunction<BigDecimal, MathContext, BigDecimal> exact) {
      return new Case(
          name,
          (x, _) -> ours.apply(x),
          (x, _) -> near.applyAsDouble(x),
          (x, _) -> exact.apply(x, DIGITS));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static final List<Case> CASES =
      List.of(
          Case.of("exp", Lockstep::exp, StrictMath::exp, BigDecimalMath::exp),
          Case.of(
              "expm1",
              Lockstep::expm1,
              StrictMath::expm1,
              (x, c) -> BigDecimalMath.exp(x, c).subtract(BigDecimal.ONE)),
          Case.of("log", Lockstep::log, StrictMath::log, BigDecimalMath::log),
          Case.of(
              "log1p",
              Lockstep::log1p,
              StrictMath::log1p,
              (x, c) -> BigDecimalMath.log(x.add(BigDecimal.ONE), c)),
          Case.of(
              "log2",
              Lockstep::log2,
              x -> StrictMath.log(x) / StrictMath.log(2),
              BigDecimalMath::log2),
          Case.of("log10", Lockstep::log10, StrictMath::log10, BigDecimalMath::log10),
          Case.of("sin", Lockstep::sin, StrictMath::sin, BigDecimalMath::sin),
          Case.of("cos", Lockstep::cos, StrictMath::cos, BigDecimalMath::cos),
          Case.of("tan", Lockstep::tan, StrictMath::tan, BigDecimalMath::tan),
          Case.of("asin", Lockstep::asin, StrictMath::asin, BigDecimalMath::asin),
          Case.of("acos", Lockstep::acos, StrictMath::acos, BigDecimalMath::acos),
          Case.of("atan", Lockstep::atan, StrictMath::atan, BigDecimalMath::atan),
          Case.of("sinh", Lockstep::sinh, StrictMath::sinh, BigDecimalMath::sinh),
          Case.of("cosh", Lockstep::cosh, StrictMath::cosh, BigDecimalMath::cosh),
          Case.of("tanh", Lockstep::tanh, StrictMath::tanh, BigDecimalMath::tanh),
          Case.of("asinh", Lockstep::asinh, MathAccuracyTest::asinh, BigDecimalMath::asinh),
          Case.of("acosh", Lockstep::acosh, MathAccuracyTest::acosh, BigDecimalMath::acosh),
          Case.of(
              "atanh",
              Lockstep::atanh,
              x -> (StrictMath.log1p(x) - StrictMath.log1p(-x)) / 2,
              BigDecimalMath::atanh),
          Case.of("sqrt", Lockstep::sqrt, StrictMath::sqrt, BigDecimalMath::sqrt),
          new Case(
              "atan2",
              Lockstep::atan2,
              StrictMath::atan2,
              (y, x) -> BigDecimalMath.atan2(y, x, DIGITS)),
          new Case(
              "hypot",
              Lockstep::hypot,
              StrictMath::hypot,
              (x, y) -> x.pow(2).add(y.pow(2)).sqrt(DIGITS)),
          new Case(
              "pow",
              NdArray::pow,
              MathAccuracyTest::pow,
              (x, y) -> BigDecimalMath.pow(x, y, DIGITS)));

  private static double asinh(double x) {
    double a = Math.abs(x);
    return Math.copySign(
        a > 1e9
            ? StrictMath.log(a) + StrictMath.log(2)
            : StrictMath.log1p(a + a * a / (1 + Math.sqrt(1 + a * a))),
        x);
  }

  private static double acosh(double x) {
    return x < 1
        ? Double.NaN
        : x > 1e9 ? asinh(x) : StrictMath.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
  }

  /** IEEE 754 gives 1 in two cases where Java gives NaN. */
  private static double pow(double x, double y) {
    return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : StrictMath.pow(x, y);
  }

  /** Every pair of special values, then random bits, and then ordinary values of several scales. */
  private static NdArray[] arguments(DType type, int count) {
    Random random = new Random(5);
    int signed = 2 * SPECIAL.length;
    double[][] columns = new double[2][count];
    for (int i = 0; i < count; i++) {
      for (int column = 0; column < 2; column++) {
        int special = column == 0 ? i % signed : i / signed;
        double bits =
            type == DType.F32
                ? Float.intBitsToFloat(random.nextInt())
                : Double.longBitsToDouble(random.nextLong());
        double ordinary =
            random.nextDouble(-1, 1)
                * Math.scalb(1.0, i % 3 == 0 ? random.nextInt(32) : random.nextInt(4));
        columns[column][i] =
            i < signed * signed
                ? SPECIAL[special / 2] * (special % 2 == 0 ? 1 : -1)
                : i % 4 == 0 ? bits : ordinary;
      }
    }
    return new NdArray[] {
      array(columns[0]).astype(type).eval(), array(columns[1]).astype(type).eval()
    };
  }

  @ParameterizedTest
  @FieldSource("CASES")
  void f32IsWithinTwoUlpOverItsWholeRange(Case function) {
    assertNear(function, DType.F32, 2);
  }

  /** The reference's own error is allowed for here, and not in the test below. */
  @ParameterizedTest
  @FieldSource("CASES")
  void f64AgreesWithTheLibraryOverItsWholeRange(Case function) {
    assertNear(function, DType.F64, 3);
  }

  private static void assertNear(Case function, DType type, double ulps) {
    NdArray[] arguments = arguments(type, 100_000);
    double[] x = arguments[0].toDoubleArray();
    double[] y = arguments[1].toDoubleArray();
    double[] got = function.ours().apply(arguments[0], arguments[1]).toDoubleArray();
    for (int i = 0; i < x.length; i++) {
      double want = function.near().applyAsDouble(x[i], y[i]);
      double rounded = type == DType.F32 ? (float) want : want;
      double ulp = type == DType.F32 ? Math.ulp((float) want) : Math.ulp(want);
      boolean right =
          (!Double.isFinite(rounded) || want == 0)
              ? Double.compare(got[i], rounded) == 0
              : Math.abs(got[i] - want) <= ulps * ulp;
      if (!right) {
        assertThat(got[i])
            .as("%s(%s, %s)", function, x[i], y[i])
            .isEqualTo(Double.valueOf(rounded));
      }
    }
  }

  @ParameterizedTest
  @FieldSource("CASES")
  void f64IsWithinTwoUlpOfTheExactValue(Case function) {
    double[] x = new Random(6).doubles(150, -1, 1).map(v -> v * Math.abs(v) * 6).toArray();
    double[] y = new Random(7).doubles(150, -40, 40).toArray();
    double[] got = function.ours().apply(array(x), array(y)).toDoubleArray();
    for (int i = 0; i < x.length; i++) {
      if (!Double.isNaN(function.near().applyAsDouble(x[i], y[i]))) {
        BigDecimal want = function.exact().apply(new BigDecimal(x[i]), new BigDecimal(y[i]));
        double error = want.subtract(new BigDecimal(got[i])).abs().doubleValue();
        assertThat(error)
            .as("%s(%s, %s)", function, x[i], y[i])
            .isLessThanOrEqualTo(2 * Math.ulp(want.doubleValue()));
      }
    }
  }

  @ParameterizedTest
  @FieldSource("CASES")
  void vectorAndScalarFormsGiveTheSameBits(Case function) {
    for (DType type : List.of(DType.F32, DType.F64)) {
      NdArray[] x = arguments(type, 4000);
      assertThat(
              Settings.withEngine(VECTORS, () -> function.ours().apply(x[0], x[1]).toDoubleArray()))
          .isEqualTo(
              Settings.withEngine(
                  SCALARS, () -> function.ours().apply(x[0], x[1]).toDoubleArray()));
    }
  }
}

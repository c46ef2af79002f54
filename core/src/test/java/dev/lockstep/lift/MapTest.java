package dev.lockstep.lift;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.map;
import static dev.lockstep.Lockstep.mapFloat;
import static dev.lockstep.Lockstep.mapInt;
import static dev.lockstep.Lockstep.mapLong;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.tabulate;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.withThreads;
import static dev.lockstep.Lockstep.wrap;
import static dev.lockstep.Lockstep.zeros;
import static dev.lockstep.lift.AsJava.NOT_LIFTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.DType;
import dev.lockstep.Lambda;
import dev.lockstep.NdArray;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Program;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The public forms, and how a lambda behaves as part of a program. */
class MapTest {
  private static final List<Double> ONE = List.of(1.0);

  @Test
  void arraysBroadcastAndWiden() {
    NdArray column = array(1, 2).reshape(2, 1);
    NdArray row = array(10f, 20f, 30f);
    assertThat(map(column, row, scalar(0.5), array(true), (a, b, c, d) -> a * b + c + d))
        .isEqualTo(array(new double[][] {{11.5, 21.5, 31.5}, {21.5, 41.5, 61.5}}));
    assertThat(mapInt(wrap(new byte[] {-1, 2}, DType.U8), scalar(3), (a, b) -> a * b))
        .isEqualTo(array(765, 6));
    assertThat(map(zeros(0, 3), Math::exp).shape()).containsExactly(0, 3);
    assertThat(mapLong(column, _ -> 7)).isEqualTo(full(7, 2, 1));
  }

  @Test
  void nothingIsNarrowedSilently() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> mapInt(array(1.5), a -> a))
        .withMessageContainingAll("mapInt", "f64", "astype");
    assertThatIllegalArgumentException().isThrownBy(() -> mapFloat(array(1.5), a -> a));
    assertThatIllegalArgumentException().isThrownBy(() -> mapInt(arange(3), a -> a));
  }

  @ParameterizedTest
  @EnumSource
  void aNamedResultConvertsAsAstypeDoes(DType type) {
    NdArray x = array(AsJava.DOUBLES);
    NdArray n = array(AsJava.LONGS);
    assertThat(map(type, x, a -> a)).isEqualTo(x.astype(type));
    assertThat(map(type, x, a -> a * ONE.get(0))).isEqualTo(x.astype(type));
    assertThat(mapLong(type, n, a -> a)).isEqualTo(n.astype(type));
    assertThat(mapLong(type, n, a -> a * ONE.size())).isEqualTo(n.astype(type));
    assertThat(map(type, x, a -> a > 1)).isEqualTo(x.gt(1).astype(type));
    assertThat(map(type, x, a -> a > ONE.get(0))).isEqualTo(x.gt(1).astype(type));
  }

  @Test
  void aNamedResultMayMixWrappersButMustBeAPrimitive() {
    NdArray mixed =
        mapInt(
            DType.F64,
            array(0, 1, 2),
            a ->
                switch (a) {
                  case 0 -> 5;
                  case 1 -> 2.5f;
                  default -> 'a';
                });
    assertThat(mixed.explain()).doesNotContain(NOT_LIFTED);
    assertThat(mixed).isEqualTo(array(5, 2.5, 97));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> map(DType.I32, array(1.0), a -> "a" + a).eval())
        .withMessageContaining("String");
  }

  @Test
  void tabulating() {
    assertThat(tabulate(new long[] {2, 3}, (i, j) -> 10 * i + j / 2.0))
        .isEqualTo(array(new double[][] {{0, 0.5, 1}, {10, 10.5, 11}}));
    assertThat(
            tabulate(
                DType.I64, new long[] {2, 3, 4, 5}, (i, j, k, l) -> ((i * 3 + j) * 4 + k) * 5 + l))
        .isEqualTo(arange(120).reshape(2, 3, 4, 5));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> tabulate(new long[] {2, 3}, i -> i))
        .withMessageContaining("[2, 3] has 2 axes, but the lambda takes 1");
  }

  @Test
  void aLambdaBecomesTheKernelOfItsChain() {
    NdArray x = rng(1).random(1000).eval();
    NdArray y = rng(2).random(1000).eval();
    NdArray chain = where(x.gt(y), exp(x), x.times(y));
    NdArray lifted = map(x, y, (a, b) -> a > b ? Math.exp(a) : a * b);
    assertThat(lifted.plus(x).explain())
        .startsWith("1 kernel")
        .contains("select((in1 < in0), exp(in0), (in0 * in1))");
    assertThat(lifted).isEqualTo(chain);
  }

  @Test
  void onlyALoopOnTheDataStaysALoop() {
    NdArray x = arange(100);
    assertThat(mapLong(x, a -> power(a, 5)).explain()).doesNotContain("loop<");
    assertThat(mapLong(x, a -> power(3, a)).explain()).contains("loop<");
  }

  private static long power(long base, long exponent) {
    long product = 1;
    for (int i = 0; i < exponent; i++) {
      product *= base;
    }
    return product;
  }

  @Test
  void newCapturedValuesNeedNoNewPlan() {
    Set<Program> programs = new HashSet<>();
    Engine counting =
        new Engine() {
          @Override
          public String name() {
            return "counting";
          }

          @Override
          public Executable prepare(Program program) {
            programs.add(program);
            return AsJava.ENGINES.getFirst().prepare(program);
          }
        };
    for (int n : new int[] {0, 3, -700, 1 << 30}) {
      double[] table = {n, 1};
      assertThat(
              Settings.withEngine(
                  counting, () -> map(array(2.0), a -> a * n + table[0] + n).getDouble()))
          .isEqualTo(4.0 * n);
      assertThat(
              Settings.withEngine(
                  counting, () -> map(array(2.0), a -> a * n * ONE.get(0)).getDouble()))
          .isEqualTo(2.0 * n);
    }
    assertThat(programs).hasSize(2);
  }

  private double gain = 2;

  private double amplified(double a) {
    return gain * a;
  }

  @Test
  void whatIsCapturedIsTakenWhenMapIsCalled() {
    double[] table = {10, 20};
    double[][] nested = {table};
    NdArray x = array(0.0, 1.0);
    NdArray lifted = map(x, a -> amplified(table[(int) a]));
    NdArray opaque = map(x, a -> (table[(int) a] + nested[0][(int) a]) * ONE.get(0));
    assertThat(lifted.explain()).doesNotContain(NOT_LIFTED);
    table[1] = -1;
    gain = 0;
    assertThat(lifted).isEqualTo(array(20.0, 40.0)).isEqualTo(opaque);
  }

  @Test
  void aLaterChangeCannotTurnAnExceptionIntoAValue() {
    int[] divisors = {0, 1};
    NdArray byTable = mapInt(array(0, 1), a -> 10 / divisors[a]);
    NdArray byField = mapInt(array(6), a -> a / (int) (gain - 2));
    divisors[0] = 5;
    gain = 4;
    assertThatThrownBy(byTable::eval).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(byField::eval)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("has changed");
  }

  private static final int[] SQUARES = new int[4];

  private static class Hiding {
    private static int factor = 1;
  }

  private interface Showing {
    int factor = Integer.parseInt("2");
  }

  private static final class Late extends Hiding implements Showing {
    static {
      Arrays.setAll(SQUARES, i -> i * i * Hiding.factor);
    }

    static int twiceTheSquare(int a) {
      return SQUARES[a] * factor;
    }
  }

  @Test
  void classesAreInitialisedAndFieldsFoundAsInJava() {
    assertThat(mapInt(array(1, 2, 3), Late::twiceTheSquare)).isEqualTo(array(2, 8, 18));
  }

  @Test
  void aTableMayBeTheTarget() {
    int[] next = IntStream.range(0, 5000).map(i -> (i + 1) % 5000).toArray();
    mapInt(array(next), a -> next[a]).into(next);
    assertThat(next).isEqualTo(IntStream.range(0, 5000).map(i -> (i + 2) % 5000).toArray());
  }

  @Test
  void anOpaqueLambdaFusesAndIsExplained() {
    int line = new Throwable().getStackTrace()[0].getLineNumber();
    NdArray y = map(arange(1000).plus(1), a -> a * ONE.get(0)).times(2);
    assertThat(y.explain())
        .startsWith("1 kernel")
        .contains(NOT_LIFTED, "MapTest.java:" + (line + 1), "invokeinterface java.util.List.get");
    assertThat(y.sum().getLong()).isEqualTo(1001000);
  }

  @Test
  void aClassIsAsGoodAsALambda() {
    record Scaling(double factor) implements Lambda.Double1 {
      @Override
      public double apply(double a) {
        return a * factor;
      }
    }
    NdArray y = map(array(1.0, 2.0), new Scaling(3));
    assertThat(y.explain()).doesNotContain(NOT_LIFTED);
    assertThat(y).isEqualTo(array(3.0, 6.0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void theFirstExceptionArrivesAsItselfAndSparesTheTarget(int threads) {
    double[] target = new double[400_000];
    NdArray x = arange(target.length);
    for (NdArray y : List.of(map(x, MapTest::picky), map(x, a -> picky(a * ONE.get(0))))) {
      assertThatThrownBy(() -> withThreads(threads, () -> y.into(target)))
          .isExactlyInstanceOf(IllegalStateException.class)
          .hasMessage("not 150000.0")
          .hasStackTraceContaining("picky");
      assertThat(Arrays.stream(target).sum()).isZero();
      assertThat(y.get(":1000").sum().getLong()).isEqualTo(499_500);
    }
  }

  private static double picky(double a) {
    if (a >= 150_000) {
      throw new IllegalStateException("not " + a);
    }
    return a;
  }

  @Test
  @Timeout(60)
  void anEndlessLoopCanBeInterrupted() {
    Thread caller = Thread.currentThread();
    Thread.ofVirtual()
        .start(() -> {
          LockSupport.parkNanos(200_000_000);
          caller.interrupt();
        });
    assertThatThrownBy(() -> mapLong(arange(100), MapTest::collatz).eval())
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  @Timeout(60)
  void aLoopNeverRunsOnWhatAnErrorLeftBehind() {
    NdArray n = arange(100);
    assertThatThrownBy(() -> mapLong(n.floorDiv(n).times(n), MapTest::collatz).eval())
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> mapLong(n, a -> collatz(a * a / a)).eval())
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> mapLong(n.floorDiv(n).times(n), a -> collatz(a) + ONE.size()).eval())
        .isInstanceOf(ArithmeticException.class);
    assertThat(mapLong(n, a -> a == 0 ? 0 : collatz(a)).max().getLong()).isEqualTo(118);
  }

  private static long collatz(long start) {
    int steps = 0;
    for (long n = start; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
      steps++;
    }
    return steps;
  }

  @Test
  void loopsOfUnevenLengthInsideOtherKernels() {
    long[] expected = LongStream.range(1, 6001).map(MapTest::collatz).toArray();
    for (Engine engine : AsJava.ENGINES) {
      Supplier<NdArray> steps = () -> mapLong(arange(1, 6001), MapTest::collatz).reshape(60, 100);
      assertThat(Settings.withEngine(engine, () -> steps.get().transpose().eval()))
          .isEqualTo(array(expected).reshape(60, 100).transpose());
      assertThat(Settings.withEngine(engine, () -> steps.get().sum(0).eval()))
          .isEqualTo(array(expected).reshape(60, 100).sum(0));
      assertThat(
              Settings.withEngine(
                  engine, () -> arange(50).plus(mapLong(scalar(27), MapTest::collatz)).getLong(1)))
          .isEqualTo(112);
    }
  }
}

package dev.lockstep.cpu;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.bincount;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.copysign;
import static dev.lockstep.Lockstep.cos;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.maximum;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.signbit;
import static dev.lockstep.Lockstep.sin;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.wrap;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cpu.loop.Vectorising;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Combinations that random graphs seldom reach. Each is compared with its steps stored one by one.
 */
@Timeout(120)
class EdgeCasesTest {
  private static void assertSameAsOnACopy(Supplier<NdArray> lazy, UnaryOperator<NdArray> use) {
    NdArray expected = use.apply(lazy.get().eval()).eval();
    assertThat(use.apply(lazy.get()).equals(expected)).isTrue();
    assertThat(
            Settings.withEngine(
                new CpuEngine(Vectorising.AT_ONCE), () -> use.apply(lazy.get()).equals(expected)))
        .isTrue();
  }

  @Test
  void aFeederThatIsAlsoBorrowedIsNotOverwritten() {
    NdArray x = rng(1).random(128, 2048).eval();
    assertSameAsOnACopy(() -> exp(x), a -> a.plus(a.with("-1", 0).flip(1)));
    assertSameAsOnACopy(() -> exp(x), a -> a.plus(concatenate(a, zeros(1, 2048)).get(":-1, ::-1")));
  }

  @Test
  void edgesSurviveAnInsideThatIsComputedStraightThroughThem() {
    NdArray x = rng(1).random(3, 400, 130).eval();
    NdArray inside = x.get(":, 1:-1, 1:-1").plus(x.get(":, 2:, 2:"));
    double[] given = x.toDoubleArray();
    NdArray framed = concatenate(List.of(x.get(":, 1:-1, :1"), inside, x.get(":, 1:-1, -1:")), 2);
    double[] found = framed.toDoubleArray();
    double[] expected = new double[found.length];
    for (int i = 0; i < found.length; i++) {
      int at = i + 130 * (1 + 2 * (i / (398 * 130)));
      expected[i] = i % 130 % 129 == 0 ? given[at] : given[at] + given[at + 131];
    }
    assertThat(found).isEqualTo(expected);
  }

  @Test
  void bytesThatAreCountedInPairs() {
    NdArray bytes = rng(1).integers(0, 256, 600_003).astype(DType.U8).eval();
    long[] expected = new long[256];
    for (int value : bytes.astype(DType.I32).toIntArray()) {
      expected[value]++;
    }
    assertThat(bincount(bytes, 256).toLongArray()).isEqualTo(expected);
  }

  @Test
  void aSlidingFeederThatOnePieceReadsWhole() {
    NdArray x = rng(1).random(600, 600).eval();
    assertSameAsOnACopy(
        () -> exp(sin(x)),
        f -> concatenate(f.get("2:").plus(f.get(":-2")), zeros(50, 600), f.transpose().get(":40")));
  }

  @Test
  void workThatFitsInByteLanes() {
    NdArray bytes = arange(3001).astype(DType.U8).eval();
    NdArray small = arange(3001).rem(7).astype(DType.I8).eval();
    for (UnaryOperator<NdArray> operation :
        List.<UnaryOperator<NdArray>>of(
            a -> abs(a),
            a -> maximum(a, small.and(7)),
            a -> a.and(127).minus(small.and(7)),
            a -> a.and(127).unaryMinus(),
            a -> where(a.gt(200), a, small.and(7)),
            a -> a.and(127).plus(small.gt(2)))) {
      assertSameAsOnACopy(() -> operation.apply(bytes.astype(DType.I32)), a -> a.astype(DType.U8));
      assertSameAsOnACopy(() -> operation.apply(bytes.astype(DType.I32)), a -> a.le(150));
    }
  }

  @Test
  void operandsThatAViewMakesEqual() {
    NdArray x = arange(16).astype(DType.F64).reshape(4, 4).eval();
    assertSameAsOnACopy(
        () -> x.get(":, :2").minus(x.get("0, :2")).plus(x.get(":, 2:")), y -> y.get("0, ::-1"));
  }

  @Test
  void roundsThatShareTheirLoads() {
    NdArray points = rng(1).integers(0, 3, 1100, 1, 5).astype(DType.F32).eval();
    for (int count : new int[] {17, 18, 63, 64}) {
      NdArray centres = rng(2).integers(0, 3, count, 5).div(3).astype(DType.F32).eval();
      Supplier<NdArray> distances = () -> points.minus(centres).pow(2).sum(2);
      assertSameAsOnACopy(distances, d -> d.argmin(1));
      assertSameAsOnACopy(() -> points.get("..., 0").times(centres.get(":, 0")), d -> d.var(1));
    }
  }

  @Test
  void aReductionWhoseAnswerIsKnownFromRanges() {
    NdArray bytes = arange(1000).astype(DType.U8).eval();
    assertSameAsOnACopy(() -> isnan(bytes), NdArray::all);
    assertSameAsOnACopy(() -> signbit(bytes).not(), x -> stack(x.any(), x.argmax(), x.sum()));
    assertSameAsOnACopy(() -> arange(40_000).floorDiv(50_000).astype(DType.U8), NdArray::min);
  }

  @Test
  void longChainsOfScalarsFitTheirMethods() {
    UnaryOperator<NdArray> settle =
        start -> {
          NdArray s = start;
          for (int i = 0; i < 60; i++) {
            s = scalar(1.2).pow(cos(s));
          }
          return s;
        };
    NdArray fixed = settle.apply(full(0.5));
    assertThat(fixed.getDouble())
        .isCloseTo(Math.pow(1.2, Math.cos(fixed.getDouble())), within(1e-15));
    NdArray x = rng(1).random(3000).eval();
    assertSameAsOnACopy(
        () -> settle.apply(full(0.5)), s -> stack(x.times(s).sum(), x.plus(s).get(2999)));
  }

  @Test
  void aFewElementsOfWhatCouldNeverBeStored() {
    assertThat(arange(1000).eval().tile(3_000_000).get(":2").toLongArray()).containsExactly(0, 1);
    assertThat(arange(3_000_000_000L).pad(1, Border.ZERO).getLong(-2)).isEqualTo(2_999_999_999L);
    assertThat(arange(3_000_000_000L).roll(1, 0).toString())
        .startsWith("[2999999999 ")
        .endsWith(" 2999999998]");
    NdArray cube = arange(50_000).reshape(-1, 1).times(wrap(new double[50_000]));
    assertThat(cube.flatten().get("::100000000").toDoubleArray()).containsOnly(0);
  }

  @Test
  void anErrorInTheDataWaitsForEvaluationHoweverLongTheChain() {
    NdArray x = array(1, 2, 3).floorDiv(array(0, 1, 1));
    for (int i = 0; i < 500; i++) {
      x = x.plus(1);
    }
    assertThatThrownBy(x::eval).hasMessageContaining("division by zero at element 0");
  }

  @Test
  void noResultDependsOnTheSignOfANaN() {
    NdArray negative = full(Double.longBitsToDouble(-1), 100);
    assertThat(
            signbit(negative.plus(Double.NaN))
                .or(copysign(scalar(1), negative).lt(0))
                .any()
                .getBoolean())
        .isFalse();
  }
}

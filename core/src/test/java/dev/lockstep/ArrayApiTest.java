package dev.lockstep;

import static dev.lockstep.Lockstep.allclose;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.atan2;
import static dev.lockstep.Lockstep.clip;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.copysign;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.eye;
import static dev.lockstep.Lockstep.floor;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.isfinite;
import static dev.lockstep.Lockstep.isinf;
import static dev.lockstep.Lockstep.linspace;
import static dev.lockstep.Lockstep.log10;
import static dev.lockstep.Lockstep.log2;
import static dev.lockstep.Lockstep.logaddexp;
import static dev.lockstep.Lockstep.logicalXor;
import static dev.lockstep.Lockstep.meshgrid;
import static dev.lockstep.Lockstep.nextafter;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.sqrt;
import static dev.lockstep.Lockstep.square;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.trunc;
import static dev.lockstep.Lockstep.wrap;
import static dev.lockstep.Lockstep.zeros;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.graph.Shape;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Constructors, views and conversions, against what NumPy gives. */
class ArrayApiTest {
  private static final NdArray M = arange(1, 7).reshape(2, 3);

  private static void assertIs(NdArray actual, String expected) {
    assertThat(actual.toString().replaceAll("\\s+", " ").replace("[ ", "[")).isEqualTo(expected);
  }

  @Test
  void constructors() {
    assertIs(arange(10, 0, -3), "[10 7 4 1]");
    assertIs(arange(3, 1), "[]");
    assertThat(arange(Long.MIN_VALUE, Long.MAX_VALUE, Long.MAX_VALUE).toLongArray())
        .containsExactly(Long.MIN_VALUE, -1, Long.MAX_VALUE - 1);
    assertThat(arange(1, 1.3, 0.1).toDoubleArray())
        .containsExactly(1, 1.1, 1.2000000000000002, 1.3000000000000003);
    assertThat(linspace(0, 0.3, 4).toDoubleArray())
        .containsExactly(0, 0.09999999999999999, 0.19999999999999998, 0.3);
    assertIs(linspace(5, 9, 1), "[5.]");
    assertIs(eye(2, 3, 1), "[[0. 1. 0.] [0. 0. 1.]]");
    assertThat(List.of(full(7, 2).dtype(), full(7f, 2).dtype(), array(1, 2).dtype()))
        .containsExactly(DType.I64, DType.F64, DType.I32);
    List<NdArray> grids = meshgrid(arange(3), arange(2));
    assertIs(stack(grids, 0), "[[[0 1 2] [0 1 2]] [[0 0 0] [1 1 1]]]");
  }

  @Test
  void indexing() {
    assertIs(M.get("1:, ::-1"), "[[6 5 4]]");
    assertIs(M.get(" [..., -1] "), "[3 6]");
    assertIs(M.get("None, 0, 5:-9:-2,"), "[[3 1]]");
    assertIs(M.get(Slice.all(), Slice.NEW_AXIS, Slice.range(1, 99)), "[[[2 3]] [[5 6]]]");
    assertIs(M.get(-1), "[4 5 6]");
    assertIs(M.get("2:"), "[]");
    assertIs(M.with("0, ::2", array(8, 9)), "[[8 2 9] [4 5 6]]");
    assertIs(M.with(":, 1", 0), "[[1 0 3] [4 0 6]]");
  }

  @Test
  void rearranging() {
    assertIs(M.flip(), "[[6 5 4] [3 2 1]]");
    assertIs(M.roll(1), "[[6 1 2] [3 4 5]]");
    assertIs(M.roll(Long.MIN_VALUE, 1), "[[3 1 2] [6 4 5]]");
    assertIs(M.shift(-1, 1, Border.constant(9)), "[[2 3 9] [5 6 9]]");
    assertIs(M.tile(2), "[[1 2 3 1 2 3] [4 5 6 4 5 6]]");
    assertIs(M.get(0).tile(2, 1), "[[1 2 3] [1 2 3]]");
    assertIs(M.transpose().flatten(), "[1 4 2 5 3 6]");
    assertIs(stack(M.split(3, 1), 0).squeeze(), "[[1 4] [2 5] [3 6]]");
    assertIs(M.split(new long[] {1, 9}, -1).get(1), "[[2 3] [5 6]]");
    assertIs(square(arange(5)).diff(2, 0), "[2 2 2]");
    assertIs(array(true, true, false).diff(), "[False True]");
    assertThat(zeros(2, 3, 4).moveaxis(0, -1).expandDims(1).shape()).containsExactly(3, 1, 4, 2);
    assertIs(concatenate(arange(0), arange(2), array(0.5f)), "[0. 1. 0.5]");
  }

  @Test
  void paddingWorksOnManyAxesAndFarPastTheArray() {
    assertThat(ones(2, 2, 2, 2, 2, 2).pad(1, Border.ZERO).sum().getDouble()).isEqualTo(64);
    assertThat(arange(3).pad(3_000_000, Border.WRAP).equals(arange(6_000_003).rem(3))).isTrue();
  }

  @Test
  void javaNumbersAreWeak() {
    NdArray bytes = array(1, 200).astype(DType.U8);
    assertThat(bytes.plus(100)).isEqualTo(array(101, 44).astype(DType.U8));
    assertThat(bytes.times(0.5).dtype()).isEqualTo(DType.F64);
    assertThat(array(1f).times(0.1)).isEqualTo(array(0.1f));
    assertThat(array(true).plus(1).dtype()).isEqualTo(DType.I64);
    assertThat(scalar(1).minus(bytes).dtype()).isEqualTo(DType.U8);
    assertThat(bytes.lt(300).and(bytes.gt(-1)).all().getBoolean()).isTrue();
    assertThat(clip(bytes, -5, 300)).isEqualTo(bytes);
    assertThat(bytes.div(400).toDoubleArray()).containsExactly(0.0025, 0.5);
    assertThat(List.of(sqrt(bytes).dtype(), exp(array(1)).dtype(), floor(bytes).dtype()))
        .containsExactly(DType.F32, DType.F64, DType.U8);
  }

  @Test
  void floatFunctionsWithExactAnswers() {
    NdArray x = array(-2.5, -0.5, -0.0, 1.5, 0x1p60, NaN);
    assertThat(round(x)).isEqualTo(array(-2, -0.0, -0.0, 2, 0x1p60, NaN));
    assertThat(trunc(x)).isEqualTo(array(-2, -0.0, -0.0, 1, 0x1p60, NaN));
    assertThat(x.floorDiv(0.3)).isEqualTo(array(-9, -2, -0.0, 5, 3.8430716820228234e18, NaN));
    assertThat(array(1.0, -1.0, 0.0).floorDiv(0)).isEqualTo(array(1.0, -1.0, 0.0).div(0));
    assertThat(array(17412280f).floorDiv(3).getDouble()).isEqualTo(5804093);
    assertThat(array(1, -1, 1 / 0.0).floorDiv(1 / 0.0)).isEqualTo(array(0, -1, NaN));
    assertThat(atan2(zeros(DType.I8), zeros(DType.U16)).dtype()).isEqualTo(DType.F32);
    assertThat(copysign(scalar(2), x.get(":4"))).isEqualTo(array(-2.0, -2, -2, 2));
    assertThat(nextafter(x, scalar(1)))
        .isEqualTo(
            array(Arrays.stream(x.toDoubleArray()).map(v -> Math.nextAfter(v, 1)).toArray()));
    assertThat(log2(array(1.0, 8, 0x1p-1074))).isEqualTo(array(0.0, 3, -1074));
    assertThat(log10(array(1.0, 10, 1000, 1e22))).isEqualTo(array(0.0, 1, 3, 22));
    assertThat(array(2.0, 10, -3, 9).pow(array(10, 5, 3, 0.5)))
        .isEqualTo(array(1024.0, 1e5, -27, 3));
    assertThat(
            logaddexp(array(1000, Double.NEGATIVE_INFINITY), array(1000, Double.NEGATIVE_INFINITY)))
        .isEqualTo(array(1000 + Math.log(2), Double.NEGATIVE_INFINITY));
    assertIs(logicalXor(array(0, 2, 3), array(0.0, 0, 1)), "[False True False]");
    assertIs(
        isfinite(array(1, NaN, 1 / 0.0)).xor(isinf(array(1, NaN, 1 / 0.0))), "[True False True]");
  }

  @Test
  void reductionOptions() {
    assertIs(M.sum(Axes.of(-1).keepdims()), "[[6] [15]]");
    assertIs(M.prod(0), "[4 10 18]");
    assertIs(M.var(Axes.of(1), 1), "[1. 1.]");
    assertIs(M.argmax(Axes.all().keepdims()), "[[5]]");
    NdArray gaps = array(new double[][] {{NaN, NaN}, {NaN, 3}, {2, 4}});
    assertIs(gaps.nanprod(1), "[1. 3. 8.]");
    assertIs(gaps.nanmean(1), "[nan 3. 3.]");
    assertIs(gaps.nanvar(Axes.of(1), 1), "[nan nan 2.]");
    assertIs(array(NaN, Double.NEGATIVE_INFINITY).nanargmax(), "1");
    assertIs(scalar(3).sum(), "3");
  }

  @Test
  void arrayCopiesAndWrapDoesNot() {
    double[] source = {1, 2};
    NdArray later = array(source).plus(1);
    source[0] = 9;
    later.toDoubleArray()[1] = 9;
    assertThat(later.toDoubleArray()).containsExactly(2, 3);
    assertThat(wrap(source).value().storage().onHeap(DType.F64.scalar, Shape.of(2)))
        .isSameAs(source);
    assertThat(wrap(new byte[] {-1}, DType.U8).getLong(0)).isEqualTo(255);
  }

  @Test
  void nestedArraysAndBuffers() {
    int[][][] nested = {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}};
    assertThat(array(nested).toNested(int[][][].class)).isDeepEqualTo(nested);
    assertThat(array(new float[2][0]).shape()).containsExactly(2, 0);
    FloatBuffer buffer =
        ByteBuffer.allocateDirect(16).order(ByteOrder.BIG_ENDIAN).asFloatBuffer().position(1);
    array(1f, 2f, 3f).times(2).into(buffer);
    assertThat(buffer.position()).isEqualTo(1);
    assertThat(array(buffer)).isEqualTo(array(2f, 4f, 6f));
  }

  @Test
  void equalityIsByTypeShapeAndElements() {
    assertThat(array(1, NaN)).isEqualTo(array(0, NaN).plus(1)).hasSameHashCodeAs(array(1, NaN));
    assertThat(array(0.0, 1))
        .isNotEqualTo(array(-0.0, 1))
        .isNotEqualTo(array(0f, 1))
        .isNotEqualTo(array(0.0, 1).reshape(1, 2));
    assertThat(allclose(array(1 + 1e-7, 1 / 0.0), array(1, 1 / 0.0))).isTrue();
    assertThat(allclose(array(1.0), array(1 / 0.0)) || allclose(array(NaN), array(NaN))).isFalse();
    assertThat(allclose(array(0).astype(DType.U8), array(1).astype(DType.U8), 0, 1)).isTrue();
  }
}

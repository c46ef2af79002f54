package dev.lockstep;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.einsum;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.norm;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.outer;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.sqrt;
import static dev.lockstep.Lockstep.vecdot;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AlgebraTest {
  private static final NdArray M = arange(1, 7).reshape(2, 3);

  @Test
  void vectorsAreRowsOnTheLeftAndColumnsOnTheRight() {
    assertThat(M.matmul(array(1, 0, -1))).isEqualTo(array(-2L, -2L));
    assertThat(array(1, 1).matmul(M)).isEqualTo(array(5L, 7L, 9L));
    assertThat(array(1, 2).matmul(array(3, 4)).shape()).isEmpty();
    assertThat(vecdot(M, M)).isEqualTo(array(14L, 77L));
    assertThat(outer(array(1, 2), M).shape()).containsExactly(2, 6);
    assertThat(zeros(2, 0).matmul(zeros(0, 2))).isEqualTo(zeros(2, 2));
  }

  @Test
  void aCubeIsRecognisedAndElementwiseWorkFusesAroundIt() {
    NdArray a = rng(1).random(900, 200).eval();
    NdArray spread = a.expandDims(2).broadcastTo(900, 200, 900);
    assertThat(spread.times(a.transpose()).sum(1).explain()).contains("product of");
    assertThat(exp(sqrt(a).matmul(a.transpose().times(2))).explain()).startsWith("4 kernels");
  }

  @Test
  void longSinglePrecisionProductsDoNotStall() {
    NdArray tall = ones(DType.F32, 20_000_000, 2);
    assertThat(tall.transpose().matmul(tall).toFloatArray()).containsOnly(2e7f);
  }

  @Test
  void einsumFollowsNumPy() {
    NdArray square = arange(9).reshape(3, 3);
    assertThat(einsum("ii", square).getLong()).isEqualTo(12);
    assertThat(einsum("ii->i", square)).isEqualTo(array(0L, 4L, 8L));
    assertThat(einsum("ba", M)).isEqualTo(M.transpose());
    assertThat(einsum("ij->j", M)).isEqualTo(M.sum(0));
    assertThat(einsum("i,j", M.get(0), M.get(1))).isEqualTo(outer(M.get(0), M.get(1)));
    assertThat(einsum("ij, jk, lk -> il", M, square, M))
        .isEqualTo(M.matmul(square).matmul(M.transpose()));
    assertThat(einsum("iji->ji", arange(12).reshape(2, 3, 2)).toLongArray())
        .containsExactly(0, 7, 2, 9, 4, 11);
    assertThat(einsum("...i,...i", M, array(1, 1, 1))).isEqualTo(M.sum(1));
    assertThat(einsum("ij,j", zeros(2, 0), zeros(0))).isEqualTo(zeros(2));
    assertThat(einsum("i,j->i", array(Double.NaN, 1), zeros(0))).isEqualTo(zeros(2));
    assertThat(einsum("i,i,i", ones(DType.I8, 2), ones(DType.U16, 2), ones(DType.F32, 2)).dtype())
        .isEqualTo(DType.F32);
    assertThat(einsum(",", full(2), full(3)).getLong()).isEqualTo(6);
  }

  @Test
  void normsSurviveHugeAndTinyValues() {
    for (double scale : List.of(1.0, 1e300, 1e-300)) {
      assertThat(norm(array(3.0, -4).times(scale)).getDouble())
          .isCloseTo(5 * scale, withinPercentage(1e-12));
      assertThat(norm(array(3.0, 4, 5).times(scale), Axes.all(), 3).getDouble())
          .isCloseTo(6 * scale, withinPercentage(1e-12));
    }
    assertThat(norm(array(3e30f, 4e30f)).getDouble()).isCloseTo(5e30, withinPercentage(1e-4));
    assertThat(norm(array(Double.NaN, Double.POSITIVE_INFINITY)).getDouble()).isNaN();
    assertThat(norm(M, Axes.of(1), 1)).isEqualTo(array(6.0, 15));
    assertThat(norm(M.unaryMinus(), Axes.all(), Double.POSITIVE_INFINITY).getDouble()).isEqualTo(6);
    assertThat(norm(zeros(0)).getDouble()).isZero();
  }

  @Test
  void quadraticFormsAreTheDiagonalOfTheFullProduct() {
    Complex s = new Complex(rng(1).normal(0, 1, 40, 16), rng(2).normal(0, 1, 40, 16));
    Complex m = new Complex(rng(3).normal(0, 1, 16, 16), rng(4).normal(0, 1, 16, 16));
    Complex columns = s.map(NdArray::transpose);
    Complex expected =
        columns.conjTranspose().matmul(m).matmul(columns).map(part -> einsum("ii->i", part));
    assertThat(s.quadraticForms(m).minus(expected).abs().max().getDouble()).isLessThan(1e-11);
  }

  @Test
  void anAbsentEntryDoesNotMeetANaN() {
    SparseMatrix a = SparseMatrix.ofDiagonals(2, 2, Map.of(0, array(2.0, 3)));
    assertThat(a.matmul(array(1, Double.NaN)).toDoubleArray()).containsExactly(2, Double.NaN);
    assertThat(a.toDense().matmul(array(1, Double.NaN)).toDoubleArray())
        .containsExactly(Double.NaN, Double.NaN);
  }

  @Test
  void sparseArithmeticAgreesWithDense() {
    NdArray dense = array(new long[][] {{1, 0, 2}, {0, 0, 3}});
    SparseMatrix a = SparseMatrix.ofDense(dense);
    assertThat(
            SparseMatrix.ofCsr(3, array(0, 3, 4), array(2, 0, 2, 2), array(1L, 1L, 1L, 3L))
                .toDense())
        .isEqualTo(dense);
    assertThat(a.offsets()).isEqualTo(array(0, 2, 3));
    assertThat(a.diagonal()).isEqualTo(array(1L, 0L));
    assertThat(a.transpose().toDense()).isEqualTo(dense.transpose());
    assertThat(a.times(0.5).plus(a).toDense()).isEqualTo(dense.times(1.5));
    assertThat(a.times(array(1, 2, 3)).toDense()).isEqualTo(dense.times(array(1, 2, 3)));
    assertThat(a.times(array(0, 2).expandDims(1)).values()).isEqualTo(array(6L));
    assertThat(a.minus(a).count()).isZero();
    assertThat(a.astype(DType.F32).times(scalar(2.0)).dtype()).isEqualTo(DType.F32);
    assertThat(new ComplexSparse(a, a.astype(DType.U8)).conjTranspose().im().values())
        .isEqualTo(array(-1.0, -2, -3));
    assertThat(
            SparseMatrix.ofDiagonals(2, 3, Map.of(-1, scalar(7), 1, array(1, 2)))
                .toDense()
                .toLongArray())
        .containsExactly(0, 1, 0, 7, 0, 2);
  }

  @Test
  void preparingChoosesFromTheStructureAndHidesItsNumbering() {
    int size = 200_000;
    SparseMatrix band =
        SparseMatrix.ofDiagonals(
            size,
            size,
            Map.of(-2, scalar(1), -1, scalar(2), 0, scalar(3), 1, scalar(4), 2, scalar(5)));
    assertThat(band.prepared().explain()).contains("5 diagonals");
    NdArray names = rng(1).random(size).argsort();
    SparseMatrix shuffled =
        SparseMatrix.ofCoordinates(
            size, size, names.take(band.rows()), names.take(band.columns()), band.values());
    assertThat(shuffled.prepared().explain()).contains("renumbered");
    assertThat(shuffled.prepared().matmul(arange(size)).equals(shuffled.matmul(arange(size))))
        .isTrue();
  }

  @Test
  void entriesAllOverALongVectorAreGatheredInBlocks() {
    int width = 1_200_000;
    // One row is longer than several threads' shares.
    NdArray rows = concatenate(arange(200_000).floorDiv(3), full(DType.I64, 777, 150_000));
    NdArray columns = rng(2).random(rows.size()).times(width).astype(DType.I64);
    SparseMatrix a =
        SparseMatrix.ofCoordinates(70_000, width, rows, columns, columns.rem(7).plus(1));
    SparseMatrix prepared = a.prepared();
    assertThat(prepared.explain()).contains("0 diagonals");
    for (NdArray x :
        List.of(arange(width).astype(DType.F64), arange(2L * width).reshape(width, 2))) {
      assertThat(prepared.matmul(x).equals(a.matmul(x))).isTrue();
    }
  }

  @Test
  void largeProductsGiveTheSameBitsWhileTheirOwnCodeWarms() {
    NdArray a = rng(1).random(701, 650).astype(DType.F32).eval();
    NdArray b = rng(2).random(650, 645).astype(DType.F32).eval();
    NdArray corner = a.get(":7").matmul(b).eval();
    for (int turn = 0; turn < 20; turn++) {
      assertThat(a.matmul(b).eval().get(":7")).isEqualTo(corner);
    }
  }

  @Test
  void shortRowsMoveWithTheirAxes() {
    NdArray x = arange(301 * 45 * 5).astype(DType.I32).eval().reshape(301, 45, 5);
    NdArray expected =
        arange(45)
            .times(5)
            .reshape(45, 1, 1)
            .plus(arange(301).times(225).reshape(301, 1))
            .plus(arange(5));
    assertThat(x.transpose(1, 0, 2).toLongArray()).isEqualTo(expected.toLongArray());
  }

  @Test
  void badInputNamesTheCause() {
    Map<String, Runnable> calls =
        Map.of(
            "shapes [2, 3] and [2, 3] do not fit: rows of 3 meet columns of 2", () -> M.matmul(M),
            "batches do not broadcast", () -> zeros(2, 3, 3).matmul(zeros(4, 3, 3)),
            "gives 'j' the extents 3 and 2", () -> einsum("ij,jk", M, M),
            "has 'ijk' for shape [2, 3]", () -> einsum("ijk", M),
            "in no operand", () -> einsum("ij->k", M),
            "the column 5 at index 1",
                () -> SparseMatrix.ofCoordinates(2, 2, array(0, 1), array(0, 5), scalar(1)),
            "offsets must rise",
                () -> SparseMatrix.ofCsr(2, array(0, 2, 1, 2), array(0, 1), scalar(1)),
            "with 3 rows, not shape [2]", () -> SparseMatrix.ofDense(M).matmul(zeros(2)),
            "needed at once", () -> compile(x -> SparseMatrix.ofDense(x).diagonal()).apply(M));
    calls.forEach((message, call) -> assertThatThrownBy(call::run).hasMessageContaining(message));
  }
}

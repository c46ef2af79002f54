package dev.lockstep.sparse;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.minimum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import org.junit.jupiter.api.Test;

class MeshesTest {
  private static int[] row(SparseMatrix matrix, int row) {
    return matrix.columns().get(matrix.rows().eq(row)).toIntArray();
  }

  @Test
  void bandsLieAroundTheDiagonal() {
    SparseMatrix even = Meshes.banded(10, 4, 1);
    assertThat(even.dtype()).isEqualTo(DType.F64);
    assertThat(even.count()).isEqualTo(9 + 10 + 9 + 8);
    assertThat(row(even, 0)).containsExactly(0, 1, 2);
    assertThat(row(even, 5)).containsExactly(4, 5, 6, 7);
    assertThat(row(Meshes.banded(10, 5, 1), 5)).containsExactly(3, 4, 5, 6, 7);
    assertThat(Meshes.banded(1, 1, 1).count()).isEqualTo(1);
    assertThat(Meshes.banded(3, 5, 1).count()).isEqualTo(9);
  }

  @Test
  void anUndistortedMeshWrapsAround() {
    SparseMatrix four = Meshes.rewired(5, 4, 0, 1);
    assertThat(four.dtype()).isEqualTo(DType.F64);
    assertThat(four.count()).isEqualTo(100);
    assertThat(row(four, 0)).containsExactly(1, 4, 5, 20);
    assertThat(row(four, 12)).containsExactly(7, 11, 13, 17);
    assertThat(row(Meshes.rewired(5, 8, 0, 1), 24)).containsExactly(0, 3, 4, 15, 18, 19, 20, 23);
  }

  @Test
  void aShareOfTheLinksGoesAnywhere() {
    for (double q : new double[] {0.1, 0.4, 1}) {
      SparseMatrix mesh = Meshes.rewired(60, 8, q, 2);
      NdArray down = abs(mesh.rows().floorDiv(60).minus(mesh.columns().floorDiv(60)));
      NdArray across = abs(mesh.rows().rem(60).minus(mesh.columns().rem(60)));
      NdArray far =
          minimum(down, down.unaryMinus().plus(60))
              .gt(1)
              .or(minimum(across, across.unaryMinus().plus(60)).gt(1));
      assertThat(far.mean().getDouble()).isCloseTo(q, within(0.015));
      assertThat(mesh.columns().get(far).mean().getDouble()).isCloseTo(1800, within(80.0));
      assertThat(mesh.count()).isBetween(28_700L, 28_800L);
    }
  }

  @Test
  void theSeedDecides() {
    assertThat(Meshes.banded(9, 3, 5).values())
        .isEqualTo(Meshes.banded(9, 3, 5).values())
        .isNotEqualTo(Meshes.banded(9, 3, 6).values());
    assertThat(Meshes.rewired(6, 4, 0.5, 5).toDense())
        .isEqualTo(Meshes.rewired(6, 4, 0.5, 5).toDense())
        .isNotEqualTo(Meshes.rewired(6, 4, 0.5, 6).toDense());
  }

  @Test
  void badInputIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Meshes.banded(3, 6, 1))
        .withMessageContaining("6 in size 3");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Meshes.banded(3, 0, 1))
        .withMessageContaining("0 in size 3");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Meshes.rewired(0, 4, 0, 1))
        .withMessageContaining("side 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Meshes.rewired(5, 6, 0, 1))
        .withMessageContaining("4 or 8 points, not 6");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Meshes.rewired(5, 4, Double.NaN, 1))
        .withMessageContaining("probability NaN");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Meshes.rewired(1L << 32, 4, 0, 1))
        .withMessageContaining("links are more than");
  }
}

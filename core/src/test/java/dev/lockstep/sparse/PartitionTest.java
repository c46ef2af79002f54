package dev.lockstep.sparse;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartitionTest {
  private static SparseMatrix graph(long size, NdArray from, NdArray to) {
    return SparseMatrix.ofCoordinates(size, size, from, to, scalar(1));
  }

  /** With each edge in one direction only. */
  private static SparseMatrix grid(int height, int width) {
    NdArray points = arange((long) height * width).reshape(height, width);
    return graph(
        points.size(),
        concatenate(points.get(":-1").flatten(), points.get(":, :-1").flatten()),
        concatenate(points.get("1:").flatten(), points.get(":, 1:").flatten()));
  }

  private static NdArray places(int height, int width) {
    NdArray points = arange((long) height * width);
    return stack(List.of(points.rem(width), points.floorDiv(width)), 1);
  }

  private static void assertRefused(Runnable call, String cause) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(cause);
  }

  @Test
  void jaggedNumbersItsChunksWithinStrips() {
    Partition found = Partition.jagged(Meshes.rewired(12, 4, 0, 1), places(12, 12), 3, 2);
    NdArray at = places(12, 12);
    assertThat(found.parts())
        .isEqualTo(
            at.get(":, 0").floorDiv(4).times(2).plus(at.get(":, 1").floorDiv(6)).astype(DType.I32));
    assertThat(found).hasToString("6 parts, cut 60, balance 1.000");
  }

  @Test
  void dissectionCutsTheLongestSideInAnyNumberOfDimensions() {
    NdArray flat = places(4, 30);
    NdArray solid = concatenate(List.of(zeros(120, 1), flat.flip(1)), 1);
    for (NdArray coordinates : List.of(flat.get(":, :1"), flat, solid)) {
      Partition found = Partition.dissection(grid(4, 30), coordinates, 5, ones(120));
      assertThat(found.parts()).isEqualTo(flat.get(":, 0").floorDiv(6).astype(DType.I32));
      assertThat(found.cut()).isEqualTo(16);
    }
  }

  @Test
  void givenWorkMovesTheCut() {
    NdArray work = array(5, 1, 1, 1, 1, 1);
    for (Partition found :
        List.of(
            Partition.jagged(grid(1, 6), places(1, 6), 2, 1, work),
            Partition.dissection(grid(1, 6), places(1, 6), 2, work),
            Partition.ofGraph(grid(1, 6), 2, work))) {
      assertThat(found.parts().eq(found.parts().get(0)).sum().getLong()).isEqualTo(1);
      assertThat(found.balance()).isEqualTo(1);
    }
  }

  @Test
  void refinementStraightensTheCutsOfAShuffledGrid() {
    SparseMatrix grid = grid(20, 80);
    NdArray names = rng(1).permutation(1600);
    SparseMatrix shuffled = graph(1600, names.take(grid.rows()), names.take(grid.columns()));
    Partition found = Partition.ofGraph(shuffled, 4);
    // Three straight cuts have 60 edges, and three along the diagonal levels have nearly 120.
    assertThat(found.cut()).isBetween(60L, 85L);
    assertThat(found.balance()).isLessThan(1.02);
    assertThat(Partition.ofGraph(shuffled, 4).parts()).isEqualTo(found.parts());
  }

  @Test
  void equalComponentsNeedNoCut() {
    SparseMatrix chains = graph(150, arange(145), arange(5, 150));
    assertThat(Partition.ofGraph(chains, 5)).hasToString("5 parts, cut 0, balance 1.000");
    SparseMatrix loops = graph(12, arange(12), arange(12));
    assertThat(Partition.ofGraph(loops, 3)).hasToString("3 parts, cut 0, balance 1.000");
  }

  @Test
  void oppositeEntriesDoNotCancel() {
    SparseMatrix skew = SparseMatrix.ofDense(array(new int[][] {{7, 1}, {-1, 0}}));
    assertThat(Partition.ofGraph(skew, 2)).hasToString("2 parts, cut 1, balance 1.000");
  }

  @Test
  void noPartIsEmptyAndTheFiguresAgreeWithADenseCount() {
    Random random = new Random(3);
    for (int trial = 0; trial < 40; trial++) {
      int strips = 1 + random.nextInt(4);
      int chunks = 1 + random.nextInt(4);
      int count = strips * chunks;
      int size = count + random.nextInt(trial % 2 == 0 ? 3 : 40);
      int[] from = random.ints(1 + random.nextInt(3 * size), 0, size).toArray();
      int[] to = random.ints(from.length, 0, size).toArray();
      SparseMatrix graph = graph(size, array(from), array(to));
      NdArray coordinates = array(random.ints(2L * size, 0, 4).toArray()).reshape(size, 2);
      boolean[][] joined = new boolean[size][size];
      for (int i = 0; i < from.length; i++) {
        joined[from[i]][to[i]] = from[i] != to[i];
        joined[to[i]][from[i]] = from[i] != to[i];
      }
      for (Partition found :
          List.of(
              Partition.jagged(graph, coordinates, strips, chunks),
              Partition.dissection(graph, coordinates, count),
              Partition.ofGraph(graph, count))) {
        assertThat(found.count()).isEqualTo(count);
        assertAgrees(found, joined);
      }
    }
  }

  private static void assertAgrees(Partition found, boolean[][] joined) {
    int[] parts = found.parts().toIntArray();
    assertThat(parts)
        .hasSize(joined.length)
        .containsOnly(IntStream.range(0, found.count()).toArray());
    long cut = 0;
    int[] loads = new int[found.count()];
    for (int a = 0; a < parts.length; a++) {
      for (int b = 0; b < parts.length; b++) {
        loads[parts[a]] += joined[a][b] ? 1 : 0;
        cut += joined[a][b] && parts[a] < parts[b] ? 1 : 0;
      }
    }
    assertThat(found.cut()).isEqualTo(cut);
    var work = Arrays.stream(loads).summaryStatistics();
    if (work.getSum() > 0) {
      assertThat(found.balance()).isCloseTo(work.getMax() / work.getAverage(), within(1e-12));
    }
  }

  @Test
  void badInputIsNamed() {
    SparseMatrix grid = grid(2, 3);
    NdArray at = places(2, 3);
    assertRefused(() -> Partition.ofGraph(SparseMatrix.ofDense(ones(2, 3)), 2), "is not square");
    assertRefused(() -> Partition.ofGraph(grid, 0), "from 1 to the 6 points, not 0");
    assertRefused(() -> Partition.dissection(grid, at, 7), "from 1 to the 6 points, not 7");
    assertRefused(() -> Partition.jagged(grid, at, -1, -2), "not -1 and -2");
    assertRefused(() -> Partition.jagged(grid, at, 65536, 65536), "not 4294967296");
    assertRefused(() -> Partition.jagged(grid, at.get(":, :1"), 2, 2), "two columns");
    assertRefused(() -> Partition.dissection(grid, at.transpose(), 2), "not shape [2, 6]");
    assertRefused(
        () -> Partition.dissection(grid, zeros(6, 2).with("4, 1", Double.NaN), 2),
        "NaN of point 4");
    assertRefused(() -> Partition.ofGraph(grid, 2, ones(5)), "not shape [5]");
    assertRefused(() -> Partition.ofGraph(grid, 2, ones(6).with("3", -1)), "-1.0 of point 3");
    assertRefused(() -> Partition.ofGraph(grid, 2, ones(6).times(1e308)), "overflows");
  }
}

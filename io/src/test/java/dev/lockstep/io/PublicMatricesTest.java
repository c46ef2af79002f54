package dev.lockstep.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.ComplexSparse;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.sparse.Solution;
import dev.lockstep.sparse.Solver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Public matrices, which are not part of the project. */
class PublicMatricesTest {
  private static final Path DATA = Path.of("../../shared/data/matrices");

  private static Path file(String name) {
    assumeTrue(Files.isDirectory(DATA), "no data in " + DATA);
    return DATA.resolve(name + ".mtx");
  }

  /**
   * The figures are from SciPy 1.18.1. With {@code a = csr_array(mmread(file))}, {@code x[i] =
   * cos(i)}, {@code y = a.real @ x} and {@code z = a.imag @ x}, they are: the shape; the entries of
   * {@code a.real} that are not zero; the elements of y that are not finite, which then count as
   * zero; the norm of y and z together; and the sums of y and of z, weighted by {@code sin(i + 1)}.
   */
  @ParameterizedTest
  @CsvSource({
    "1138_bus, 1138, 1138, 4054, 0, 86652.9065059, 383460.5909243, 0",
    "4elt, 15606, 15606, 91756, 0, 210.9704833378, -213.6462641915, 0",
    "LFAT5, 14, 14, 46, 0, 15326601.67687, 10142107.20532, 0",
    "Ragusa16, 24, 24, 81, 0, 9.548172044554, 10.31504054605, 0",
    "airfoil1, 4253, 4253, 24578, 0, 110.726537776, -75.79202216972, 0",
    "airfoil1_coord, 4253, 2, 8504, 0, 228902187136.6, 6097802431.67, 0",
    "airfoil_small, 322, 322, 1808, 0, 29.22331921015, -7.4347705317, 0",
    "airfoil_small_coord, 322, 2, 641, 0, 26.14686197715, 7.800901888193, 0",
    "ash219, 219, 85, 438, 0, 16.33306432433, 12.25038929808, 0",
    "bcsstk13, 2003, 2003, 83883, 0, 5040748118493, 3.099943813803e+13, 0",
    "cha, 3, 3, 9, 0, 2.271169022213, 2.486982809575, -0.38836267861",
    "complex, 3, 3, 9, 0, 1.867224761859, 1.673075749421, 1.19714512479",
    "cryg2500, 2500, 2500, 12349, 0, 11526.86812148, -118867.6140173, 0",
    "full, 3, 3, 9, 0, 1.547571394276, 1.673075749421, 0",
    "fullrza, 2, 2, 2, 0, 3.864540242352, 1.545805625604, 0",
    "jagmesh7, 1138, 1138, 7450, 0, 51.21365084131, 296.83361528, 0",
    "karate, 34, 34, 156, 0, 7.308700202504, -4.017160369827, 0",
    "lp_afiro, 27, 51, 102, 0, 5.988836556471, -0.4927366467873, 0",
    "matrix_int64, 7, 7, 11, 0, 1.048355659018e+19, 1.117366520253e+19, 0",
    "mhd1280b, 1280, 1280, 18110, 0, 109.449825399, 249.6746481336, 4.520564055206e-07",
    "poisson4009, 4009, 4009, 66565, 0, 70.14734836469, 837.0659770475, 0",
    "pts5ldd03, 161, 161, 745, 0, 2081.464952322, 14557.67939519, 0",
    "rajat01, 6833, 6833, 43250, 0, 132.8377508492, 3000.782233258, 0",
    "skew_fp64, 6, 6, 20, 2, 2.277534246553, 1.293823609006, 0",
    "skew_int32, 6, 6, 18, 0, 35840239.12709, -12266921.9937, 0",
    "west0067, 67, 67, 294, 0, 7.415317056835, 4.16945672894, 0",
    "young1c, 841, 841, 4089, 0, 4495.980951848, -69287.60351775, -2654.577037667",
  })
  void productsMatchSciPyInEveryLayout(
      String name,
      long height,
      long width,
      long count,
      long notFinite,
      double norm,
      double reSum,
      double imSum)
      throws IOException {
    ComplexSparse a = MatrixMarket.readComplex(file(name));
    assertThat(new long[] {a.re().height(), a.re().width(), a.re().count()})
        .containsExactly(height, width, count);
    NdArray x =
        Lockstep.wrap(LongStream.range(0, width).mapToDouble(i -> Math.cos((double) i)).toArray());
    Map<String, UnaryOperator<SparseMatrix>> ways = new LinkedHashMap<>();
    ways.put("as read", matrix -> matrix);
    ways.put("prepared", SparseMatrix::prepared);
    for (SparseMatrix.Layout layout : SparseMatrix.Layout.values()) {
      ways.put(layout.name(), matrix -> matrix.prepared(layout));
    }
    ways.forEach((way, prepare) -> {
      double[] raw = prepare.apply(a.re()).matmul(x).toDoubleArray();
      double[] y = Arrays.stream(raw).map(v -> Double.isFinite(v) ? v : 0).toArray();
      double[] z = prepare.apply(a.im()).matmul(x).toDoubleArray();
      assertThat(Arrays.stream(raw).filter(v -> !Double.isFinite(v)).count())
          .as(way)
          .isEqualTo(notFinite);
      assertThat(Math.hypot(norm(y), norm(z))).as(way).isCloseTo(norm, within(1e-11 * norm));
      assertThat(weighted(y)).as(way).isCloseTo(reSum, within(1e-10 * norm));
      assertThat(weighted(z)).as(way).isCloseTo(imSum, within(1e-10 * norm(z)));
    });
  }

  @ParameterizedTest
  @ValueSource(strings = {"1138_bus", "bcsstk13", "LFAT5", "poisson4009", "pts5ldd03"})
  void solvesThePositiveDefiniteOnes(String name) throws IOException {
    SparseMatrix a = MatrixMarket.read(file(name));
    double[] b = a.matmul(Lockstep.ones(a.width())).toDoubleArray();
    Solution solution = Solver.of(a).tolerance(1e-8).conjugateGradients(Lockstep.wrap(b));
    assertThat(solution.converged()).as("%s", solution).isTrue();

    // A plain loop, so that the check does not share the solver's product.
    double[] x = solution.x().toDoubleArray();
    int[] rows = a.rows().toIntArray();
    int[] columns = a.columns().toIntArray();
    double[] values = a.values().toDoubleArray();
    double[] residual = b.clone();
    for (int i = 0; i < values.length; i++) {
      residual[rows[i]] -= values[i] * x[columns[i]];
    }
    assertThat(norm(residual) / norm(b)).isLessThan(1.01e-8);
  }

  private static double norm(double[] vector) {
    return Math.sqrt(Arrays.stream(vector).map(v -> v * v).sum());
  }

  private static double weighted(double[] vector) {
    return IntStream.range(0, vector.length).mapToDouble(i -> vector[i] * Math.sin(i + 1)).sum();
  }
}

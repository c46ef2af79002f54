package dev.lockstep.sparse;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.linspace;
import static dev.lockstep.Lockstep.norm;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SolverTest {
  private static final int SIZE = 400;

  private static SparseMatrix tridiagonal(double below, double on, double above) {
    return SparseMatrix.ofDiagonals(
        SIZE, SIZE, Map.of(-1, scalar(below), 0, scalar(on), 1, scalar(above)));
  }

  private static double residual(SparseMatrix a, NdArray x, NdArray b) {
    return norm(b.minus(a.matmul(x))).div(norm(b)).getDouble();
  }

  @Test
  void conjugateGradientsSolveAtAnyScaleAndKeepTheirResiduals() {
    SparseMatrix a = tridiagonal(-1, 2, -1);
    for (double scale : List.of(1.0, 1e200, 1e-200)) {
      NdArray b = rng(1).random(SIZE).times(scale);
      Solution solution = Solver.of(a).conjugateGradients(b);
      assertThat(residual(a, solution.x(), b)).isLessThan(1e-8);
      assertThat(solution.steps()).isBetween(300L, 420L);
      assertThat(solution.residuals().size()).isEqualTo(solution.steps() + 1);
      assertThat(solution.residuals().getDouble(0)).isCloseTo(1, within(1e-14));
    }
    assertThat(Solver.of(a).conjugateGradients(zeros(SIZE)).x()).isEqualTo(zeros(SIZE));
  }

  @Test
  void jacobiUndoesBadScaling() {
    NdArray scales = exp(linspace(0, 6, SIZE));
    Solver solver = Solver.of(tridiagonal(-1, 4, -1).times(scales).times(scales.expandDims(1)));
    assertThat(solver.conjugateGradients(scales).steps()).isLessThan(25);
    assertThat(solver.unpreconditioned().conjugateGradients(scales).steps()).isGreaterThan(200);
  }

  @Test
  void bicgstabSolvesWhatIsNotSymmetric() {
    NdArray b = rng(2).normal(0, 1, SIZE);
    for (SparseMatrix a : List.of(tridiagonal(-2, 4, -1), tridiagonal(0, 3, 0))) {
      assertThat(residual(a, Solver.of(a).tolerance(1e-12).bicgstab(b).x(), b)).isLessThan(1e-12);
    }
  }

  @Test
  void failingIsNeverSuccess() {
    Solver singular = Solver.of(tridiagonal(0, 1, 0).times(arange(SIZE)));
    Solver hard = Solver.of(tridiagonal(-1, 2, -1));
    NdArray b = rng(3).random(SIZE);
    for (Solution solution :
        List.of(
            singular.conjugateGradients(b),
            singular.bicgstab(b),
            hard.limit(5).conjugateGradients(b),
            hard.tolerance(1e-17).conjugateGradients(b),
            hard.conjugateGradients(b.with("7", Double.NaN)),
            hard.powerIteration(zeros(SIZE)).vector(),
            Solver.of(SparseMatrix.ofDense(array(new int[][] {{1, 0}, {0, -1}})))
                .powerIteration(ones(2))
                .vector())) {
      assertThat(solution.converged()).as("%s", solution).isFalse();
      assertThatThrownBy(solution::x)
          .isInstanceOf(ArithmeticException.class)
          .hasMessageContaining("did not converge");
    }
  }

  @Test
  void theAnswerAsItIsGivenDecidesWhetherItConverged() {
    assertThat(Solver.of(tridiagonal(0, 1, 0)).conjugateGradients(full(1e308, SIZE)).x())
        .isEqualTo(full(1e308, SIZE));
    assertThat(
            Solver.of(tridiagonal(0, 1e-200, 0)).conjugateGradients(full(1e200, SIZE)).converged())
        .isFalse();
    assertThat(Solver.of(tridiagonal(0, 1e200, 0)).bicgstab(full(1e-200, SIZE)).converged())
        .isFalse();
    SparseMatrix nearlySingular =
        SparseMatrix.ofDense(array(new double[][] {{1, 1}, {1, 1 + 0x1p-40}}));
    Solution solution = Solver.of(nearlySingular).conjugateGradients(array(0, 3.3));
    assertThat(solution.converged())
        .isEqualTo(residual(nearlySingular, solution.lastIterate(), array(0, 3.3)) <= 1e-8);
    assertThat(
            Solver.of(SparseMatrix.ofDiagonals(4, 4, Map.of(0, arange(1, 5))))
                .powerIteration(full(1e308, 4))
                .value())
        .isCloseTo(4, within(1e-9));
  }

  @Test
  void powerIterationFindsTheGreatestMagnitude() {
    SparseMatrix a = SparseMatrix.ofDense(array(new double[][] {{-2, 1}, {1, -2}}));
    Eigenpair pair = Solver.of(a).powerIteration(array(1.0, 0));
    assertThat(pair.value()).isCloseTo(-3, within(1e-12));
    assertThat(abs(pair.vector().x()).toDoubleArray())
        .containsOnly(new double[] {Math.sqrt(0.5)}, within(1e-7));
  }
}

package dev.lockstep.sparse;

import static dev.lockstep.Lockstep.isfinite;
import static dev.lockstep.Lockstep.norm;
import static dev.lockstep.Lockstep.sqrt;
import static dev.lockstep.Lockstep.vecdot;
import static dev.lockstep.Lockstep.where;

import dev.lockstep.Axes;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Renumbering;
import dev.lockstep.SparseMatrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Iterative methods for one square matrix, which it prepares once: {@code
 * Solver.of(a).tolerance(1e-10).conjugateGradients(b).x()}. They compute at once, in F64, and in
 * the numbering that suits the matrix.
 */
public final class Solver {
  private static final double TOLERANCE = 1e-8;

  private final Renumbering numbering;
  private final SparseMatrix a;
  private final double tolerance;
  private final long limit;
  private final boolean preconditions;

  private Solver(Renumbering numbering, double tolerance, long limit, boolean preconditions) {
    this.numbering = numbering;
    this.a = numbering.matrix();
    this.tolerance = tolerance;
    this.limit = limit;
    this.preconditions = preconditions;
  }

  public static Solver of(SparseMatrix matrix) {
    if (matrix.height() != matrix.width()) {
      throw new IllegalArgumentException("solver: " + matrix + " is not square");
    }
    return new Solver(
        matrix.astype(DType.F64).prepared().renumbering(),
        TOLERANCE,
        Math.max(1000, 10 * matrix.height()),
        true);
  }

  /** The relative residual to reach; 1e-8 at first. */
  public Solver tolerance(double relative) {
    if (!(relative >= 0)) {
      throw new IllegalArgumentException("solver: the tolerance " + relative + " is not 0 or more");
    }
    return new Solver(numbering, relative, limit, preconditions);
  }

  /** The most steps; at first ten for each row, and at least 1,000. */
  public Solver limit(long steps) {
    if (steps < 0) {
      throw new IllegalArgumentException("solver: the limit " + steps + " is negative");
    }
    return new Solver(numbering, tolerance, Math.min(steps, Integer.MAX_VALUE - 16), preconditions);
  }

  /** Without Jacobi's preconditioner, which divides by the diagonal wherever that is not zero. */
  public Solver unpreconditioned() {
    return new Solver(numbering, tolerance, limit, false);
  }

  /**
   * For a symmetric positive definite matrix, from zero. The residual is {@code |b - Ax| / |b|}.
   */
  public Solution conjugateGradients(NdArray b) {
    UnaryOperator<NdArray> jacobi = preconditioner();
    return solve(
        "conjugate gradients",
        b,
        r -> List.of(r, jacobi.apply(r), vecdot(r, jacobi.apply(r))),
        state -> {
          NdArray p = state.get(3);
          NdArray rho = state.get(4);
          NdArray q = a.matmul(p);
          NdArray alpha = rho.div(vecdot(p, q));
          NdArray r = state.get(2).minus(alpha.times(q));
          NdArray z = jacobi.apply(r);
          NdArray next = vecdot(r, z);
          return List.of(
              state.getFirst().plus(finite(alpha).times(p)),
              sqrt(vecdot(r, r)),
              r,
              z.plus(next.div(rho).times(p)),
              next);
        });
  }

  /**
   * Van der Vorst's BiCGSTAB, which needs no symmetry but can break down. Otherwise as {@link
   * #conjugateGradients}.
   */
  public Solution bicgstab(NdArray b) {
    UnaryOperator<NdArray> jacobi = preconditioner();
    return solve(
        "BiCGSTAB",
        b,
        r -> List.of(r, r, vecdot(r, r), r),
        state -> {
          NdArray p = state.get(3);
          NdArray rho = state.get(4);
          NdArray shadow = state.get(5);
          NdArray v = a.matmul(jacobi.apply(p));
          NdArray alpha = rho.div(vecdot(shadow, v));
          NdArray s = state.get(2).minus(alpha.times(v));
          NdArray t = a.matmul(jacobi.apply(s));
          NdArray omega = finite(vecdot(t, s).div(vecdot(t, t)));
          NdArray r = s.minus(omega.times(t));
          NdArray next = vecdot(shadow, r);
          NdArray moved = jacobi.apply(finite(alpha).times(p).plus(omega.times(s)));
          NdArray beta = next.div(rho).times(alpha.div(omega));
          return List.of(
              where(isfinite(moved), state.getFirst().plus(moved), state.getFirst()),
              sqrt(vecdot(r, r)),
              r,
              r.plus(beta.times(p.minus(omega.times(v)))),
              next,
              shadow);
        });
  }

  /**
   * The eigenvalue of greatest magnitude that {@code start} has more than a trace of. The residual
   * is {@code |Ax - λx| / |Ax|}. It does not converge where two eigenvalues tie.
   */
  public Eigenpair powerIteration(NdArray start) {
    if (a.height() == 0) {
      throw new IllegalArgumentException("solver: " + a + " has no eigenvalue");
    }
    Function<NdArray, List<NdArray>> state =
        direction -> {
          NdArray modest = direction.div(greatest(direction));
          NdArray x = modest.div(norm(modest));
          NdArray y = a.matmul(x);
          NdArray gap = norm(y.minus(vecdot(x, y).times(x)));
          NdArray length = norm(y);
          NdArray residual = where(gap.eq(0), 0, gap.div(length));
          return List.of(x, where(isfinite(length), residual, Double.NaN), y);
        };
    Solution vector =
        new Stepping(state, last -> state.apply(last.get(2)))
            .run(
                "power iteration",
                state.apply(inward(start)),
                tolerance,
                limit,
                numbering::outward);
    NdArray x = numbering.inward(vector.lastIterate());
    return new Eigenpair(vecdot(x, a.matmul(x)).getDouble(), vector);
  }

  /**
   * Works on the right side over a power of two near its size, so that squares cannot overflow.
   *
   * @param start from a residual vector to the method's own part of the state
   * @param step leaves the residual's length, which is then made relative
   */
  private Solution solve(
      String method,
      NdArray given,
      Function<NdArray, List<NdArray>> start,
      UnaryOperator<List<NdArray>> step) {
    double scale = Math.scalb(1.0, Math.getExponent(greatest(given).getDouble()));
    NdArray scaled = inward(given).div(scale).eval();
    double initial = Math.sqrt(vecdot(scaled, scaled).getDouble());
    double length = Math.max(initial, Double.MIN_NORMAL);
    UnaryOperator<List<NdArray>> relative =
        state -> {
          List<NdArray> own = new ArrayList<>(state);
          own.set(Stepping.RESIDUAL, own.get(Stepping.RESIDUAL).div(length));
          return own;
        };
    Function<NdArray, List<NdArray>> state =
        x -> {
          // It is the answer as it will be given that must be right, and scaling back may ruin it.
          NdArray r = scaled.minus(a.matmul(x.times(scale).div(scale)));
          return relative.apply(
              Stream.concat(Stream.of(x, norm(r)), start.apply(r).stream()).toList());
        };
    List<NdArray> first = new ArrayList<>(start.apply(scaled));
    first.addAll(0, List.of(Lockstep.zeros(scaled.size()), Lockstep.full(initial / length)));
    return new Stepping(state, last -> relative.apply(step.apply(last)))
        .run(method, first, tolerance, limit, x -> numbering.outward(x.times(scale)));
  }

  private static NdArray greatest(NdArray x) {
    return norm(x, Axes.all(), Double.POSITIVE_INFINITY);
  }

  private NdArray inward(NdArray vector) {
    if (vector.ndim() != 1 || vector.size() != a.height()) {
      throw new IllegalArgumentException(
          "solver: %s needs a vector of its height, not shape %s"
              .formatted(a, Arrays.toString(vector.shape())));
    }
    return numbering.inward(vector.astype(DType.F64));
  }

  private UnaryOperator<NdArray> preconditioner() {
    if (!preconditions) {
      return r -> r;
    }
    NdArray inverse = Lockstep.reciprocal(a.diagonal());
    NdArray factors = where(isfinite(inverse), inverse, 1).eval();
    return factors::times;
  }

  /** A step that broke down leaves the iterate where it was. */
  private static NdArray finite(NdArray factor) {
    return where(isfinite(factor), factor, 0);
  }
}

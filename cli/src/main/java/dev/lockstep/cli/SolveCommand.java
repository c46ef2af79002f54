package dev.lockstep.cli;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.sparse.Solution;
import dev.lockstep.sparse.Solver;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep solve}. */
@Command(
    description = {
      "Solve A x = b by iteration, for a square matrix A.",
      "If that does not converge, nothing is written and the status is 1."
    },
    footer = {
      "  lockstep solve stiffness.mtx loads.csv --out x.npy",
      "  lockstep solve --tolerance 1e-12 a.npz"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SolveCommand implements Callable<Integer> {
  enum Method {
    CG,
    BICGSTAB
  }

  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "A")
  Path matrix;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description = "One row or column (default: all ones).")
  @Nullable Path right;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      description = "Where x goes (default: its ends are printed).")
  @Nullable Path out;

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description =
          "One of ${COMPLETION-CANDIDATES} (default: CG if A is symmetric with a positive diagonal).")
  @Nullable Method method;

  @Option(
      names = "--tolerance",
      paramLabel = "T",
      description = "The relative residual to reach (default: ${DEFAULT-VALUE}).")
  double tolerance = 1e-8;

  @Option(
      names = "--limit",
      paramLabel = "STEPS",
      description = "The most steps (default: ten for each row, and at least 1,000).")
  @Nullable Long limit;

  @Mixin EngineOptions options;

  @Override
  public Integer call() throws IOException {
    options.apply();
    if (out != null) {
      ArrayFiles.requireWritable(out);
    }
    SparseMatrix a = ArrayFiles.open(matrix).sparse().astype(DType.F64);
    Solver solver = Solver.of(a).tolerance(tolerance);
    solver = limit == null ? solver : solver.limit(limit);
    NdArray b = right == null ? Lockstep.ones(a.height()) : vector(right, a.height());
    boolean takesGradients = method == null ? mayBePositiveDefinite(a) : method == Method.CG;
    Solution solution = takesGradients ? solver.conjugateGradients(b) : solver.bicgstab(b);
    if (!solution.converged()) {
      throw new ArithmeticException(solution + "; try another --method, --limit or --tolerance");
    }
    PrintWriter text = spec.commandLine().getOut();
    if (out != null) {
      ArrayFiles.write(out, solution.x());
    }
    text.println(out == null ? solution + "\n" + solution.x() : solution);
    return ExitCode.OK;
  }

  private static boolean mayBePositiveDefinite(SparseMatrix a) {
    return a.diagonal().gt(0).all().getBoolean() && a.minus(a.transpose()).count() == 0;
  }

  private static NdArray vector(Path file, long length) throws IOException {
    NdArray b = ArrayFiles.read(file);
    if (b.size() != length || b.squeeze().ndim() > 1) {
      throw new IllegalArgumentException(
          "%s holds %s, and not the %d values of b".formatted(file, Terminal.describe(b), length));
    }
    if (!Lockstep.isfinite(b).all().getBoolean()) {
      throw new IllegalArgumentException(file + " has a missing or infinite value");
    }
    return b.flatten();
  }
}

package dev.lockstep.bench;

import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.wrap;

import dev.lockstep.Compiled;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.io.MatrixMarket;
import dev.lockstep.sparse.Meshes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.CommonOps_MT_DDRM;
import org.ojalgo.matrix.store.R064Store;

/**
 * F64 products of many shapes against EJML and ojAlgo; and for each sparse matrix, a prepared
 * product against an unprepared one and against the preparing.
 */
public final class Algebra {
  private static final int[][] SHAPES = {
    {1024, 1024, 1024},
    {509, 1021, 251},
    {100_000, 30, 30},
    {30, 100_000, 30},
    {2000, 2000, 1},
    {32, 32, 32},
    {4, 4, 4}
  };

  /** EJML leaves the choice of threads to its caller. */
  private static final long WORTH_THREADS = 1 << 18;

  private final List<Contest> contests = new ArrayList<>();

  private Algebra() {}

  /** The arguments are Matrix Market files. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Algebra cases = new Algebra();
    for (int[] shape : SHAPES) {
      cases.dense(shape[0], shape[1], shape[2]);
    }
    cases.sparse("regular mesh", () -> Meshes.rewired(1000, 4, 0, 1));
    cases.sparse("rewired mesh", () -> Meshes.rewired(1000, 8, 0.2, 1));
    cases.sparse("shuffled mesh", () -> shuffled(Meshes.rewired(700, 8, 0, 1)));
    for (String file : args) {
      cases.sparse(Path.of(file).getFileName().toString(), () -> read(Path.of(file)));
    }
    Contest.printAll(cases.contests, Algebra.class, args);
  }

  private void dense(int height, int depth, int width) {
    Supplier<double[]> left = () -> rng(1).random((long) height * depth).toDoubleArray();
    Supplier<double[]> right = () -> rng(2).random((long) depth * width).toDoubleArray();
    Supplier<Runnable> own =
        () -> {
          NdArray a = wrap(left.get()).reshape(height, depth).eval();
          NdArray b = wrap(right.get()).reshape(depth, width).eval();
          Compiled product = compile((x, y) -> x.matmul(y));
          double[] c = new double[height * width];
          return () -> product.into(c, a, b);
        };
    String name = "%d×%d×%d".formatted(height, depth, width);
    add(
        name + ", EJML",
        own,
        () -> {
          DMatrixRMaj a = DMatrixRMaj.wrap(height, depth, left.get());
          DMatrixRMaj b = DMatrixRMaj.wrap(depth, width, right.get());
          DMatrixRMaj c = new DMatrixRMaj(height, width);
          return (long) height * depth * width < WORTH_THREADS || width == 1
              ? () -> CommonOps_DDRM.mult(a, b, c)
              : () -> CommonOps_MT_DDRM.mult(a, b, c);
        });
    add(
        name + ", ojAlgo",
        own,
        () -> {
          R064Store a = R064Store.wrap(left.get(), height);
          R064Store b = R064Store.wrap(right.get(), depth);
          R064Store c = R064Store.FACTORY.make(height, width);
          return () -> c.fillByMultiplying(a, b);
        });
  }

  private void sparse(String name, Supplier<SparseMatrix> matrix) {
    Supplier<Runnable> prepared = () -> product(matrix.get().prepared());
    add(name + ", unprepared", prepared, () -> product(matrix.get()));
    add(name + ", preparing", prepared, () -> matrix.get()::prepared);
  }

  private void add(String name, Supplier<Runnable> first, Supplier<Runnable> second) {
    contests.add(new Contest(name, () -> new Contest.Pair(first.get(), second.get())));
  }

  private static Runnable product(SparseMatrix a) {
    Compiled product = compile(x -> a.matmul(x));
    NdArray x = rng(1).random(a.width()).eval();
    double[] y = new double[(int) a.height()];
    return () -> product.into(y, x);
  }

  private static SparseMatrix shuffled(SparseMatrix a) {
    NdArray names = rng(3).random(a.height()).argsort();
    return SparseMatrix.ofCoordinates(
        a.height(), a.width(), names.take(a.rows()), names.take(a.columns()), a.values());
  }

  private static SparseMatrix read(Path file) {
    try {
      return MatrixMarket.read(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

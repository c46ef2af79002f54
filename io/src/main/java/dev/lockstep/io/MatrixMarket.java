package dev.lockstep.io;

import dev.lockstep.ComplexSparse;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Reads and writes Matrix Market files, plain or gzipped. Reading takes every field, symmetry and
 * layout, and adds up the entries in one place. Writing is exact, and compresses if the name ends
 * in {@code .gz}; if it fails, an older file of that name stays as it was.
 */
public final class MatrixMarket {
  private MatrixMarket() {}

  /**
   * An integer file gives I64, and a real one F64, as does a pattern, whose entries are ones.
   *
   * @throws ArrayFileException if the file is malformed or complex
   */
  public static SparseMatrix read(Path file) throws IOException {
    MarketEntries entries = MarketReader.read(file);
    if (entries.isComplex()) {
      throw new ArrayFileException(file, "is complex: use MatrixMarket.readComplex");
    }
    return entries.re();
  }

  /**
   * Reads any field, as F64.
   *
   * @throws ArrayFileException if the file is malformed
   */
  public static ComplexSparse readComplex(Path file) throws IOException {
    MarketEntries entries = MarketReader.read(file);
    return new ComplexSparse(entries.re(), entries.im());
  }

  /** Writes in coordinate layout, as real if the matrix holds floats and otherwise as integer. */
  public static void write(Path file, SparseMatrix matrix) throws IOException {
    MarketWriter.coordinates(file, matrix);
  }

  /** Writes in coordinate layout. */
  public static void write(Path file, ComplexSparse matrix) throws IOException {
    MarketWriter.coordinates(file, matrix);
  }

  /**
   * Writes in array layout. A vector is one column.
   *
   * @throws ArrayFileException if the array is neither a vector nor a matrix
   */
  public static void write(Path file, NdArray array) throws IOException {
    MarketWriter.array(file, array);
  }
}

package dev.lockstep.io;

import dev.lockstep.ComplexSparse;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.io.MarketHeader.Field;
import dev.lockstep.io.MarketHeader.Symmetry;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** All the entries of a matrix: those that its file stores, and those that its symmetry implies. */
final class MarketEntries {
  private final MarketHeader header;
  private final int[] rows;
  private final int[] columns;
  private final long[] re;
  private final long[] im;

  MarketEntries(Path file, MarketHeader header, List<MarketBlock> blocks)
      throws ArrayFileException {
    this.header = header;
    long total = header.stored() + mirrored(header, blocks);
    if (total > MarketHeader.LARGEST) {
      throw new ArrayFileException(file, "has " + total + " entries, more than a matrix can hold");
    }
    rows = new int[(int) total];
    columns = new int[rows.length];
    re = new long[rows.length];
    im = new long[header.field() == Field.COMPLEX ? rows.length : 0];
    int at = 0;
    for (MarketBlock block : blocks) {
      if (header.coordinate()) {
        System.arraycopy(block.rows, 0, rows, at, block.count);
        System.arraycopy(block.columns, 0, columns, at, block.count);
      }
      System.arraycopy(block.re, 0, re, at, block.count);
      if (im.length > 0) {
        System.arraycopy(block.im, 0, im, at, block.count);
      }
      at += block.count;
    }
    if (!header.coordinate()) {
      placeByColumns();
    }
    if (header.symmetry() != Symmetry.GENERAL) {
      mirror();
    }
  }

  private static long mirrored(MarketHeader header, List<MarketBlock> blocks) {
    if (header.symmetry() == Symmetry.GENERAL) {
      return 0;
    }
    if (!header.coordinate()) {
      return header.height() * (header.height() - 1L) / 2;
    }
    long count = 0;
    for (MarketBlock block : blocks) {
      for (int i = 0; i < block.count; i++) {
        count += block.rows[i] == block.columns[i] ? 0 : 1;
      }
    }
    return count;
  }

  private void placeByColumns() {
    int at = 0;
    for (int column = 0; at < header.stored(); column++) {
      int top =
          switch (header.symmetry()) {
            case GENERAL -> 0;
            case SYMMETRIC, HERMITIAN -> column;
            case SKEW -> column + 1;
          };
      for (int row = top; row < header.height(); row++) {
        rows[at] = row;
        columns[at++] = column;
      }
    }
  }

  /** Entries above the diagonal are mirrored too, as SciPy does. */
  private void mirror() {
    int at = header.stored();
    for (int i = 0; i < header.stored(); i++) {
      if (rows[i] != columns[i]) {
        rows[at] = columns[i];
        columns[at] = rows[i];
        re[at] = header.symmetry() == Symmetry.SKEW ? negative(re[i]) : re[i];
        if (im.length > 0) {
          im[at] = header.symmetry() == Symmetry.SYMMETRIC ? im[i] : negative(im[i]);
        }
        at++;
      }
    }
  }

  private long negative(long value) {
    return header.field() == Field.INTEGER
        ? -value
        : Double.doubleToRawLongBits(-Double.longBitsToDouble(value));
  }

  SparseMatrix re() {
    return matrix(re);
  }

  SparseMatrix im() {
    if (header.field() == Field.COMPLEX) {
      return matrix(im);
    }
    NdArray none = Lockstep.zeros(DType.I32, 0);
    return SparseMatrix.ofCoordinates(header.height(), header.width(), none, none, values());
  }

  boolean isComplex() {
    return header.field() == Field.COMPLEX;
  }

  /** Dense if it is in array layout. */
  Part part() {
    if (isComplex()) {
      ComplexSparse matrix = new ComplexSparse(re(), im());
      return header.coordinate()
          ? new Part.SparseComplexes(matrix)
          : new Part.Complexes(matrix.toDense().eval());
    }
    return header.coordinate() ? new Part.Sparse(re()) : new Part.Real(re().toDense().eval());
  }

  private SparseMatrix matrix(long[] part) {
    return SparseMatrix.ofCoordinates(
        header.height(), header.width(), Lockstep.wrap(rows), Lockstep.wrap(columns), values(part));
  }

  private NdArray values(long... part) {
    if (header.field() == Field.INTEGER) {
      return Lockstep.wrap(part);
    }
    double[] values = new double[part.length];
    Arrays.setAll(values, i -> Double.longBitsToDouble(part[i]));
    return Lockstep.wrap(values);
  }
}

package dev.lockstep.io;

import dev.lockstep.Complex;
import dev.lockstep.ComplexSparse;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** The arrays in which {@code scipy.sparse.save_npz} keeps a matrix. */
final class SparseNpz {
  static final String LAYOUT = "format";
  static final List<String> ALWAYS = List.of(LAYOUT, "shape", "data");

  private final Contents members;
  private final String layout;
  private final long height;
  private final long width;

  private SparseNpz(Contents members, String layout) throws ArrayFileException {
    NdArray shape = members.get("shape").array();
    if (shape.ndim() != 1 || shape.size() != 2 || shape.dtype().isFloat()) {
      throw new IllegalArgumentException("its shape is not a height and a width");
    }
    this.members = members;
    this.layout = layout;
    this.height = shape.getLong(0);
    this.width = shape.getLong(1);
  }

  static Part read(Path file, String layout, Contents members) throws ArrayFileException {
    try {
      SparseNpz stored = new SparseNpz(members, layout);
      Contents data = members.get("data");
      return data.isComplex()
          ? new Part.SparseComplexes(
              new ComplexSparse(
                  stored.matrix(data.complex().re()), stored.matrix(data.complex().im())))
          : new Part.Sparse(stored.matrix(data.array()));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new ArrayFileException(file, "is not a sound sparse matrix: " + e.getMessage(), e);
    }
  }

  private SparseMatrix matrix(NdArray data) throws ArrayFileException {
    return switch (layout) {
      case "csr" -> compressed(height, width, data);
      case "csc" -> compressed(width, height, data).transpose();
      case "coo" ->
          members.names().contains("coords")
              ? at(member("coords").get(0), member("coords").get(1), data)
              : at(member("row"), member("col"), data);
      case "dia" -> diagonals(data);
      case "bsr" -> blocks(data);
      default ->
          throw new IllegalArgumentException(
              "its layout " + ArrayFileException.quoted(layout) + " is none of SciPy's");
    };
  }

  private SparseMatrix compressed(long lines, long length, NdArray data) throws ArrayFileException {
    return SparseMatrix.ofCsr(length, offsets(lines), member("indices"), data);
  }

  private NdArray offsets(long lines) throws ArrayFileException {
    NdArray offsets = member("indptr");
    if (offsets.size() != lines + 1) {
      throw new IllegalArgumentException(
          "it has %d offsets for %d rows or columns".formatted(offsets.size(), lines));
    }
    return offsets;
  }

  /** Each diagonal is stored by column, and with whatever lies outside the matrix. */
  private SparseMatrix diagonals(NdArray data) throws ArrayFileException {
    NdArray columns = Lockstep.arange(data.shape(1)).broadcastTo(data.shape());
    NdArray rows = columns.minus(member("offsets").reshape(data.shape(0), 1));
    NdArray inside = rows.ge(0).and(rows.lt(height)).and(columns.lt(width));
    return at(rows.get(inside), columns.get(inside), data.get(inside));
  }

  private SparseMatrix blocks(NdArray data) throws ArrayFileException {
    long down = data.shape(1);
    long across = data.shape(2);
    NdArray counts = offsets(height / Math.max(1, down)).diff();
    if (counts.sum().getLong() != data.shape(0)) {
      throw new IllegalArgumentException("its offsets do not count its blocks");
    }
    NdArray top = Lockstep.arange(counts.size()).repeat(counts, 0).times(down);
    NdArray left = member("indices").astype(DType.I64).times(across);
    NdArray rows = top.reshape(data.shape(0), 1, 1).plus(Lockstep.arange(down).expandDims(1));
    NdArray columns = left.reshape(data.shape(0), 1, 1).plus(Lockstep.arange(across));
    return at(
        rows.broadcastTo(data.shape()).flatten(),
        columns.broadcastTo(data.shape()).flatten(),
        data.flatten());
  }

  private SparseMatrix at(NdArray rows, NdArray columns, NdArray values) {
    return SparseMatrix.ofCoordinates(height, width, rows, columns, values);
  }

  private NdArray member(String name) throws ArrayFileException {
    return members.get(name).array();
  }

  /** A real matrix as compressed rows, and a complex one as coordinates that SciPy adds up. */
  static SequencedMap<String, Npy.Encoded> members(Contents contents) throws ArrayFileException {
    SequencedMap<String, Npy.Encoded> members = new LinkedHashMap<>();
    SparseMatrix re = contents.isComplex() ? contents.complexSparse().re() : contents.sparse();
    if (contents.isComplex()) {
      SparseMatrix im = contents.complexSparse().im();
      members.put("row", Npy.Encoded.of(Lockstep.concatenate(re.rows(), im.rows())));
      members.put("col", Npy.Encoded.of(Lockstep.concatenate(re.columns(), im.columns())));
      members.put(
          "data",
          Npy.Encoded.of(
              new Complex(
                  Lockstep.concatenate(re.values(), Lockstep.zeros(re.dtype(), im.count())),
                  Lockstep.concatenate(Lockstep.zeros(re.dtype(), re.count()), im.values()))));
    } else {
      members.put("indptr", Npy.Encoded.of(re.offsets()));
      members.put("indices", Npy.Encoded.of(re.columns()));
      members.put("data", Npy.Encoded.of(re.values()));
    }
    byte[] layout = (contents.isComplex() ? "coo" : "csr").getBytes(StandardCharsets.US_ASCII);
    members.put(LAYOUT, new Npy.Encoded(NpyHeader.encode("|S3"), Lockstep.wrap(layout)));
    members.put("shape", Npy.Encoded.of(Lockstep.array(re.height(), re.width())));
    members.put("_is_array", Npy.Encoded.of(Lockstep.ones(DType.BOOL)));
    return members;
  }
}

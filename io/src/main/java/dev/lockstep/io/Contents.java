package dev.lockstep.io;

import dev.lockstep.Complex;
import dev.lockstep.ComplexSparse;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.UnaryOperator;

/**
 * What was read from a file: one array or matrix, or several with names. A column or an array that
 * does not hold numbers is an error only when it is asked for.
 */
public final class Contents {
  private final Path file;

  /** Empty for what is yet to be written to the file. */
  private final String format;

  /** All of it as one thing, which for an archive of several is a refusal. */
  private final Part whole;

  private final SequencedMap<String, Part> parts;
  private final Naming naming;

  /** What the names are. */
  enum Naming {
    ARRAYS,
    COLUMNS,
    /** The columns of a table without a header, which go by their numbers. */
    NUMBERS
  }

  Contents(Path file, String format, Part whole, SequencedMap<String, Part> parts, Naming naming) {
    this.file = file;
    this.format = format;
    this.whole = whole;
    this.parts = parts;
    this.naming = naming;
  }

  static Contents of(Path file, String format, Part only) {
    return new Contents(file, format, only, new LinkedHashMap<>(), Naming.ARRAYS);
  }

  static Contents named(Path file, String format, SequencedMap<String, Part> parts) {
    Part whole =
        parts.size() == 1
            ? parts.firstEntry().getValue()
            : new Part.Refused(
                format.isEmpty()
                    ? "can hold one array and not %d; use .npz".formatted(parts.size())
                    : "holds %d arrays and not one; name one of %s"
                        .formatted(parts.size(), Request.listed(List.copyOf(parts.keySet()))));
    return new Contents(file, format, whole, parts, Naming.ARRAYS);
  }

  /** For people, such as {@code PNG} or {@code CSV, header on line 3}. */
  public String format() {
    return format;
  }

  /** Those of a table's columns, or of an archive's arrays; otherwise none. */
  public List<String> names() {
    return List.copyOf(parts.keySet());
  }

  /** One column or array. Letter case counts only if it tells two names apart. */
  public Contents get(String name) throws ArrayFileException {
    Part part = parts.get(name);
    return part != null
        ? of(file, format, part)
        : get(names().get(Request.find(file, names(), name)));
  }

  public boolean isTable() {
    return naming != Naming.ARRAYS;
  }

  public boolean isComplex() {
    return whole instanceof Part.Complexes || whole instanceof Part.SparseComplexes;
  }

  public boolean isSparse() {
    return whole instanceof Part.Sparse || whole instanceof Part.SparseComplexes;
  }

  /** All of it as one real array. A sparse matrix is filled in with zeros. */
  public NdArray array() throws ArrayFileException {
    return switch (real()) {
      case Part.Sparse(SparseMatrix matrix) -> dense(matrix);
      case Part part -> ((Part.Real) part).array();
    };
  }

  /** The same, whether it is real or complex. */
  public Complex complex() throws ArrayFileException {
    return switch (whole) {
      case Part.Complexes(Complex array) -> array;
      case Part.SparseComplexes(ComplexSparse matrix) ->
          new Complex(dense(matrix.re()), dense(matrix.im()));
      default -> Complex.of(array());
    };
  }

  /** All of it as one real matrix, without its zeros. */
  public SparseMatrix sparse() throws ArrayFileException {
    return real() instanceof Part.Sparse(SparseMatrix matrix) ? matrix : sparse(array());
  }

  /** The same, whether it is real or complex. */
  public ComplexSparse complexSparse() throws ArrayFileException {
    return switch (whole) {
      case Part.SparseComplexes(ComplexSparse matrix) -> matrix;
      case Part.Complexes(Complex array) ->
          new ComplexSparse(sparse(array.re()), sparse(array.im()));
      default -> {
        SparseMatrix re = sparse();
        yield new ComplexSparse(re, SparseMatrix.ofDiagonals(re.height(), re.width(), Map.of()));
      }
    };
  }

  /** The same names, with a function of each column or array, or else of the whole. */
  public Contents map(UnaryOperator<NdArray> function) throws ArrayFileException {
    if (parts.isEmpty()) {
      return of(file, format, new Part.Real(function.apply(array())));
    }
    SequencedMap<String, Part> mapped = new LinkedHashMap<>();
    List<NdArray> arrays = new ArrayList<>();
    for (String name : parts.keySet()) {
      arrays.add(function.apply(get(name).array()));
      mapped.put(name, new Part.Real(arrays.getLast()));
    }
    return isTable()
        ? new Contents(file, format, new Part.Real(Lockstep.stack(arrays, -1)), mapped, naming)
        : named(file, format, mapped);
  }

  /** Whether its names are worth writing to another file. */
  boolean hasNames() {
    return !parts.isEmpty() && naming != Naming.NUMBERS;
  }

  private Part real() throws ArrayFileException {
    if (whole instanceof Part.Refused(String problem)) {
      throw new ArrayFileException(file, problem);
    }
    if (isComplex()) {
      throw new ArrayFileException(
          file,
          format.isEmpty()
              ? "cannot hold complex numbers; use .npy"
              : "holds complex numbers where real ones are needed");
    }
    return whole;
  }

  private NdArray dense(SparseMatrix matrix) throws ArrayFileException {
    if (matrix.height() * matrix.width() > RawElements.MAX_COUNT) {
      throw new ArrayFileException(
          file,
          "holds a %s, which with its zeros is past the limit of %d elements"
              .formatted(matrix, RawElements.MAX_COUNT));
    }
    return matrix.toDense();
  }

  private SparseMatrix sparse(NdArray array) throws ArrayFileException {
    if (array.ndim() != 2) {
      throw new ArrayFileException(
          file, "holds shape " + Arrays.toString(array.shape()) + ", which is no matrix");
    }
    return SparseMatrix.ofDense(array);
  }

  /** Those that may not be computed yet. */
  List<NdArray> arrays() {
    List<NdArray> arrays = new ArrayList<>();
    for (Part part : parts.isEmpty() ? List.of(whole) : parts.values()) {
      if (part instanceof Part.Real(NdArray array)) {
        arrays.add(array);
      } else if (part instanceof Part.Complexes(Complex array)) {
        arrays.addAll(List.of(array.re(), array.im()));
      }
    }
    return arrays;
  }
}

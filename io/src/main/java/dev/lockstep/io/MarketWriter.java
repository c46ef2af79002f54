package dev.lockstep.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lockstep.ComplexSparse;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;

/** Writes general Matrix Market files, with the shortest decimals that read back exactly. */
final class MarketWriter {
  private MarketWriter() {}

  static void array(Path file, NdArray array) throws IOException {
    if (array.ndim() != 1 && array.ndim() != 2) {
      throw new ArrayFileException(
          file, "can hold a vector or a matrix, not shape " + Arrays.toString(array.shape()));
    }
    NdArray matrix = array.ndim() == 1 ? array.expandDims(1) : array;
    IntFunction<String> values = Decimals.of(matrix.transpose(1, 0).flatten());
    String size = matrix.shape(0) + " " + matrix.shape(1);
    write(file, "array " + field(array.dtype()), size, matrix.size(), values);
  }

  static void coordinates(Path file, SparseMatrix matrix) throws IOException {
    coordinates(file, field(matrix.dtype()), matrix, places(matrix), Decimals.of(matrix.values()));
  }

  static void coordinates(Path file, ComplexSparse matrix) throws IOException {
    long[] places =
        LongStream.concat(Arrays.stream(places(matrix.re())), Arrays.stream(places(matrix.im())))
            .sorted()
            .distinct()
            .toArray();
    double[] re = spread(matrix.re(), places);
    double[] im = spread(matrix.im(), places);
    coordinates(
        file,
        "complex",
        matrix.re(),
        places,
        i -> Decimals.text(re[i]) + " " + Decimals.text(im[i]));
  }

  private static void coordinates(
      Path file, String field, SparseMatrix shape, long[] places, IntFunction<String> values)
      throws IOException {
    long width = shape.width();
    write(
        file,
        "coordinate " + field,
        shape.height() + " " + width + " " + places.length,
        places.length,
        i -> (places[i] / width + 1) + " " + (places[i] % width + 1) + " " + values.apply(i));
  }

  /** Each entry's position in the flattened matrix, which rises. */
  private static long[] places(SparseMatrix matrix) {
    return matrix
        .rows()
        .astype(DType.I64)
        .times(matrix.width())
        .plus(matrix.columns())
        .toLongArray();
  }

  /** A part's value at each of the places, which include all its own. */
  private static double[] spread(SparseMatrix part, long[] places) {
    long[] own = places(part);
    double[] values = part.values().astype(DType.F64).toDoubleArray();
    double[] spread = new double[places.length];
    for (int i = 0, next = 0; next < own.length; i++) {
      if (places[i] == own[next]) {
        spread[i] = values[next++];
      }
    }
    return spread;
  }

  private static String field(DType type) {
    return type.isFloat() ? "real" : "integer";
  }

  private static void write(
      Path file, String kind, String size, long count, IntFunction<String> entries)
      throws IOException {
    boolean zipped = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    AtomicFiles.write(
        file,
        target -> {
          OutputStream out = zipped ? new GZIPOutputStream(target, 1 << 16) : target;
          try (Writer text = new BufferedWriter(new OutputStreamWriter(out, US_ASCII))) {
            text.write("%%MatrixMarket matrix " + kind + " general\n" + size + "\n");
            for (int i = 0; i < count; i++) {
              text.append(entries.apply(i)).append('\n');
            }
          }
        });
  }
}

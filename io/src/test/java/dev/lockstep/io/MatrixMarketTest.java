package dev.lockstep.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.ComplexSparse;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixMarketTest {
  @TempDir Path folder;

  /** A file from the rest of its banner and its lines, with semicolons for newlines. */
  private Path file(String text) throws IOException {
    return Files.writeString(
        folder.resolve("a.mtx"), "%%MatrixMarket matrix " + text.replace(';', '\n') + "\n");
  }

  private static double[] dense(SparseMatrix matrix) {
    return matrix.toDense().astype(DType.F64).toDoubleArray();
  }

  private static double[] numbers(String text) {
    return Arrays.stream(text.split(" ", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  private static void assertMalformed(Path file, long line, String cause) {
    assertThatThrownBy(() -> MatrixMarket.readComplex(file))
        .isInstanceOf(ArrayFileException.class)
        .hasMessageContainingAll(file.toString(), "line " + line + ":", cause);
  }

  private static void assertSame(SparseMatrix actual, SparseMatrix expected) {
    assertThat(actual.toString()).isEqualTo(expected.toString());
    assertThat(actual.offsets().toIntArray()).isEqualTo(expected.offsets().toIntArray());
    assertThat(actual.columns().toIntArray()).isEqualTo(expected.columns().toIntArray());
    assertThat(actual.values().toDoubleArray()).isEqualTo(expected.values().toDoubleArray());
  }

  @ParameterizedTest
  @CsvSource({
    "coordinate real symmetric;2 2 2;1 1 4;2 1 7, F64, 4 7 7 0",
    "coordinate real symmetric;2 2 1;1 2 7, F64, 0 7 7 0",
    "coordinate double hermitian;2 2 1;2 1 7, F64, 0 7 7 0",
    "coordinate real skew-symmetric;2 2 2;1 1 -0.0;2 1 7, F64, 0 -7 7 0",
    "coordinate pattern general;2 2 1;1 2, F64, 0 1 0 0",
    "coordinate pattern skew-symmetric;2 2 1;2 1, F64, 0 -1 1 0",
    "coordinate real general;1 1 2;1 1 2;1 1 .5, F64, 2.5",
    "coordinate integer general;1 2 0, I64, 0 0",
    "array real general;2 2;1;2;3;4, F64, 1 3 2 4",
    "array integer general;2 3;1;+2;-3;4;5;6, I64, 1 -3 5 2 4 6",
    "array real symmetric;2 2;1;2;3, F64, 1 2 2 3",
    "array integer skew-symmetric;3 3;1;2;3, I64, 0 -1 -2 1 0 -3 2 3 0",
    "array real skew-symmetric;1 1, F64, 0",
  })
  void readsEveryRealKind(String text, DType type, String expected) throws IOException {
    SparseMatrix matrix = MatrixMarket.read(file(text));
    assertThat(matrix.dtype()).isEqualTo(type);
    assertThat(dense(matrix)).isEqualTo(numbers(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "coordinate complex general;1 2 2;1 1 0 2;1 2 3 0, 0 3, 2 0",
    "coordinate complex symmetric;2 2 1;2 1 2 3, 0 2 2 0, 0 3 3 0",
    "coordinate complex skew-symmetric;2 2 1;2 1 2 3, 0 -2 2 0, 0 -3 3 0",
    "array complex hermitian;2 2;1 0;2 3;4 0, 1 2 2 4, 0 -3 3 0",
    "array integer general;1 1;5, 5, 0",
    "coordinate pattern general;1 1 1;1 1, 1, 0",
  })
  void readsEveryFieldAsComplex(String text, String re, String im) throws IOException {
    ComplexSparse matrix = MatrixMarket.readComplex(file(text));
    assertThat(dense(matrix.re())).isEqualTo(numbers(re));
    assertThat(dense(matrix.im())).isEqualTo(numbers(im));
  }

  @Test
  void pointsComplexFilesToTheirOwnMethod() {
    assertThatThrownBy(() -> MatrixMarket.read(file("array complex general;1 1;1 2")))
        .isInstanceOf(ArrayFileException.class)
        .hasMessageContaining("readComplex");
  }

  @Test
  void readsLooseText() throws IOException {
    String text =
        "\ufeff\r\n% first\r\n  %%matrixMARKET\tMatrix COORDINATE Real General \r\n\r\n %"
            + "é".repeat(1000)
            + "\r\n 2\t2  2 % size\r\n\r\n1 2\t1.5D+02 % note\r\n% between\r\n\t2 1 -3";
    assertThat(dense(MatrixMarket.read(Files.writeString(folder.resolve("loose"), text))))
        .containsExactly(0, 150, -3, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "1.5D+02, 150",
    "25d-2, .25",
    "+.5, .5",
    "5., 5",
    "1E3, 1000",
    "nan, NaN",
    "-NaN, NaN",
    "INF, Infinity",
    "-Infinity, -Infinity"
  })
  void readsNumbers(String text, double value) throws IOException {
    assertThat(dense(MatrixMarket.read(file("array real general;1 1;" + text))))
        .containsExactly(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "5f",
        "5d",
        "5D",
        "1d2d",
        "1d2f",
        "0x1p3",
        "1.5x",
        "1,5",
        "5%",
        "1e",
        "1e+",
        "-",
        ".",
        "1.2.3",
        "1-2",
        "--1",
        "e5",
        "d5",
        "1_000",
        "infx",
        "nan1",
        "1/2",
        "1:2",
        "1.2345678?",
        "1.23456789012f",
        "5é",
        "0X1P3"
      })
  void refusesWhatIsNotANumber(String text) throws IOException {
    assertMalformed(file("array real general;1 1;" + text), 3, "'" + text + "' is not a number");
  }

  @ParameterizedTest
  @CsvSource({
    "sparse real general;1 1 0, 1, layout 'sparse'",
    "array text general;1 1, 1, field 'text'",
    "array real;1 1, 1, symmetry ''",
    "array pattern general;1 1, 1, cannot be a pattern",
    "array real general;% only, 2, ends before the size line",
    "array real general;1 1 1;1, 2, too many fields",
    "array real general;-1 1, 2, height -1",
    "array real general;1 3000000000, 2, width 3000000000",
    "array real general;2000000000 2000000000;1, 2, more than the file can hold",
    "coordinate real general;9 9 2000000000;1 1 1, 2, more than the file can hold",
    "coordinate real general;2 2, 2, number of entries is missing",
    "coordinate real symmetric;%;2 3 0, 3, must be square",
    "coordinate real general;2 2 1;0 1 1, 3, row 0 is not from 1 to 2",
    "coordinate real general;2 2 1;;1 3 1, 4, column 3 is not from 1 to 2",
    "coordinate real general;2 2 1;1.0 1 1, 3, row '1.0'",
    "coordinate real general;2 2 2;1 1;2 2 1, 3, value is missing",
    "coordinate real general;2 2 1;1 1 1 2, 3, too many fields",
    "coordinate pattern general;2 2 1;1 1 1, 3, too many fields",
    "coordinate complex general;2 2 1;1 1 1, 3, imaginary part is missing",
    "coordinate real general;2 2 2;1 1 1, 3, ends after 1 of 2",
    "coordinate real general;2 2 1;1 1 1;%;2 2 1, 5, too many entries",
    "coordinate real skew-symmetric;2 2 1;2 2 1, 3, diagonal",
    "coordinate complex skew-symmetric;2 2 1;2 2 0 1, 3, diagonal",
    "array integer general;1 1;1.5, 3, not an integer",
    "array integer general;1 1;9223372036854775808, 3, not an integer",
    "array integer skew-symmetric;2 2;-9223372036854775808, 3, negative",
  })
  void namesTheLineAndTheCause(String text, long line, String cause) throws IOException {
    assertMalformed(file(text), line, cause);
  }

  @Test
  void needsABanner() throws IOException {
    assertMalformed(Files.writeString(folder.resolve("empty"), ""), 1, "banner");
    assertMalformed(Files.writeString(folder.resolve("bare"), "1 1 0\n"), 1, "banner");
  }

  @Test
  void namesTheFirstFaultOfALargeFile() throws IOException {
    String many = "1 1 1;% a comment;".repeat(100_000);
    String start = "coordinate real general;1 1 ";
    assertMalformed(file(start + "200002;" + many + "1 1 x;" + many + "y"), 200_003, "'x'");
    assertMalformed(file(start + "90000;" + many), 180_003, "too many entries");
  }

  @Test
  void refusesAnIncompleteGzipFile() throws IOException {
    Path file = folder.resolve("a.mtx.gz");
    MatrixMarket.write(file, Lockstep.arange(1000));
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 4));
    assertThatThrownBy(() -> MatrixMarket.read(file))
        .isInstanceOf(ArrayFileException.class)
        .hasMessageContaining("gzip");
  }

  private static SparseMatrix random(long seed) {
    Random random = new Random(seed);
    int count = 50_000;
    double[] values = random.longs(count).mapToDouble(Double::longBitsToDouble).toArray();
    values[0] = Double.NaN;
    values[1] = Double.NEGATIVE_INFINITY;
    values[2] = Double.MIN_VALUE;
    return SparseMatrix.ofCoordinates(
        700,
        900,
        Lockstep.wrap(random.ints(count, 0, 700).toArray()),
        Lockstep.wrap(random.ints(count, 0, 900).toArray()),
        Lockstep.wrap(values));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.mtx", "a.mtx.GZ"})
  void sparseMatricesComeBackExactly(String name) throws IOException {
    Path file = folder.resolve(name);
    ComplexSparse matrix = new ComplexSparse(random(1), random(2));
    MatrixMarket.write(file, matrix.re());
    assertSame(MatrixMarket.read(file), matrix.re());
    MatrixMarket.write(file, matrix);
    ComplexSparse back = MatrixMarket.readComplex(file);
    assertSame(back.re(), matrix.re());
    assertSame(back.im(), matrix.im());
  }

  @ParameterizedTest
  @EnumSource(DType.class)
  void arraysComeBackExactly(DType type) throws IOException {
    Path file = folder.resolve("a.mtx");
    NdArray array = Lockstep.array(0.1, 0, 2.7, 3, 4, 100).reshape(2, 3).astype(type);
    MatrixMarket.write(file, array);
    SparseMatrix back = MatrixMarket.read(file);
    assertThat(back.width()).isEqualTo(3);
    assertThat(dense(back)).isEqualTo(array.astype(DType.F64).toDoubleArray());
  }

  @Test
  void emptyMatricesKeepTheirShape() throws IOException {
    Path file = folder.resolve("a.mtx");
    MatrixMarket.write(file, Lockstep.zeros(0, 3));
    SparseMatrix empty = MatrixMarket.read(file);
    assertThat(empty.width()).isEqualTo(3);
    MatrixMarket.write(file, empty);
    assertSame(MatrixMarket.read(file), empty);
  }

  @Test
  void integersAreExactOrRefused() throws IOException {
    Path file = folder.resolve("a.mtx");
    long[] values = {Long.MAX_VALUE, Long.MIN_VALUE, (1L << 53) + 1};
    MatrixMarket.write(file, Lockstep.wrap(values));
    SparseMatrix column = MatrixMarket.read(file);
    assertThat(column.width()).isEqualTo(1);
    MatrixMarket.write(file, column);
    assertThatThrownBy(() -> MatrixMarket.write(file, Lockstep.zeros(1, 2, 3)))
        .hasMessageContaining("[1, 2, 3]");
    assertThat(MatrixMarket.read(file).values().toLongArray()).isEqualTo(values);
  }
}

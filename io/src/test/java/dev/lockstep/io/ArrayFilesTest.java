package dev.lockstep.io;

import static dev.lockstep.Lockstep.allclose;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.eye;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.wrap;
import static dev.lockstep.Lockstep.zeros;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.Complex;
import dev.lockstep.ComplexSparse;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArrayFilesTest {
  @TempDir Path folder;

  private Path npy(int version, String header, String hex) throws IOException {
    byte[] data = HexFormat.of().parseHex(hex);
    ByteBuffer bytes =
        ByteBuffer.allocate(12 + header.length() + data.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .put("\u0093NUMPY".getBytes(ISO_8859_1))
        .put((byte) version)
        .put((byte) 0)
        .putInt(header.length());
    bytes.position(version == 1 ? 10 : 12).put(header.getBytes(ISO_8859_1)).put(data);
    return Files.write(folder.resolve("made.npy"), Arrays.copyOf(bytes.array(), bytes.position()));
  }

  private static String header(String descr, String fortran, String shape) {
    return "{'descr': " + descr + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  }

  private NdArray roundTrip(String name, NdArray array) throws IOException {
    ArrayFiles.write(folder.resolve(name), array);
    return ArrayFiles.read(folder.resolve(name));
  }

  private static void assertRefused(Path file, String message) {
    assertThatThrownBy(() -> ArrayFiles.read(file))
        .isInstanceOf(ArrayFileException.class)
        .hasMessageStartingWith(file.toString())
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @EnumSource
  void npyKeepsEveryTypeAndShape(DType type) throws IOException {
    for (long[] shape : new long[][] {{}, {0, 3}, {5}, {2, 3, 4}, {600, 500}}) {
      NdArray array =
          rng(1)
              .standardNormal(shape)
              .times(type == DType.BOOL ? 1 : 1e5)
              .astype(type.isFloat() ? type : DType.I64)
              .astype(type)
              .transpose();
      assertThat(roundTrip("a.NPY", array).equals(array)).isTrue();
    }
  }

  @Test
  void writesTheBytesThatNumPyWrites() throws IOException {
    ArrayFiles.write(folder.resolve("a.npy"), array(1, -2));
    String header = "{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }";
    assertThat(Files.readString(folder.resolve("a.npy"), ISO_8859_1))
        .isEqualTo(
            "\u0093NUMPY\1\0v\0"
                + header
                + " ".repeat(117 - header.length())
                + "\n\1\0\0\0\u00fe\u00ff\u00ff\u00ff");
  }

  @Test
  void readsFortranOrderOtherByteOrdersAndLaterVersions() throws IOException {
    assertThat(
            ArrayFiles.read(npy(1, header("'|u1'", "True", "(2, 3)"), "010203040506"))
                .toNested(int[][].class))
        .isDeepEqualTo(new int[][] {{1, 3, 5}, {2, 4, 6}});
    assertThat(ArrayFiles.read(npy(2, header("'>i2'", "False", "(1L,)"), "ff38")).getLong())
        .isEqualTo(-200);
    assertThat(
            ArrayFiles.read(
                    npy(3, "{\"shape\":(),\"descr\":\">f4\",\"fortran_order\":False}", "3fc00000"))
                .getDouble())
        .isEqualTo(1.5);
    assertThat(ArrayFiles.read(npy(1, header("'|b1'", "False", "(3,)"), "000180")).sum().getLong())
        .isEqualTo(2);
  }

  @Test
  void typesThatWeLackAreWidened() throws IOException {
    assertThat(ArrayFiles.read(npy(1, header("'>f2'", "False", "(3,)"), "c1000001fc00")))
        .isEqualTo(array(-2.5f, 0x1p-24f, Float.NEGATIVE_INFINITY));
    assertThat(ArrayFiles.read(npy(1, header("'>u4'", "False", "(1,)"), "fffffffe")))
        .isEqualTo(array(4294967294L));
    assertThat(ArrayFiles.read(npy(1, header("'>u8'", "False", "(1,)"), "7fffffffffffffff")))
        .isEqualTo(array(Long.MAX_VALUE));
    Complex z =
        ArrayFiles.open(npy(1, header("'>c8'", "True", "()"), "3fc00000c0000000")).complex();
    assertThat(List.of(z.re().getDouble(), z.im().getDouble())).containsExactly(1.5, -2.0);
  }

  @Test
  void aLongArrayIsReadAndWrittenInShares() throws IOException {
    NdArray array = rng(1).random(1_500_001);
    assertThat(roundTrip("a.npy", array).equals(array)).isTrue();
  }

  @Test
  void archivesKeepNamesComplexArraysAndSparseMatrices() throws IOException {
    Path file = folder.resolve("a.npz");
    ArrayFiles.write(file, Map.of("Depth", arange(3), "mask", eye(2).gt(0)));
    assertThat(ArrayFiles.read(file, "depth")).isEqualTo(arange(3));
    assertThat(ArrayFiles.open(file).get("mask").array()).isEqualTo(eye(2).gt(0));
    assertRefused(file, "holds 2 arrays and not one; name one of 'Depth', 'mask'");
    assertThatThrownBy(() -> ArrayFiles.read(file, "x")).hasMessageContaining("nothing named 'x'");

    Complex z = new Complex(eye(2, 3, 1), eye(2, 3, 0).times(-2)).eval();
    ComplexSparse sparse =
        new ComplexSparse(SparseMatrix.ofDense(z.re()), SparseMatrix.ofDense(z.im()));
    for (String name : List.of("b.npy", "b.npz", "b.mtx")) {
      ArrayFiles.write(folder.resolve(name), z);
      assertThat(allclose(ArrayFiles.open(folder.resolve(name)).complex().minus(z).abs(), zeros()))
          .isTrue();
      ArrayFiles.write(folder.resolve(name), sparse);
      assertThat(ArrayFiles.open(folder.resolve(name)).complexSparse().im().values())
          .isEqualTo(array(-2.0, -2));
      ArrayFiles.write(folder.resolve(name), sparse.re());
      assertThat(ArrayFiles.open(folder.resolve(name)).isSparse()).isEqualTo(!name.endsWith("y"));
      assertThat(ArrayFiles.read(folder.resolve(name))).isEqualTo(z.re());
    }
  }

  /** Each is [[1, 0, 2], [0, 0, 3]]. */
  @Test
  void everyLayoutOfSciPysIsRead() throws IOException {
    NdArray values = array(1L, 2L, 3L);
    Map<String, Map<String, NdArray>> layouts =
        Map.of(
            "csr", Map.of("data", values, "indptr", array(0, 2, 3), "indices", array(0, 2, 2)),
            "csc", Map.of("data", values, "indptr", array(0, 1, 1, 3), "indices", array(0, 0, 1)),
            "coo", Map.of("data", values, "coords", array(0, 0, 1, 0, 2, 2).reshape(2, 3)),
            "dia",
                Map.of(
                    "data",
                    array(1L, 0, 9, 9, 0, 3, 9, 9, 2).reshape(3, 3),
                    "offsets",
                    array(0, 1, 2)),
            "bsr",
                Map.of(
                    "data",
                    array(1L, 0, 2, 3).reshape(2, 2, 1),
                    "indptr",
                    array(0, 2),
                    "indices",
                    array(0, 2)));
    Path file = folder.resolve("a.npz");
    for (var layout : layouts.entrySet()) {
      Map<String, Npy.Encoded> members = new HashMap<>();
      layout.getValue().forEach((name, array) -> members.put(name, Npy.Encoded.of(array)));
      members.put("shape", Npy.Encoded.of(array(2, 3)));
      members.put(
          "format",
          new Npy.Encoded(NpyHeader.encode("|S3"), wrap(layout.getKey().getBytes(ISO_8859_1))));
      Npz.write(file, members);
      assertThat(ArrayFiles.read(file))
          .as(layout.getKey())
          .isEqualTo(array(1L, 0, 2, 0, 0, 3).reshape(2, 3));
    }
  }

  @Test
  void refusesWhatItCannotReadAndSaysWhy() throws IOException {
    assertRefused(npy(1, header("'|O'", "False", "(1,)"), "80"), "pickled Python objects");
    assertRefused(npy(1, header("'<c8'", "False", "(0,)"), ""), "complex numbers");
    assertRefused(npy(1, header("'<M8[ns]'", "False", "(1,)"), ""), "dates");
    assertRefused(
        npy(1, header("'>u8'", "False", "(1,)"), "8000000000000001"), "9223372036854775809");
    assertRefused(Files.writeString(folder.resolve("a.csv"), "GIF89a\1\0"), "a GIF picture");
    assertRefused(
        npy(1, header("[('a', '<i4')]", "False", "(1,)"), ""), "records with named fields");
    assertRefused(
        npy(1, header("'<f8'", "False", "(2000000000,)"), "00"),
        "needs 16000000000 bytes of data, and it has 1");
    assertRefused(
        npy(1, header("'<f8'", "False", "(65536, 65537)"), ""), "needs 34360262656 bytes");
    assertRefused(npy(1, header("'<f8'", "False", "(-1,)"), ""), "shape");
    assertRefused(npy(9, "", ""), "version 9");
    assertRefused(
        Files.writeString(folder.resolve("text.png"), "hello"),
        "none of the formats .npy .npz .png");
    assertRefused(Files.writeString(folder.resolve("empty.npy"), ""), "is empty");
    assertRefused(folder, "is a folder");
  }

  @Test
  void pngKeepsTrueSampleValues() throws IOException {
    for (DType type : List.of(DType.U8, DType.U16)) {
      for (long[] shape : new long[][] {{7, 5}, {7, 5, 2}, {7, 5, 3}, {7, 5, 4}}) {
        NdArray image = rng(2).integers(0, 65536, shape).astype(type);
        assertThat(roundTrip("a.png", image)).isEqualTo(image);
      }
    }
    NdArray mask = rng(3).random(9, 11).gt(0.5);
    assertThat(roundTrip("a.png", mask)).isEqualTo(mask.astype(DType.U8));
  }

  @Test
  void aPngThatClaimsMoreThanItHoldsIsRefusedBeforeAllocating() throws IOException {
    Path file = folder.resolve("a.png");
    ArrayFiles.write(file, zeros(DType.U8, 4, 4));
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
    assertRefused(
        Files.write(file, bytes.putInt(16, 30_000).putInt(20, 30_000).array()),
        "too short for 30000 by 30000");
    assertRefused(Files.write(file, bytes.putInt(16, 1 << 30).array()), "the limit is");
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("a.png"), "old");
    assertThatThrownBy(() -> ArrayFiles.write(file, ones(2, 2)))
        .hasMessageContaining("not f64 from 1.0 to 1.0; scale the values");
    assertThatThrownBy(() -> ArrayFiles.write(file, ones(DType.U8, 2, 2, 5)))
        .hasMessageContaining("not [2, 2, 5]");
    assertThatThrownBy(() -> ArrayFiles.write(file, ones(DType.U8, 2, 2).floorDiv(0)))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() ->
            AtomicFiles.write(
                file,
                out -> {
                  out.write(1);
                  throw new IOException("the disk is full");
                }))
        .hasMessage("the disk is full");
    assertThatThrownBy(() -> ArrayFiles.write(folder.resolve("a.gif"), ones(1)))
        .hasMessageContaining("needs one of the extensions");
    assertThatThrownBy(() -> ArrayFiles.write(folder.resolve("no/a.npy"), ones(1)))
        .hasMessageContaining("its folder does not exist");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a.png");
  }

  @Test
  void replacingAFileKeepsItsLinksAndPermissions() throws IOException {
    Path file =
        Files.setPosixFilePermissions(
            Files.createFile(folder.resolve("a.npy")),
            PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), file);
    ArrayFiles.write(link, arange(3));
    assertThat(link).isSymbolicLink();
    assertThat(ArrayFiles.read(file)).isEqualTo(arange(3));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }
}

package dev.lockstep.io;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  void refusesWhatItCannotReadAndSaysWhy() throws IOException {
    assertRefused(npy(1, header("'|O'", "False", "(1,)"), "80"), "pickled Python objects");
    assertRefused(npy(1, header("'<c16'", "False", "(1,)"), ""), "NumPy type '<c16'");
    assertRefused(npy(1, header("[('a', '<i4')]", "False", "(1,)"), ""), "arrays of records");
    assertRefused(
        npy(1, header("'<f8'", "False", "(2000000000,)"), "00"),
        "needs 16000000000 bytes of data, and it has 1");
    assertRefused(
        npy(1, header("'<f8'", "False", "(65536, 65537)"), ""), "the limit is 2147483639 elements");
    assertRefused(npy(1, header("'<f8'", "False", "(-1,)"), ""), "shape");
    assertRefused(npy(9, "", ""), "version 9");
    assertRefused(
        Files.writeString(folder.resolve("text.png"), "hello"), "none of the formats [.npy, .png]");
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

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.png"})
  void aDamagedFileIsReadOrRefusedButNeverThrowsAnythingElse(String name) throws IOException {
    Path file = folder.resolve(name);
    ArrayFiles.write(file, rng(4).integers(0, 65536, 6, 5, 3).astype(DType.U16));
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(5);
    int refused = 0;
    for (int i = 0; i < 1500; i++) {
      byte[] damaged =
          Arrays.copyOf(whole, i % 5 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
      damaged[random.nextInt(Math.min(damaged.length, 100))] =
          (byte) (i % 2 == 0 ? random.nextInt() : '0' + random.nextInt(10));
      try {
        ArrayFiles.read(Files.write(file, damaged));
      } catch (ArrayFileException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(500);
  }

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("a.png"), "old");
    assertThatThrownBy(() -> ArrayFiles.write(file, ones(2, 2)))
        .hasMessageContaining("not f64; scale the values");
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

package dev.lockstep.io;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PictureFilesTest {
  @TempDir Path folder;

  private NdArray roundTrip(String name, NdArray array) throws IOException {
    ArrayFiles.write(folder.resolve(name), array);
    return ArrayFiles.read(folder.resolve(name));
  }

  private Path saved(String text) throws IOException {
    return Files.writeString(folder.resolve("picture"), text, ISO_8859_1);
  }

  @ParameterizedTest
  @EnumSource(names = {"U8", "U16", "I16", "I32", "F32", "F64"})
  void tiffKeepsSignedAndFloatSamplesAndStacks(DType type) throws IOException {
    for (long[] shape : new long[][] {{7, 5}, {7, 5, 2}, {7, 5, 3}, {3, 7, 5}, {2, 7, 5, 4}}) {
      NdArray array = rng(1).standardNormal(shape).times(1e4).astype(type);
      if (type == DType.F64 && array.shape(-1) % 2 == 0) {
        assertThatThrownBy(() -> roundTrip("a.TIFF", array)).hasMessageContaining("among [1, 3]");
      } else {
        assertThat(roundTrip("a.TIFF", array)).isEqualTo(array);
      }
    }
  }

  @Test
  void integersTakeATypeThatHoldsThemAndNothingIsClipped() throws IOException {
    assertThat(roundTrip("a.png", array(0, 255).reshape(1, 2)).dtype()).isEqualTo(DType.U8);
    assertThat(roundTrip("a.pgm", array(0, 256).reshape(1, 2)).toIntArray())
        .containsExactly(0, 256);
    assertThat(roundTrip("a.tif", array(-200L).reshape(1, 1)).getLong()).isEqualTo(-200);
    for (String name : List.of("a.png", "a.jpg", "a.pgm", "a.tif")) {
      assertThatThrownBy(() -> roundTrip(name, array(-1L, 1L << 40).reshape(1, 2)))
          .hasMessageContaining("from -1 to 1099511627776; scale the values");
    }
    assertThatThrownBy(() -> roundTrip("a.pbm", full(2, 1, 1).astype(DType.U8)))
        .hasMessageContaining("threshold");
    assertThatThrownBy(() -> roundTrip("a.jpg", ones(DType.U8, 2, 2, 4)))
        .hasMessageContaining("among [1, 3]");
  }

  @Test
  void pnmGivesItsSamplesUnscaled() throws IOException {
    assertThat(ArrayFiles.read(saved("P2 # grey\n2 1\n4095\n7\n4000")).toIntArray())
        .containsExactly(7, 4000);
    assertThat(ArrayFiles.read(saved("P5\n2 1\n200\n\n\u00c7")).toIntArray())
        .containsExactly(10, 199);
    assertThat(ArrayFiles.read(saved("P1\n3 1\n10 1")).toIntArray()).containsExactly(0, 1, 0);
    assertThat(ArrayFiles.read(saved("P4\n3 1\n\u00a0")).toIntArray()).containsExactly(0, 1, 0);
    assertThatThrownBy(() -> ArrayFiles.read(saved("P3 1 1 15 1 2 16")))
        .hasMessageContaining("from 0 to 15");
    NdArray colours = rng(1).integers(0, 65536, 4, 5, 3).astype(DType.U16);
    assertThat(roundTrip("a.ppm", colours)).isEqualTo(colours);
    NdArray mask = rng(2).random(3, 11).gt(0.5);
    assertThat(roundTrip("a.pbm", mask)).isEqualTo(mask.astype(DType.U8));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 123456",
    "2, 321654",
    "3, 654321",
    "4, 456123",
    "5, 142536",
    "6, 415263",
    "7, 635241",
    "8, 362514"
  })
  void aJpegIsTurnedUpright(int orientation, String order) throws IOException {
    Path file = folder.resolve("a.jpg");
    NdArray blocks = arange(1, 7).times(40).reshape(2, 3);
    ArrayFiles.write(file, blocks.repeat(8, 0).repeat(8, 1));
    String exif =
        "ffd8ffe10022457869660000"
            + "4d4d002a00000008"
            + "0001"
            + "011200030000000100%02x0000".formatted(orientation)
            + "00000000";
    Path tagged =
        saved(
            new String(HexFormat.of().parseHex(exif), ISO_8859_1)
                + Files.readString(file, ISO_8859_1).substring(2));
    assertThat(ArrayFiles.read(tagged).get("::8, ::8").toIntArray())
        .isEqualTo(order.chars().map(digit -> 40 * (digit - '0')).toArray());
    assertThat(ArrayFiles.readAsStored(tagged).get("::8, ::8")).isEqualTo(blocks.astype(DType.U8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.png", "a.jpg", "a.tif", "a.ppm", "a.npy", "a.npz"})
  void noPartOfAFileIsTakenForTheWhole(String name) throws IOException {
    ArrayFiles.write(folder.resolve(name), rng(1).integers(0, 256, 40, 40, 3));
    String whole = Files.readString(folder.resolve(name), ISO_8859_1);
    for (int length = 1; length < whole.length() - 40; length += 1 + length / 5) {
      Path part = saved(whole.substring(0, length));
      assertThatThrownBy(() -> ArrayFiles.read(part)).isInstanceOf(ArrayFileException.class);
    }
  }
}

package dev.lockstep.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Public files, which are not part of the project. The checksums are of what PyPNG, Pillow,
 * tifffile and NumPy read, less the scaling that Pillow gives a PNM.
 */
class PublicDataTest {
  private static final Path DATA = Path.of("../../shared/data");

  @ParameterizedTest
  @CsvSource({
    "images/photos/astronaut.png, U8, 512 512 3, 1511613711",
    "images/photos/brick.png, U8, 512 512, 3531053998",
    "images/photos/camera.png, U8, 512 512, 1206703659",
    "images/photos/cell.png, U8, 660 550, 3363957045",
    "images/photos/coins.png, U8, 303 384, 1810559747",
    "images/photos/horse.png, U8, 328 400 4, 2047580855",
    "images/photos/microaneurysms.png, U8, 102 102, 1214389349",
    "images/photos/text.png, U8, 172 448, 229746901",
    "images/png/basi0g01.png, U8, 32 32, 3842680680",
    "images/png/basi0g08.png, U8, 32 32, 73337525",
    "images/png/basi0g16.png, U16, 32 32, 2530914898",
    "images/png/basi2c08.png, U8, 32 32 3, 900385489",
    "images/png/basi3p04.png, U8, 32 32 3, 2501356024",
    "images/png/basn0g01.png, U8, 32 32, 3842680680",
    "images/png/basn0g02.png, U8, 32 32, 3723586928",
    "images/png/basn0g04.png, U8, 32 32, 1940202532",
    "images/png/basn0g08.png, U8, 32 32, 73337525",
    "images/png/basn0g16.png, U16, 32 32, 2530914898",
    "images/png/basn2c08.png, U8, 32 32 3, 900385489",
    "images/png/basn2c16.png, U16, 32 32 3, 461316187",
    "images/png/basn3p01.png, U8, 32 32 3, 1865607428",
    "images/png/basn3p04.png, U8, 32 32 3, 2501356024",
    "images/png/basn3p08.png, U8, 32 32 3, 287468965",
    "images/png/basn4a08.png, U8, 32 32 2, 259906187",
    "images/png/basn4a16.png, U16, 32 32 2, 2433645529",
    "images/png/basn6a08.png, U8, 32 32 4, 3746834332",
    "images/png/basn6a16.png, U16, 32 32 4, 1478978504",
    "images/png/g03n0g16.png, U16, 32 32, 3443225200",
    "images/png/oi9n0g16.png, U16, 32 32, 2530914898",
    "images/png/s01n3p01.png, U8, 1 1 3, 3789958979",
    "images/png/s09i3p02.png, U8, 9 9 3, 1720930392",
    "images/png/s35n3p04.png, U8, 35 35 3, 3118519772",
    "images/png/tbbn0g04.png, U8, 32 32, 2428186783",
    "images/png/tbbn3p08.png, U8, 32 32 4, 2563553185",
    "images/png/tbrn2c08.png, U8, 32 32 3, 2447014127",
    "npy/bw_text_skeleton.npy, U8, 333 516, 3556990863",
    "npy/chessboard_GRAY_U8.npy, U8, 200 200, 648753465",
    "npy/chessboard_RGB_U8.npy, U8, 200 200 3, 1348222875",
    "npy/disk_decompositions.npy, U8, 251 3, 2293640655",
    "npy/lab_array_a_10.npy, F64, 5 1 3, 364252896",
    "npy/lab_array_a_2.npy, F64, 5 1 3, 3106002380",
    "npy/libnpy_bool.npy, BOOL, 5 2 5, 1242365476",
    "npy/libnpy_float32.npy, F32, 5 2 5, 3785098559",
    "npy/libnpy_int16.npy, I16, 5 2 5, 3785098559",
    "npy/libnpy_int32_scalar.npy, I32, , 1519142746",
    "npy/libnpy_int64.npy, I64, 5 2 5, 3785098559",
    "npy/libnpy_int8.npy, I8, 5 2 5, 3785098559",
    "npy/libnpy_uint16.npy, U16, 5 2 5, 3785098559",
    "npy/libnpy_uint8_fortran.npy, U8, 5 2 5, 3785098559",
    "npy/python3.npy, F64, 2, 3808508051",
    "npy/win64python2.npy, F64, 2, 3808508051",
    "images/jpeg/Landscape_1.jpg, U8, 1200 1800 3, 3295923269",
    "images/jpeg/Landscape_6.jpg, U8, 1200 1800 3, 1414121936",
    "images/jpeg/noisy_circles.jpg, U8, 200 200, 3197415702",
    "images/jpeg/rocket_progressive.jpg, U8, 427 640 3, 2304659706",
    "images/photos/hubble_deep_field.jpg, U8, 872 1000 3, 2664474807",
    "images/photos/rocket.jpg, U8, 427 640 3, 2304659706",
    "images/pnm/colors.ppm, U8, 2 3 3, 490739869",
    "images/pnm/feep.pgm, U8, 7 24, 2660479245",
    "images/pnm/feep16.pgm, U16, 7 24, 1422900224",
    "images/pnm/minisblack-1c-8b.pgm, U8, 151 157, 1785685755",
    "images/pnm/miniswhite-1c-1b.pbm, U8, 151 157, 1106948977",
    "images/pnm/random-fp16.pgm, U16, 16 16, 57362844",
    "images/pnm/rgb-3c-8b.ppm, U8, 151 157 3, 1151252935",
    "images/tiff/chessboard_GRAY_U16.tif, U16, 200 200, 648753465",
    "images/tiff/chessboard_GRAY_U16B.tif, U16, 200 200, 648753465",
    "images/tiff/flower-minisblack-08.tif, U8, 43 73, 1312558959",
    "images/tiff/flower-minisblack-16.tif, U16, 43 73, 3903492544",
    "images/tiff/gradient-1c-32b-float.tiff, F32, 1 256, 2458162122",
    "images/tiff/gradient-1c-64b-float.tiff, F64, 1 256, 2458162122",
    "images/tiff/int16.tif, I16, 64 64, 3820485683",
    "images/tiff/minisblack-1c-16b.tiff, U16, 151 157, 656746584",
    "images/tiff/minisblack-1c-8b.tiff, U8, 151 157, 1785685755",
    "images/tiff/miniswhite-1c-1b.tiff, U8, 151 157, 1106948977",
    "images/tiff/multipage.tif, U8, 2 15 10, 816805550",
    "images/tiff/multipage_rgb.tif, F64, 2 10 10 3, 2361804044",
    "images/tiff/oxford.tif, U8, 81 601 3, 1133988114",
    "images/tiff/palette-1c-8b.tiff, U8, 151 157 3, 4180416443",
    "images/tiff/predictor-3-gray-f32.tif, F32, 200 200, 2873298772",
    "images/tiff/rgb-3c-8b.tiff, U8, 151 157 3, 1151252935",
    "images/tiff/seq-1c-16b-deflate-68f373a0.tiff, U16, 16 16, 3409000075",
    "images/tiff/seq-1c-16b-lzw-68f373a0.tiff, U16, 16 16, 3409000075",
    "images/tiff/seq-1c-8b-bigtiff-20f3db0c.tiff, U8, 16 16, 3409000075",
    "images/tiff/seq-1c-8b-lzw-hpredict-20f3db0c.tiff, U8, 16 16, 3409000075",
    "images/tiff/seq-1c-8b-multipage-adeefdcc.tiff, U8, 3 16 16, 4126711120",
    "images/tiff/seq-1c-8b-tiled-deflate-20f3db0c.tiff, U8, 16 16, 3409000075",
    "images/tiff/strike.tif, U8, 200 256 4, 4158606916",
    "npy/libnpy_uint64.npy, I64, 5 2 5, 3785098559",
    "npy/chessboard_GRAY_U8.npz, U8, 200 200, 648753465",
    "csv/co2.csv, F64, 2284 2, 1448588575",
  })
  void readsTheValuesThatOtherLibrariesRead(String name, DType type, String shape, long checksum)
      throws IOException {
    assumeTrue(Files.isDirectory(DATA), "no data in " + DATA);
    NdArray array = ArrayFiles.read(DATA.resolve(name));
    ByteBuffer doubles = ByteBuffer.allocate((int) array.size() * Double.BYTES);
    array.astype(DType.F64).into(doubles.asDoubleBuffer());
    CRC32 crc = new CRC32();
    crc.update(doubles);
    assertThat(array.dtype()).isEqualTo(type);
    assertThat(Arrays.toString(array.shape()))
        .isEqualTo(shape == null ? "[]" : "[" + shape.replace(" ", ", ") + "]");
    assertThat(crc.getValue()).isEqualTo(checksum);
  }
}

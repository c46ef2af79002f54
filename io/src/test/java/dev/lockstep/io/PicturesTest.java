package dev.lockstep.io;

import static dev.lockstep.Lockstep.allclose;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;
import static java.awt.image.BufferedImage.TYPE_3BYTE_BGR;
import static java.awt.image.BufferedImage.TYPE_4BYTE_ABGR;
import static java.awt.image.BufferedImage.TYPE_4BYTE_ABGR_PRE;
import static java.awt.image.BufferedImage.TYPE_BYTE_BINARY;
import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_BYTE_INDEXED;
import static java.awt.image.BufferedImage.TYPE_INT_ARGB;
import static java.awt.image.BufferedImage.TYPE_INT_ARGB_PRE;
import static java.awt.image.BufferedImage.TYPE_INT_BGR;
import static java.awt.image.BufferedImage.TYPE_INT_RGB;
import static java.awt.image.BufferedImage.TYPE_USHORT_555_RGB;
import static java.awt.image.BufferedImage.TYPE_USHORT_565_RGB;
import static java.awt.image.BufferedImage.TYPE_USHORT_GRAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DirectColorModel;
import java.awt.image.IndexColorModel;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageTypeSpecifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PicturesTest {
  private static BufferedImage noise(int type) {
    BufferedImage image = new BufferedImage(37, 11, type);
    image.setRGB(0, 0, 37, 11, new Random(1).ints(37 * 11).toArray(), 0, 37);
    return image;
  }

  /** One row, with these samples in its raster. */
  private static BufferedImage row(ColorModel model, int width, int... samples) {
    var raster = model.createCompatibleWritableRaster(width, 1);
    raster.setPixels(0, 0, width, 1, samples);
    return new BufferedImage(model, raster, model.isAlphaPremultiplied(), null);
  }

  private static ColorModel model(int type) {
    return new BufferedImage(1, 1, type).getColorModel();
  }

  private static ColorModel components(int space, boolean premultiplied, int storage) {
    return new ComponentColorModel(
        ColorSpace.getInstance(space), true, premultiplied, Transparency.TRANSLUCENT, storage);
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        TYPE_INT_RGB,
        TYPE_INT_ARGB,
        TYPE_INT_ARGB_PRE,
        TYPE_INT_BGR,
        TYPE_3BYTE_BGR,
        TYPE_4BYTE_ABGR,
        TYPE_4BYTE_ABGR_PRE,
        TYPE_USHORT_565_RGB,
        TYPE_USHORT_555_RGB,
        TYPE_BYTE_INDEXED
      })
  void everyColourLayoutGivesWhatJavaSees(int type) {
    BufferedImage image = noise(type);
    int channels = image.getColorModel().hasAlpha() ? 4 : 3;
    NdArray argb = array(image.getRGB(0, 0, 37, 11, null, 0, 37)).reshape(11, 37, 1);
    NdArray expected = argb.shr(array(16, 8, 0, 24).get(":" + channels)).and(255);
    NdArray actual = Pictures.toArray(image);
    assertThat(actual.dtype()).isEqualTo(DType.U8);
    assertThat(actual.shape()).containsExactly(11, 37, channels);
    // Java divides by alpha in floats, and so rounds some ties the other way.
    assertThat(allclose(actual, expected, 0, image.isAlphaPremultiplied() ? 1 : 0)).isTrue();
  }

  @Test
  void aSubImageOfAnyTypeIsASlice() {
    for (int type = TYPE_INT_RGB; type <= TYPE_BYTE_INDEXED; type++) {
      BufferedImage image = noise(type);
      assertThat(Pictures.toArray(image.getSubimage(3, 2, 30, 8).getSubimage(2, 1, 21, 5)))
          .as("type %d", type)
          .isEqualTo(Pictures.toArray(image).get("3:8, 5:26"));
    }
  }

  @Test
  void greysStayAsStored() {
    assertThat(Pictures.toArray(row(model(TYPE_BYTE_GRAY), 3, 0, 50, 100)))
        .isEqualTo(array(new int[][] {{0, 50, 100}}).astype(DType.U8));
    assertThat(Pictures.toArray(row(model(TYPE_USHORT_GRAY), 2, 300, 40000)))
        .isEqualTo(array(new int[][] {{300, 40000}}).astype(DType.U16));
    assertThat(Pictures.toArray(row(model(TYPE_BYTE_BINARY), 3, 1, 0, 1)))
        .isEqualTo(array(new int[][] {{1, 0, 1}}).astype(DType.U8));
    ColorModel fourBits =
        ImageTypeSpecifier.createGrayscale(4, DataBuffer.TYPE_BYTE, false).getColorModel();
    assertThat(Pictures.toArray(row(fourBits, 3, 0, 7, 15)).toIntArray()).containsExactly(0, 7, 15);
  }

  @Test
  void otherPalettesAreLookedUp() {
    byte[] whiteFirst = {-1, 0};
    ColorModel inverted = new IndexColorModel(1, 2, whiteFirst, whiteFirst, whiteFirst);
    assertThat(Pictures.toArray(row(inverted, 2, 0, 1)).toIntArray())
        .containsExactly(255, 255, 255, 0, 0, 0);
    int[] entries = new int[1000];
    entries[999] = 0x80010203;
    ColorModel wide = new IndexColorModel(16, 1000, entries, 0, true, -1, DataBuffer.TYPE_USHORT);
    assertThat(Pictures.toArray(row(wide, 1, 999)).toIntArray()).containsExactly(1, 2, 3, 128);
  }

  @Test
  void deepSamplesKeepTheirPrecision() {
    ColorModel premultiplied = components(ColorSpace.CS_GRAY, true, DataBuffer.TYPE_USHORT);
    assertThat(Pictures.toArray(row(premultiplied, 3, 10001, 13107, 0, 0, 9, 3)).toIntArray())
        .containsExactly(50005, 13107, 0, 0, 65535, 3);
    ColorModel tenBits = new DirectColorModel(32, 0xFFC00000, 0x3FF000, 0xFFC);
    assertThat(Pictures.toArray(row(tenBits, 1, 1023, 1, 0)).toIntArray())
        .containsExactly(65535, 64, 0);
  }

  @Test
  void picturesSurviveARoundTrip() {
    for (DType type : List.of(DType.U8, DType.U16)) {
      for (long[] shape : new long[][] {{5, 9}, {5, 9, 2}, {5, 9, 3}, {5, 9, 4}}) {
        NdArray picture = rng(1).integers(0, 65536, shape).astype(type).flip(1);
        assertThat(Pictures.toArray(Pictures.toImage(picture))).isEqualTo(picture);
      }
    }
    NdArray mask = rng(1).random(5, 13).lt(0.5);
    assertThat(Pictures.toArray(Pictures.toImage(mask))).isEqualTo(mask.astype(DType.U8));
  }

  @Test
  void anImageAndItsArrayShareNothing() {
    NdArray picture = array(1, 2, 3, 4).astype(DType.U8).reshape(1, 1, 4).eval();
    BufferedImage image = Pictures.toImage(picture);
    NdArray copy = Pictures.toArray(image);
    assertThat(image.getRGB(0, 0)).isEqualTo(0x04010203);
    image.setRGB(0, 0, -1);
    assertThat(picture.toIntArray()).containsExactly(1, 2, 3, 4);
    assertThat(copy).isEqualTo(picture);
  }

  @Test
  void brightnessWeighsColoursAndIgnoresAlpha() {
    NdArray colours = array(new int[][][] {{{100, 0, 0, 7}, {0, 100, 0, 7}, {0, 0, 100, 7}}});
    assertThat(allclose(Pictures.brightness(colours), array(29.9, 58.7, 11.4))).isTrue();
    NdArray grey = array(new float[][] {{100, 0, 0}});
    assertThat(Pictures.brightness(colours.get(":, :, :2"))).isEqualTo(grey);
    assertThat(Pictures.brightness(colours.get(":, :, 0"))).isEqualTo(grey);
  }

  @Test
  void whatIsNoPictureIsRefusedWithTheCause() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Pictures.toImage(ones(2, 2)))
        .withMessageContaining("bool, u8 or u16, not f64");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Pictures.toImage(zeros(DType.U8, 0, 3)))
        .withMessageContaining("not [0, 3]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Pictures.brightness(ones(2, 2, 5)))
        .withMessageContaining("not [2, 2, 5]");
    ColorModel floats = components(ColorSpace.CS_GRAY, false, DataBuffer.TYPE_FLOAT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Pictures.toArray(row(floats, 1, 0, 1)))
        .withMessageContaining("at most 16 bits");
    ColorModel xyz = components(ColorSpace.CS_CIEXYZ, false, DataBuffer.TYPE_BYTE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Pictures.toArray(row(xyz, 1, 0, 0, 0, 1)))
        .withMessageContaining("neither grey nor RGB");
  }
}

package dev.lockstep.io;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.util.stream.IntStream;
import javax.imageio.ImageTypeSpecifier;

/** Converts between arrays and the sample values of Java's images. */
final class Rasters {
  private Rasters() {}

  static NdArray samples(Raster raster) {
    DType type = raster.getTransferType() == DataBuffer.TYPE_USHORT ? DType.U16 : DType.U8;
    return shaped(Lockstep.wrap(elements(raster), type), raster, raster.getNumBands());
  }

  /** Looks each index up: RGB, or RGBA if any entry is not opaque. */
  static NdArray colours(Raster raster, IndexColorModel palette) {
    byte[] indices = (byte[]) elements(raster);
    int channels = palette.hasAlpha() ? 4 : 3;
    byte[] samples = new byte[indices.length * channels];
    for (int i = 0; i < indices.length; i++) {
      int rgba = Integer.rotateLeft(palette.getRGB(Byte.toUnsignedInt(indices[i])), 8);
      for (int channel = 0; channel < channels; channel++) {
        samples[i * channels + channel] = (byte) (rgba >> (24 - 8 * channel));
      }
    }
    return shaped(Lockstep.wrap(samples, DType.U8), raster, channels);
  }

  /** The array is bool, u8 or u16, and has the shape of an image. */
  static BufferedImage image(NdArray array) {
    int height = (int) array.shape(0);
    int width = (int) array.shape(1);
    int channels = array.ndim() == 2 ? 1 : (int) array.shape(2);
    boolean deep = array.dtype() == DType.U16;
    ImageTypeSpecifier type =
        array.dtype() == DType.BOOL
            ? ImageTypeSpecifier.createFromBufferedImageType(BufferedImage.TYPE_BYTE_BINARY)
            : ImageTypeSpecifier.createInterleaved(
                ColorSpace.getInstance(channels < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                IntStream.range(0, channels).toArray(),
                deep ? DataBuffer.TYPE_USHORT : DataBuffer.TYPE_BYTE,
                channels % 2 == 0,
                false);
    BufferedImage image = type.createBufferedImage(width, height);
    image
        .getRaster()
        .setDataElements(0, 0, width, height, deep ? array.toShortArray() : array.toByteArray());
    return image;
  }

  private static Object elements(Raster raster) {
    return raster.getDataElements(0, 0, raster.getWidth(), raster.getHeight(), null);
  }

  private static NdArray shaped(NdArray flat, Raster raster, int channels) {
    return channels == 1
        ? flat.reshape(raster.getHeight(), raster.getWidth())
        : flat.reshape(raster.getHeight(), raster.getWidth(), channels);
  }
}

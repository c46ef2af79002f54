package dev.lockstep.io;

import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.minimum;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.where;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.IndexColorModel;
import java.awt.image.PackedColorModel;
import java.awt.image.Raster;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Arrays as pictures. A picture is {@code [height, width]} if it is grey, and otherwise {@code
 * [height, width, channels]}: grey and alpha, RGB, or RGBA.
 */
public final class Pictures {
  private Pictures() {}

  /**
   * Copies an image's samples as u8 or u16, with no gamma or colour conversion. Channels come in
   * the order RGBA whatever the layout, and premultiplied colours are divided by their alpha.
   *
   * <p>Greys are as stored, so those of a black and white image are 0 and 1. Any palette but an
   * even ramp from black to white becomes RGB or RGBA. Packed channels, such as those of 5-6-5, are
   * stretched to the type's range.
   *
   * @throws IllegalArgumentException unless the image is grey or RGB, in unsigned samples of at
   *     most 16 bits
   */
  public static NdArray toArray(BufferedImage image) {
    ColorModel model = image.getColorModel();
    Raster raster = image.getRaster();
    checkReadable(image);
    if (model instanceof IndexColorModel palette) {
      return isGreyRamp(palette) ? Rasters.samples(raster) : Rasters.colours(raster, palette);
    }
    boolean premultiplied = model.hasAlpha() && model.isAlphaPremultiplied();
    if (model instanceof PackedColorModel packed) {
      NdArray fields = Rasters.fields(raster, packed);
      return premultiplied ? straightened(fields, 8 * fields.dtype().bytes()) : fields;
    }
    NdArray samples = Rasters.samples(raster);
    return premultiplied
        ? straightened(samples, model.getComponentSize(model.getNumColorComponents()))
        : samples;
  }

  /** Computes a picture of bool, u8 or u16 into a new image, whose raster has the same samples. */
  public static BufferedImage toImage(NdArray picture) {
    String objection = Rasters.objection(picture);
    if (objection != null) {
      throw new IllegalArgumentException("toImage: an image " + objection);
    }
    return Rasters.image(picture);
  }

  /**
   * One F32 for each pixel, on the scale of the samples: the grey, or the luma 0.299 R + 0.587 G +
   * 0.114 B. Alpha is ignored.
   */
  public static NdArray brightness(NdArray picture) {
    if (!Rasters.hasImageShape(picture)) {
      throw new IllegalArgumentException(
          "brightness: a picture is [height, width] or [height, width, 1 to 4 channels], not "
              + Arrays.toString(picture.shape()));
    }
    NdArray samples = picture.astype(DType.F32);
    if (samples.ndim() == 2) {
      return samples;
    }
    NdArray first = samples.get(":, :, 0");
    return samples.shape(2) < 3
        ? first
        : first
            .times(0.299)
            .plus(samples.get(":, :, 1").times(0.587))
            .plus(samples.get(":, :, 2").times(0.114));
  }

  private static void checkReadable(BufferedImage image) {
    ColorModel model = image.getColorModel();
    int space = model.getColorSpace().getType();
    if (space != ColorSpace.TYPE_GRAY && space != ColorSpace.TYPE_RGB) {
      throw new IllegalArgumentException(
          "toArray: the image's colour space is neither grey nor RGB; convert it with ColorConvertOp");
    }
    int storage = model.getTransferType();
    boolean fits =
        model instanceof PackedColorModel
            ? Arrays.stream(model.getComponentSize()).allMatch(bits -> bits <= 16)
            : (model instanceof ComponentColorModel || model instanceof IndexColorModel)
                && (storage == DataBuffer.TYPE_BYTE || storage == DataBuffer.TYPE_USHORT);
    if (!fits) {
      throw new IllegalArgumentException(
          "toArray: the image's samples are not unsigned integers of at most 16 bits");
    }
    if ((long) image.getWidth() * image.getHeight() * model.getNumComponents()
        > Rasters.MAX_SAMPLES) {
      throw new IllegalArgumentException(
          "toArray: the image is %d by %d pixels; the limit is %d samples"
              .formatted(image.getWidth(), image.getHeight(), Rasters.MAX_SAMPLES));
    }
  }

  /** Java has no other way to hold greys of fewer than eight bits. */
  private static boolean isGreyRamp(IndexColorModel palette) {
    int last = (1 << palette.getPixelSize()) - 1;
    return palette.getMapSize() > last
        && IntStream.rangeClosed(0, last)
            .allMatch(i -> palette.getRGB(i) == (0xFF000000 | (i * 255 / last * 0x010101)));
  }

  /** Divides by alpha. An invisible pixel has lost its colour, and comes out black. */
  private static NdArray straightened(NdArray samples, int alphaBits) {
    NdArray alpha = samples.get(":, :, -1:");
    NdArray scaled = samples.get(":, :, :-1").astype(DType.F64).times((1 << alphaBits) - 1);
    int highest = samples.dtype() == DType.U8 ? 255 : 65535;
    NdArray colours = where(alpha.eq(0), 0, minimum(round(scaled.div(alpha)), highest));
    return concatenate(List.of(colours.astype(samples.dtype()), alpha), 2);
  }
}

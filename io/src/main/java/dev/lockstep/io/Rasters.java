package dev.lockstep.io;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentSampleModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferDouble;
import java.awt.image.DataBufferFloat;
import java.awt.image.DataBufferInt;
import java.awt.image.DataBufferShort;
import java.awt.image.DataBufferUShort;
import java.awt.image.IndexColorModel;
import java.awt.image.PackedColorModel;
import java.awt.image.Raster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageTypeSpecifier;
import org.jspecify.annotations.Nullable;

/** Converts between arrays and the sample values of Java's images. */
final class Rasters {
  static final long MAX_SAMPLES = 1L << 30;

  /** By the numbers that {@link DataBuffer} has for them. */
  private static final List<DType> TYPES =
      List.of(DType.U8, DType.U16, DType.I16, DType.I32, DType.F32, DType.F64);

  private Rasters() {}

  /** A copy of a raster that has an element for each band. */
  static NdArray samples(Raster raster) {
    return shaped(elements(raster), raster, raster.getNumBands());
  }

  /** The same for a raster that nobody else has, whose memory is taken over if it is in order. */
  static NdArray taken(Raster raster) {
    int bands = raster.getNumBands();
    if (raster.getNumDataElements() != bands) {
      throw new IllegalArgumentException("it packs several samples in one number");
    }
    DataBuffer buffer = raster.getDataBuffer();
    boolean inOrder =
        raster.getSampleModel() instanceof ComponentSampleModel model
            && buffer.getNumBanks() == 1
            && buffer.getSize() == raster.getWidth() * raster.getHeight() * bands
            && model.getPixelStride() == bands
            && Arrays.equals(model.getBandOffsets(), IntStream.range(0, bands).toArray());
    return inOrder
        ? shaped(Lockstep.wrap(memory(buffer), typeOf(raster)), raster, bands)
        : samples(raster);
  }

  private static Object memory(DataBuffer buffer) {
    return switch (buffer) {
      case DataBufferByte bytes -> bytes.getData();
      case DataBufferUShort shorts -> shorts.getData();
      case DataBufferShort shorts -> shorts.getData();
      case DataBufferInt ints -> ints.getData();
      case DataBufferFloat floats -> floats.getData();
      default -> ((DataBufferDouble) buffer).getData();
    };
  }

  /** Looks each index up: RGB, or RGBA if any entry is not opaque. */
  static NdArray colours(Raster raster, IndexColorModel palette) {
    int channels = palette.hasAlpha() ? 4 : 3;
    int width = raster.getWidth();
    int[] indices = new int[width];
    byte[] samples = new byte[width * raster.getHeight() * channels];
    for (int y = 0, next = 0; y < raster.getHeight(); y++) {
      for (int index : raster.getSamples(0, y, width, 1, 0, indices)) {
        int rgba = Integer.rotateLeft(palette.getRGB(index), 8);
        for (int channel = 0; channel < channels; channel++) {
          samples[next++] = (byte) (rgba >> (24 - 8 * channel));
        }
      }
    }
    return shaped(Lockstep.wrap(samples, DType.U8), raster, channels);
  }

  /** Splits packed pixels. Fields may differ in width, so each is stretched to fill the type. */
  static NdArray fields(Raster raster, PackedColorModel model) {
    boolean deep = Arrays.stream(model.getComponentSize()).anyMatch(bits -> bits > 8);
    NdArray pixels = shaped(elements(raster), raster, 1).astype(DType.I32);
    List<NdArray> channels = new ArrayList<>();
    for (int mask : model.getMasks()) {
      int shift = Integer.numberOfTrailingZeros(mask);
      int highest = mask >>> shift;
      NdArray field = pixels.shr(shift).and(highest);
      channels.add(
          Lockstep.round(field.times((deep ? 65535.0 : 255.0) / highest))
              .astype(deep ? DType.U16 : DType.U8));
    }
    return Lockstep.stack(channels, 2);
  }

  /** Why no image can hold the array, as the end of a sentence; null if one can. */
  static @Nullable String objection(NdArray array) {
    DType type = array.dtype();
    if (type != DType.U8 && type != DType.U16 && type != DType.BOOL) {
      return "can hold bool, u8 or u16, not "
          + type
          + "; scale the values to 0..255 and use round(x).astype(DType.U8)";
    }
    if (!hasImageShape(array) || array.size() == 0 || array.size() > MAX_SAMPLES) {
      return "can hold [height, width] or [height, width, 1 to 4 channels] of 1 to %d samples, not %s"
          .formatted(MAX_SAMPLES, Arrays.toString(array.shape()));
    }
    if (type == DType.BOOL && array.size() > array.shape(0) * array.shape(1)) {
      return "can hold bools in one channel only; use x.astype(DType.U8).times(255)";
    }
    return null;
  }

  static boolean hasImageShape(NdArray array) {
    return array.ndim() == 2 || (array.ndim() == 3 && array.shape(2) >= 1 && array.shape(2) <= 4);
  }

  /** Of a picture in one of the {@link #TYPES}, or of one channel of bools. */
  static BufferedImage image(NdArray array) {
    int height = (int) array.shape(0);
    int width = (int) array.shape(1);
    int channels = array.ndim() == 2 ? 1 : (int) array.shape(2);
    ImageTypeSpecifier type =
        array.dtype() == DType.BOOL
            ? ImageTypeSpecifier.createFromBufferedImageType(BufferedImage.TYPE_BYTE_BINARY)
            : ImageTypeSpecifier.createInterleaved(
                ColorSpace.getInstance(channels < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB),
                IntStream.range(0, channels).toArray(),
                TYPES.indexOf(array.dtype()),
                channels % 2 == 0,
                false);
    BufferedImage image = type.createBufferedImage(width, height);
    if (array.dtype() == DType.BOOL) {
      image.getRaster().setDataElements(0, 0, width, height, array.toByteArray());
    } else {
      array.into(memory(image.getRaster().getDataBuffer()));
    }
    return image;
  }

  /** A copy, in the order of the bands, however they lie in memory. */
  private static NdArray elements(Raster raster) {
    return Lockstep.wrap(
        raster.getDataElements(0, 0, raster.getWidth(), raster.getHeight(), null), typeOf(raster));
  }

  private static DType typeOf(Raster raster) {
    return TYPES.get(raster.getTransferType());
  }

  private static NdArray shaped(NdArray flat, Raster raster, int channels) {
    return channels == 1
        ? flat.reshape(raster.getHeight(), raster.getWidth())
        : flat.reshape(raster.getHeight(), raster.getWidth(), channels);
  }
}

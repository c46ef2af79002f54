package dev.lockstep.io;

import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_CCITT_T_4;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_CCITT_T_6;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_NONE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.NEW_SUBFILE_TYPE_REDUCED_RESOLUTION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.NEW_SUBFILE_TYPE_TRANSPARENCY;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_CMYK;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_Y_CB_CR;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_FLOATING_POINT;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_SIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_UNDEFINED;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_UNSIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_BITS_PER_SAMPLE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_COMPRESSION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_IMAGE_DESCRIPTION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_NEW_SUBFILE_TYPE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_ORIENTATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_PHOTOMETRIC_INTERPRETATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLES_PER_PIXEL;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLE_FORMAT;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_STRIP_BYTE_COUNTS;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_STRIP_OFFSETS;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_TILE_BYTE_COUNTS;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_TILE_OFFSETS;

import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageMetadata;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import org.jspecify.annotations.Nullable;

/** One picture of a TIFF file, with the tags that say what its samples mean. */
final class TiffPage {
  private static final int REDUCED_OR_MASK =
      NEW_SUBFILE_TYPE_REDUCED_RESOLUTION | NEW_SUBFILE_TYPE_TRANSPARENCY;

  private static final int TAG_IMAGE_DEPTH = 32997;

  private static final Pattern IMAGEJ_PAGES = Pattern.compile("(?s)^ImageJ=.*?\nimages=(\\d{1,9})");

  private static final Map<Integer, String> UNSUPPORTED_COMPRESSIONS =
      Map.of(
          33003, "JPEG 2000",
          33005, "JPEG 2000",
          34712, "JPEG 2000",
          34887, "LERC",
          34925, "LZMA",
          50000, "Zstandard",
          50001, "WebP",
          50002, "JPEG XL");

  private final Path file;
  private final ImageReader reader;
  private final int index;
  private final TIFFImageMetadata tags;
  private final int colours;
  private final int bits;

  TiffPage(Path file, ImageReader reader, int index) throws IOException {
    this.file = file;
    this.reader = reader;
    this.index = index;
    this.tags = (TIFFImageMetadata) reader.getImageMetadata(index);
    this.colours = number(TAG_PHOTOMETRIC_INTERPRETATION, PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO);
    this.bits = number(TAG_BITS_PER_SAMPLE, 1);
  }

  /** Whether it is a thumbnail, a coarser level or a mask of another page. */
  boolean isPreview() {
    return (number(TAG_NEW_SUBFILE_TYPE, 0) & REDUCED_OR_MASK) != 0;
  }

  /** How many pages ImageJ says that the file has, or 0. */
  int announcedPages() {
    Matcher found = IMAGEJ_PAGES.matcher(description());
    return found.find() ? Integer.parseInt(found.group(1)) : 0;
  }

  private String description() {
    Entry description = tags.getTIFFField(TAG_IMAGE_DESCRIPTION);
    return description == null ? "" : description.getValue().toString();
  }

  /** Refuses a page that cannot be read, before anything is allocated. */
  long checkedSamples() throws IOException {
    int compression = number(TAG_COMPRESSION, COMPRESSION_NONE);
    String feature = unsupportedFeature(compression);
    if (feature != null) {
      throw new ArrayFileException(file, "is a TIFF with " + feature + ", which is not supported");
    }
    long width = reader.getWidth(index);
    long height = reader.getHeight(index);
    long channels =
        colours == PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR ? 4 : number(TAG_SAMPLES_PER_PIXEL, 1);
    double leastBytes =
        switch (compression) {
          case COMPRESSION_NONE -> bits / 8.0;
          case COMPRESSION_CCITT_T_4, COMPRESSION_CCITT_T_6 -> 0;
          default -> bits / 8.0 / 8192;
        };
    Decoding.checkSize(file, width, height, channels, leastBytes);
    checkPresent(TAG_STRIP_OFFSETS, TAG_STRIP_BYTE_COUNTS);
    checkPresent(TAG_TILE_OFFSETS, TAG_TILE_BYTE_COUNTS);
    return width * height * channels;
  }

  private @Nullable String unsupportedFeature(int compression) {
    int format = number(TAG_SAMPLE_FORMAT, SAMPLE_FORMAT_UNSIGNED_INTEGER);
    if (colours == PHOTOMETRIC_INTERPRETATION_CMYK) {
      return "CMYK colours";
    }
    if (colours > PHOTOMETRIC_INTERPRETATION_Y_CB_CR) {
      return "colours that are neither grey nor RGB, such as Lab or a camera's mosaic";
    }
    if (format > SAMPLE_FORMAT_UNDEFINED) {
      return "complex samples";
    }
    if (bits > Integer.SIZE && format != SAMPLE_FORMAT_FLOATING_POINT) {
      return "integers of " + bits + " bits";
    }
    if (number(TAG_IMAGE_DEPTH, 1) > 1 || description().contains("\"truncated\": true")) {
      return "several planes in one page";
    }
    String name = UNSUPPORTED_COMPRESSIONS.get(compression);
    return name == null ? null : name + " compression";
  }

  /** Some decoders would make up what is missing. */
  private void checkPresent(int offsetsTag, int countsTag) throws IOException {
    long[] offsets = numbers(offsetsTag);
    long[] counts = numbers(countsTag);
    long size = Files.size(file);
    for (int i = 0; i < Math.min(offsets.length, counts.length); i++) {
      if (offsets[i] + counts[i] > size) {
        throw new ArrayFileException(
            file,
            "is truncated: page %d ends at byte %d of %d"
                .formatted(index, offsets[i] + counts[i], size));
      }
    }
  }

  NdArray read(boolean asStored) throws IOException {
    ImageTypeSpecifier type = reader.getRawImageType(index);
    ImageReadParam parameters = reader.getDefaultReadParam();
    parameters.setDestinationType(type);
    // As an image, floats would be clamped to 0..1; but YCbCr is a way of compressing RGB.
    Raster raster =
        colours == PHOTOMETRIC_INTERPRETATION_Y_CB_CR
            ? reader.read(index, parameters).getRaster()
            : reader.readRaster(index, parameters);
    if (asStored) {
      return samples(raster);
    }
    NdArray picture;
    if (colours == PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR
        && type.getColorModel() instanceof IndexColorModel palette) {
      picture = Rasters.colours(raster, palette);
    } else {
      picture = samples(raster);
      if (colours == PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO
          && picture.ndim() == 2
          && (picture.dtype() == DType.U8 || picture.dtype() == DType.U16)) {
        picture = picture.xor((1 << bits) - 1);
      }
    }
    return Decoding.upright(picture, number(TAG_ORIENTATION, 1));
  }

  /** Java's rasters have no signed bytes and no unsigned ints. */
  private NdArray samples(Raster raster) {
    NdArray samples = Rasters.taken(raster);
    boolean signed = number(TAG_SAMPLE_FORMAT, 0) == SAMPLE_FORMAT_SIGNED_INTEGER;
    return signed && samples.dtype() == DType.U8
        ? samples.astype(DType.I8)
        : !signed && samples.dtype() == DType.I32 ? NpyType.unsigned(samples) : samples;
  }

  private int number(int tag, int otherwise) {
    long[] numbers = numbers(tag);
    return numbers.length == 0 ? otherwise : (int) numbers[0];
  }

  private long[] numbers(int tag) {
    Entry entry = tags.getTIFFField(tag);
    Object value = entry == null ? new long[0] : entry.getValue();
    return value instanceof Number number
        ? new long[] {number.longValue()}
        : IntStream.range(0, Array.getLength(value))
            .mapToLong(i -> Array.getLong(value, i))
            .toArray();
  }
}

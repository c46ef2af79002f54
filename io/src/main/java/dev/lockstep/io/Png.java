package dev.lockstep.io;

import dev.lockstep.NdArray;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/**
 * PNG through ImageIO, taking samples from the raster so that no colour conversion touches them.
 */
final class Png implements Format {
  /** No deflate stream expands by more, so a header that claims more is false. */
  private static final long MAX_EXPANSION = 1032;

  /** The header's colour type, which ImageIO hides when it gives shallow greys a palette. */
  private static final int COLOUR_TYPE_OFFSET = 25;

  private static final int PALETTE = 3;

  @Override
  public String extension() {
    return ".png";
  }

  @Override
  public byte[] signature() {
    return new byte[] {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
  }

  @Override
  public NdArray read(Path file) throws IOException {
    ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
    try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
      in.seek(COLOUR_TYPE_OFFSET);
      boolean hasPalette = in.read() == PALETTE;
      in.seek(0);
      reader.setInput(in, true, true);
      ImageTypeSpecifier stored = reader.getRawImageType(0);
      checkSize(file, reader.getWidth(0), reader.getHeight(0), stored);
      ImageReadParam asStored = reader.getDefaultReadParam();
      asStored.setDestinationType(stored);
      BufferedImage image = reader.read(0, asStored);
      return hasPalette && image.getColorModel() instanceof IndexColorModel palette
          ? Rasters.colours(image.getRaster(), palette)
          : Rasters.samples(image.getRaster());
    } catch (IIOException e) {
      if (e.getCause() instanceof OutOfMemoryError exhausted) {
        throw exhausted;
      }
      throw new ArrayFileException(
          file,
          "is a damaged PNG: "
              + e.getMessage()
              + (e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")"),
          e);
    } finally {
      reader.dispose();
    }
  }

  private static void checkSize(Path file, long width, long height, ImageTypeSpecifier type)
      throws IOException {
    int channels = type.getColorModel() instanceof IndexColorModel ? 4 : type.getNumBands();
    if (width * height > Rasters.MAX_SAMPLES / channels) {
      throw new ArrayFileException(
          file,
          "is %d by %d pixels; the limit is %d samples"
              .formatted(width, height, Rasters.MAX_SAMPLES));
    }
    if (width * height * type.getNumBands() * type.getBitsPerBand(0) / 8
        > MAX_EXPANSION * Files.size(file)) {
      throw new ArrayFileException(
          file, "is truncated: it is too short for %d by %d pixels".formatted(width, height));
    }
  }

  @Override
  public AtomicFiles.Content encoder(Path file, NdArray array) throws IOException {
    String objection = Rasters.objection(array);
    if (objection != null) {
      throw new ArrayFileException(file, objection);
    }
    BufferedImage image = Rasters.image(array);
    return out -> {
      try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
        if (!ImageIO.write(image, "png", stream)) {
          throw new ArrayFileException(file, "cannot be written: this JVM has no PNG writer");
        }
      }
    };
  }
}

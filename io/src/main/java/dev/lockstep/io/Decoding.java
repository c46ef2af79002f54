package dev.lockstep.io;

import dev.lockstep.NdArray;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/** What the formats that ImageIO reads have in common. */
final class Decoding {
  /** No deflate stream expands by more, so a header that claims more is false. */
  static final long MOST_DEFLATED = 1032;

  private Decoding() {}

  @FunctionalInterface
  interface Decoder<T> {
    T decode(ImageInputStream in) throws IOException;
  }

  /** Whatever a reader throws on a bad file comes out as our own exception. */
  static <T> T with(ImageReader reader, Path file, String format, Decoder<T> decoder)
      throws IOException {
    try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
      reader.setInput(in, false, false);
      return decoder.decode(in);
    } catch (ArrayFileException | CancellationException own) {
      throw own;
    } catch (IOException | RuntimeException | AssertionError e) {
      if (e.getCause() instanceof OutOfMemoryError exhausted) {
        throw exhausted;
      }
      throw new ArrayFileException(
          file, "is a damaged or unsupported " + format + ": " + reason(e), e);
    } finally {
      reader.dispose();
    }
  }

  private static String reason(Throwable thrown) {
    String own =
        thrown instanceof EOFException
            ? "it is truncated"
            : Objects.requireNonNullElse(thrown.getMessage(), thrown.getClass().getSimpleName());
    return thrown.getCause() == null ? own : own + " (" + reason(thrown.getCause()) + ")";
  }

  /** Plug-ins that a user has installed may come first, and convert the samples. */
  static <T> T builtIn(Iterator<T> candidates) {
    T found = candidates.next();
    while (!found.getClass().getModule().equals(ImageIO.class.getModule())) {
      found = candidates.next();
    }
    return found;
  }

  /**
   * Refuses a picture past the limit, or one that its file is too short for.
   *
   * @param leastBytes that the format could make of a pixel
   */
  static void checkSize(Path file, long width, long height, long channels, double leastBytes)
      throws IOException {
    if ((double) width * height * channels > Rasters.MAX_SAMPLES) {
      throw new ArrayFileException(
          file,
          "is %d by %d pixels; the limit is %d samples"
              .formatted(width, height, Rasters.MAX_SAMPLES));
    }
    if ((double) width * height * leastBytes > Files.size(file)) {
      throw new ArrayFileException(
          file, "is truncated: it is too short for %d by %d pixels".formatted(width, height));
    }
  }

  /** The first two axes of a picture, turned as an EXIF or TIFF orientation says. */
  static NdArray upright(NdArray picture, int orientation) {
    return switch (orientation) {
      case 2 -> picture.flip(1);
      case 3 -> picture.flip(0, 1);
      case 4 -> picture.flip(0);
      case 5, 6, 7, 8 -> upright(picture.moveaxis(0, 1), orientation - 4);
      default -> picture;
    };
  }
}

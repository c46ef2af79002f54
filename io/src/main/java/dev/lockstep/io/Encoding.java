package dev.lockstep.io;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** What the formats for pictures have in common when they are written. */
final class Encoding {
  private Encoding() {}

  /**
   * The array in one of the types, with the same values. Integers take the first that holds them.
   */
  static NdArray fitted(Path file, NdArray array, DType... types) throws ArrayFileException {
    if (array.size() == 0 || array.size() > Rasters.MAX_SAMPLES) {
      throw new ArrayFileException(
          file, "can hold 1 to %d samples, not %d".formatted(Rasters.MAX_SAMPLES, array.size()));
    }
    if (List.of(types).contains(array.dtype())) {
      return array.eval();
    }
    array.eval();
    for (DType type : types) {
      boolean mayFit = !array.dtype().isFloat() && !type.isFloat() && type != DType.BOOL;
      if (mayFit && array.astype(type).eq(array).all().getBoolean()) {
        return array.astype(type).eval();
      }
    }
    throw new ArrayFileException(
        file,
        ("can hold %s, not %s from %s to %s; scale the values, as in"
                + " round(x.minus(x.min()).div(x.max().minus(x.min())).times(255)).astype(DType.U8)"
                + " or with lockstep convert --stretch")
            .formatted(
                Stream.of(types).map(DType::toString).collect(Collectors.joining(", ")),
                array.dtype(),
                array.nanmin(),
                array.nanmax()));
  }

  /** Of an array that must be one picture, with one of these counts of channels. */
  static int channels(Path file, NdArray picture, Integer... counts) throws ArrayFileException {
    long channels = picture.ndim() == 2 ? 1 : picture.ndim() == 3 ? picture.shape(2) : 0;
    if (Stream.of(counts).noneMatch(count -> count == channels)) {
      throw new ArrayFileException(
          file,
          "can hold [height, width] or [height, width, channels] with channels among %s, not %s"
              .formatted(List.of(counts), Arrays.toString(picture.shape())));
    }
    return (int) channels;
  }

  /** Writes to an output that has been set. */
  @FunctionalInterface
  interface Encoder {
    void encode(ImageWriter writer) throws IOException;
  }

  static void write(Path file, String format, Encoder encoder) throws IOException {
    ImageWriter writer = Decoding.builtIn(ImageIO.getImageWritersByFormatName(format));
    try {
      AtomicFiles.write(
          file,
          out -> {
            try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
              writer.setOutput(stream);
              encoder.encode(writer);
            }
          });
    } finally {
      writer.dispose();
    }
  }
}

package dev.lockstep.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Netpbm's bitmaps, grey maps and pixmaps, as text or binary. ImageIO's plug-in would rescale the
 * samples. White is 1 in a bitmap, as in the other formats.
 */
final class Pnm implements Format {
  private static final Pattern START = Pattern.compile("P[1-6][\\s#]");
  private static final int MAX_SAMPLE = 65535;

  @Override
  public List<String> extensions() {
    return List.of(".pbm", ".pgm", ".ppm", ".pnm");
  }

  /** A table's first column may be called P1. */
  @Override
  public boolean recognises(String start, String name) {
    return START.matcher(start).lookingAt() && !new Csv().recognises(start, name);
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      int kind = in.readNBytes(2)[1] - '1';
      boolean isText = kind < 3;
      boolean isBitmap = kind % 3 == 0;
      int channels = kind % 3 == 2 ? 3 : 1;
      int width = number(file, in, "width", 1, (int) Rasters.MAX_SAMPLES);
      int height = number(file, in, "height", 1, (int) Rasters.MAX_SAMPLES);
      int most = isBitmap ? 1 : number(file, in, "greatest value", 1, MAX_SAMPLE);
      DType type = most > 255 ? DType.U16 : DType.U8;
      Decoding.checkSize(
          file, width, height, channels, isBitmap && !isText ? 1 / 8.0 : channels * type.bytes());
      int count = width * height * channels;
      NdArray samples =
          isText
              ? typed(file, in, type, count, most, isBitmap)
              : isBitmap
                  ? bits(file, in, width, height)
                  : RawElements.read(file, in, type, ByteOrder.BIG_ENDIAN, count);
      samples = isBitmap && !request.asStored() ? samples.xor(1) : samples;
      NdArray picture =
          channels == 1 ? samples.reshape(height, width) : samples.reshape(height, width, channels);
      return Contents.of(
          file, isBitmap ? "PNM" : "PNM, with white at " + most, new Part.Real(picture.eval()));
    }
  }

  private static NdArray typed(
      Path file, InputStream in, DType type, int count, int most, boolean isBitmap)
      throws IOException {
    Object samples = Array.newInstance(type.primitive(), count);
    for (int i = 0; i < count; i++) {
      // The digits of a bitmap need no space between them.
      int sample = isBitmap ? visible(file, in) - '0' : number(file, in, "sample", 0, most);
      if (sample < 0 || sample > most) {
        throw new ArrayFileException(file, "has a sample that is neither 0 nor 1");
      }
      if (samples instanceof byte[] bytes) {
        bytes[i] = (byte) sample;
      } else {
        ((short[]) samples)[i] = (short) sample;
      }
    }
    return Lockstep.wrap(samples, type);
  }

  private static NdArray bits(Path file, InputStream in, int width, int height) throws IOException {
    int bytes = Math.ceilDiv(width, Byte.SIZE);
    return RawElements.read(file, in, DType.U8, ByteOrder.BIG_ENDIAN, bytes * height)
        .reshape(height, bytes, 1)
        .shr(shifts())
        .and(1)
        .reshape(height, -1)
        .get(Slice.all(), Slice.to(width));
  }

  private static NdArray shifts() {
    return Lockstep.arange(Byte.SIZE).flip().astype(DType.U8);
  }

  /** Takes the one space after it too, which is where binary samples start. */
  private static int number(Path file, InputStream in, String what, int least, int most)
      throws IOException {
    long value = 0;
    int next = visible(file, in);
    for (; next >= '0' && next <= '9' && value <= most; next = uncommented(in)) {
      value = 10 * value + next - '0';
    }
    if (next > ' ' || value < least || value > most) {
      throw new ArrayFileException(
          file, "has a %s that is not a whole number from %d to %d".formatted(what, least, most));
    }
    return (int) value;
  }

  private static int visible(Path file, InputStream in) throws IOException {
    int next = uncommented(in);
    while (next >= 0 && next <= ' ') {
      next = uncommented(in);
    }
    if (next < 0) {
      throw new ArrayFileException(file, "is truncated: it ends before its last sample");
    }
    return next;
  }

  private static int uncommented(InputStream in) throws IOException {
    int next = in.read();
    if (next == '#') {
      while (next >= 0 && next != '\n' && next != '\r') {
        next = in.read();
      }
    }
    return next;
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    NdArray array = contents.array();
    String name = Formats.name(file);
    int channels =
        name.endsWith(".pnm")
            ? Encoding.channels(file, array, 1, 3)
            : Encoding.channels(file, array, name.endsWith(".ppm") ? 3 : 1);
    NdArray samples = Encoding.fitted(file, array, DType.U8, DType.U16);
    String size = array.shape(1) + " " + array.shape(0) + "\n";
    if (name.endsWith(".pbm")) {
      write(file, "P4\n" + size, packed(file, samples.reshape(array.shape(0), -1)));
    } else {
      int most = array.dtype() == DType.BOOL ? 1 : samples.dtype() == DType.U8 ? 255 : MAX_SAMPLE;
      write(file, (channels == 1 ? "P5\n" : "P6\n") + size + most + "\n", samples);
    }
  }

  private static NdArray packed(Path file, NdArray samples) throws ArrayFileException {
    if (samples.max().getLong() > 1) {
      throw new ArrayFileException(
          file, "can hold only 0 and 1; compare the values with a threshold, as in x.gt(127)");
    }
    long[] spare = {0, Math.floorMod(-samples.shape(1), Byte.SIZE)};
    return samples
        .xor(1)
        .pad(new long[2], spare, Border.ZERO)
        .reshape(-1, Byte.SIZE)
        .shl(shifts())
        .sum(1)
        .astype(DType.U8)
        .eval();
  }

  private static void write(Path file, String header, NdArray samples) throws IOException {
    AtomicFiles.writeChannel(
        file,
        out -> {
          RawElements.write(ISO_8859_1.encode(header), out);
          RawElements.write(samples, ByteOrder.BIG_ENDIAN, out);
        });
  }
}

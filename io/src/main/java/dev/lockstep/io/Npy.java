package dev.lockstep.io;

import dev.lockstep.Complex;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;

/** NumPy's format for one array: a header, and then the raw elements. */
final class Npy implements Format {
  /** Reads the elements that follow a header. */
  @FunctionalInterface
  interface Elements {
    NdArray read(DType type, int count) throws IOException;
  }

  @Override
  public List<String> extensions() {
    return List.of(".npy");
  }

  @Override
  public boolean recognises(String start, String name) {
    return start.startsWith(NpyHeader.SIGNATURE);
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      NpyHeader header = NpyHeader.read(file, Channels.newInputStream(channel));
      RawElements.Source source = RawElements.Source.of(channel, header.length());
      Part part =
          decode(
              file,
              header,
              channel.size(),
              (type, count) ->
                  RawElements.read(file, source, Lockstep.threads(), type, header.order(), count));
      if (part instanceof Part.Refused(String problem)) {
        throw new ArrayFileException(file, problem);
      }
      return Contents.of(file, "NumPy array", part);
    }
  }

  /**
   * The header is checked against the whole length first, so that a false one allocates nothing.
   */
  static Part decode(Path file, NpyHeader header, long length, Elements elements)
      throws IOException {
    NpyType type = NpyType.of(header.descr());
    if (type == null) {
      return new Part.Refused("holds " + NpyType.unsupported(header.descr()));
    }
    int count = header.count(file, type.numbers());
    long needed = (long) count * type.raw().bytes();
    if (length - header.length() < needed) {
      throw new ArrayFileException(
          file,
          "is truncated: shape %s needs %d bytes of data, and it has %d"
              .formatted(header.shape(), needed, length - header.length()));
    }
    return type.decode(elements.read(type.raw(), count), header::arranged);
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    Encoded encoded = Encoded.of(contents);
    AtomicFiles.writeChannel(file, encoded::writeTo);
  }

  /** A header, and the numbers that follow it. */
  record Encoded(ByteBuffer header, NdArray numbers) {
    static Encoded of(Contents contents) throws ArrayFileException {
      return contents.isComplex() ? of(contents.complex()) : of(contents.array());
    }

    static Encoded of(NdArray array) {
      return new Encoded(
          NpyHeader.encode(NpyType.descr(array.dtype()), array.shape()), array.eval());
    }

    static Encoded of(Complex array) {
      NdArray re = array.eval().re();
      return new Encoded(
          NpyHeader.encode("<c" + 2 * re.dtype().bytes(), re.shape()),
          Lockstep.stack(List.of(re.flatten(), array.im().flatten()), 1).eval());
    }

    void writeTo(WritableByteChannel out) throws IOException {
      RawElements.write(header.duplicate(), out);
      RawElements.write(numbers, ByteOrder.LITTLE_ENDIAN, out);
    }
  }
}

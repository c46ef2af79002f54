package dev.lockstep.io;

import dev.lockstep.Complex;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Storages;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.Storage;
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
    NdArray read(DType type, long count) throws IOException;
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
      Part part =
          header.bytes() >= Settings.engine().traits().leastBytesInFiles()
                  || header.elements()
                      > RawElements.MAX_COUNT / (header.descr().contains("c") ? 2.0 : 1)
              ? inPlace(
                  file,
                  header,
                  channel.size(),
                  FileStorage.of(file, channel, header.length(), header.order()))
              : Settings.onCpu(() -> loaded(file, header, channel));
      if (part instanceof Part.Refused(String problem)) {
        throw new ArrayFileException(file, problem);
      }
      return Contents.of(file, "NumPy array", part);
    }
  }

  private static Part loaded(Path file, NpyHeader header, FileChannel channel) throws IOException {
    RawElements.Source source = RawElements.Source.of(channel, header.length());
    return decode(
        file,
        header,
        channel.size(),
        (type, count) ->
            RawElements.read(file, source, Lockstep.threads(), type, header.order(), (int) count));
  }

  /** The array is lazy, and its elements stay in the file. */
  static Part inPlace(Path file, NpyHeader header, long length, Storage numbers)
      throws IOException {
    return lazy(
        file,
        header,
        length,
        Long.MAX_VALUE / 16,
        (type, count) -> Storages.array(numbers, type, count));
  }

  /** Read at once, for an array that fits a Java array. */
  static Part decode(Path file, NpyHeader header, long length, Elements elements)
      throws IOException {
    Part part = lazy(file, header, length, RawElements.MAX_COUNT, elements);
    Lockstep.eval(Contents.of(file, "", part).arrays().toArray(new NdArray[0]));
    return part;
  }

  /**
   * The header is checked against the whole length first, so that a false one allocates nothing.
   */
  private static Part lazy(
      Path file, NpyHeader header, long length, long mostNumbers, Elements elements)
      throws IOException {
    NpyType type = NpyType.of(header.descr());
    if (type == null) {
      return new Part.Refused("holds " + NpyType.unsupported(header.descr()));
    }
    long count = header.count(file, type.numbers(), mostNumbers);
    long needed = count * type.raw().bytes();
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

  /** Has the engine compute a large array straight into its file, and tells whether it did. */
  static boolean writesDirectly(Path file, Contents contents) throws IOException {
    if (contents.isComplex() || contents.arrays().size() != 1) {
      return false;
    }
    NdArray array = contents.array();
    if (array.size() <= RawElements.MAX_COUNT
        && (double) array.size() * array.dtype().bytes()
            < Settings.engine().traits().leastBytesInFiles()) {
      return false;
    }
    ByteBuffer header = ByteBuffer.wrap(NpyInPlace.header(array));
    AtomicFiles.write(
        file, out -> RawElements.write(header, out), started -> Storages.append(array, started));
    return true;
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

package dev.lockstep.io;

import dev.lockstep.NdArray;
import dev.lockstep.graph.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.BiFunction;

/**
 * The {@code .npy} format for an engine that reaches the elements in its own way, as Spark does.
 */
public final class NpyInPlace {
  private NpyInPlace() {}

  /**
   * A lazy array, from the start of a file of {@code length} bytes.
   *
   * @param elements their storage, given the byte at which they start and their order
   */
  public static NdArray open(
      Path name, InputStream start, long length, BiFunction<Long, ByteOrder, Storage> elements)
      throws IOException {
    NpyHeader header = NpyHeader.read(name, start);
    return Contents.of(
            name,
            "NumPy array",
            Npy.inPlace(
                name, header, length, elements.apply((long) header.length(), header.order())))
        .array();
  }

  /** What comes before an array's little-endian elements. */
  public static byte[] header(NdArray array) {
    return NpyHeader.encode(NpyType.descr(array.dtype()), array.shape()).array();
  }
}

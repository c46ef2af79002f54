package dev.lockstep;

import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Between arrays and their storage, for Lockstep's own engines and file formats. */
public final class Storages {
  private Storages() {}

  public static NdArray array(Storage storage, DType type, long... shape) {
    return NdArray.stored(Shape.of(shape), type.scalar, storage);
  }

  /** Computes it, if it is not yet. */
  public static Storage of(NdArray array) {
    return Evaluator.storage(array.value());
  }

  /** Adds its elements to a file, in little-endian bytes. A lazy array stays lazy. */
  public static void append(NdArray array, Path file) throws IOException {
    try (FileSink sink = FileSink.after(file, array.type(), array.extents())) {
      Evaluator.toFile(array.value(), sink);
      sink.flush();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}

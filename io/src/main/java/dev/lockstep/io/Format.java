package dev.lockstep.io;

import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.file.Path;

/** One kind of file. */
sealed interface Format permits Npy, Png {

  /** In lower case, with its dot. */
  String extension();

  /** The bytes that every such file starts with. */
  byte[] signature();

  NdArray read(Path file) throws IOException;

  /** Refuses an array that the format cannot hold, before any file is touched. */
  AtomicFiles.Content encoder(Path file, NdArray array) throws IOException;
}

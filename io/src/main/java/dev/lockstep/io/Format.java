package dev.lockstep.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** One kind of file. */
sealed interface Format permits Npy, Npz, Png, Jpeg, Tiff, Pnm, Csv, Market {
  /** In lower case, with their dots. */
  List<String> extensions();

  /** Whether a file is of this kind, from its first bytes as Latin-1 and its name in lower case. */
  boolean recognises(String start, String name);

  /** Gives at least what is requested. */
  Contents read(Path file, Request request) throws IOException;

  /** Refuses what the format cannot hold before any file is touched. */
  void write(Path file, Contents contents) throws IOException;
}

package dev.lockstep.io;

import java.io.IOException;
import java.nio.file.Path;

/** A file does not hold an array that can be read, or cannot hold the one that is to be written. */
public final class ArrayFileException extends IOException {
  private static final long serialVersionUID = 1;

  ArrayFileException(Path file, String problem) {
    super(file + " " + problem);
  }

  ArrayFileException(Path file, String problem, Throwable cause) {
    super(file + " " + problem, cause);
  }
}

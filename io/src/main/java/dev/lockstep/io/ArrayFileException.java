package dev.lockstep.io;

import java.io.IOException;
import java.nio.file.Path;

/** A file does not hold an array that can be read, or cannot hold the one that is to be written. */
public final class ArrayFileException extends IOException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_QUOTE = 60;

  ArrayFileException(Path file, String problem) {
    super(file + " " + problem);
  }

  ArrayFileException(Path file, String problem, Throwable cause) {
    super(file + " " + problem, cause);
  }

  /** Text from a file, made short and safe for one line of a terminal. */
  static String quoted(String text) {
    return quoted(text, LONGEST_QUOTE);
  }

  static String quoted(String text, int longest) {
    String start = text.length() > longest ? text.substring(0, longest) + "..." : text;
    return "'" + start.replaceAll("\\p{Cc}", "?") + "'";
  }
}

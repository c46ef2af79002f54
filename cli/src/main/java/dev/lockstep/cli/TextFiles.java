package dev.lockstep.cli;

import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Reports that a command leaves behind. */
final class TextFiles {
  private TextFiles() {}

  /** Before any long work. */
  static void requireWritable(Path file) {
    Path folder = file.toAbsolutePath().resolveSibling("");
    if (Files.isDirectory(file) || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new IllegalArgumentException(
          file + " cannot be written: it is a folder, or its folder is missing or read-only");
    }
  }

  /** So that it covers a program's own threads, and one that calls {@code System.exit}. */
  static void writeAtExit(Path file, Supplier<String> text, PrintWriter err) {
    requireWritable(file);
    Runnable write =
        () -> {
          try {
            ArrayFiles.writeText(file, text.get());
          } catch (IOException e) {
            Runtime.getRuntime().halt(Failures.report(e, err, false));
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(write));
  }
}

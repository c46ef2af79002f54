package dev.lockstep.io;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Tables of numbers as text, between commas, semicolons, tabs, bars or spaces. */
final class Csv implements Format {
  @Override
  public List<String> extensions() {
    return List.of(".csv", ".tsv");
  }

  @Override
  public boolean recognises(String start, String name) {
    return Stream.of(".csv", ".tsv", ".tab", ".txt", ".dat").anyMatch(name::endsWith);
  }

  /** A table may start with the letters of another format's signature. */
  static boolean isText(String start) {
    return start.chars().noneMatch(c -> c < '\t' || (c > '\r' && c < ' '));
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    try {
      CsvLayout layout = CsvLayout.of(file);
      return CsvTable.read(file, layout, request.among(file, layout.names()));
    } catch (CsvParseException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      if (cause instanceof OutOfMemoryError exhausted) {
        throw exhausted;
      }
      throw new ArrayFileException(
          file,
          "is not a sound table: "
              + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
          e);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    CsvWriting.write(file, contents, Formats.name(file).endsWith(".tsv") ? '\t' : ',');
  }
}

package dev.lockstep.io;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Writes a table, with a header if its columns have names. */
final class CsvWriting {
  /** Where a spreadsheet could start a cell, whichever separator it expects. */
  private static final String CELL_START = "((?:^|[,;\\t\\r\\n])[ \"]*+)";

  private static final Pattern FORMULA = Pattern.compile(CELL_START + "('*+[-=+@])");
  private static final Pattern GUARDED = Pattern.compile(CELL_START + "'('*+[-=+@])");

  /** Cells that are turned into text at a time. */
  private static final int BLOCK = 1 << 18;

  private CsvWriting() {}

  static void write(Path file, Contents contents, char separator) throws IOException {
    // Each is a matrix, and they stand side by side.
    List<NdArray> parts = new ArrayList<>();
    List<String> names = hasColumns(contents) ? contents.names() : List.of();
    for (String name : names) {
      parts.add(contents.get(name).array());
      if (parts.getLast().ndim() != 1 || parts.getLast().size() != parts.getFirst().size()) {
        throw new ArrayFileException(
            file,
            "can hold columns of one length, and %s has shape %s"
                .formatted(
                    ArrayFileException.quoted(name), Arrays.toString(parts.getLast().shape())));
      }
    }
    if (names.isEmpty()) {
      parts.add(contents.array());
      if (parts.getFirst().ndim() > 2 || parts.getFirst().size() == 0) {
        throw new ArrayFileException(
            file,
            "can hold a vector or a matrix with elements, not shape "
                + Arrays.toString(parts.getFirst().shape()));
      }
    }
    parts.replaceAll(part -> part.ndim() == 2 ? part.eval() : part.eval().reshape(part.size(), 1));
    AtomicFiles.write(
        file,
        out -> {
          try (Writer text =
              new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8))) {
            text.write(names.isEmpty() ? "" : header(names, separator));
            rows(parts, separator, text);
          }
        });
  }

  /** An archive's only array is written as it is, unless it is a vector. */
  private static boolean hasColumns(Contents contents) throws ArrayFileException {
    return contents.hasNames()
        && (contents.isTable() || contents.names().size() > 1 || contents.array().ndim() == 1);
  }

  /** Quoted, so that even names that are numbers are read back as names. */
  private static String header(List<String> names, char separator) throws IOException {
    StringWriter line = new StringWriter();
    try (CsvWriter writer =
        CsvWriter.builder()
            .fieldSeparator(separator)
            .quoteStrategy(QuoteStrategies.ALWAYS)
            .lineDelimiter(LineDelimiter.LF)
            .build(line)) {
      writer.writeRecord(names.stream().map(CsvWriting::guarded).toList());
    }
    return line.toString();
  }

  private static void rows(List<NdArray> parts, char separator, Writer text) throws IOException {
    long height = parts.getFirst().shape(0);
    int width = (int) parts.getFirst().shape(1);
    int step = Math.max(1, BLOCK / Math.max(width, Math.min(parts.size(), 64)));
    for (long first = 0; first < height; first += step) {
      Slice rows = Slice.range(first, first + step);
      List<IntFunction<String>> cells =
          parts.stream().map(part -> Decimals.of(part.get(rows))).toList();
      for (int row = 0; row < Math.min(step, height - first); row++) {
        for (int part = 0; part < cells.size(); part++) {
          for (int column = 0; column < width; column++) {
            text.write(cells.get(part).apply(row * width + column));
            text.write(part == cells.size() - 1 && column == width - 1 ? '\n' : separator);
          }
        }
      }
    }
  }

  /** An apostrophe keeps a spreadsheet from taking text for a formula. */
  private static String guarded(String name) {
    return FORMULA.matcher(name).replaceAll("$1'$2");
  }

  static String unguarded(String name) {
    return GUARDED.matcher(name).replaceAll("$1$2");
  }
}

package dev.lockstep.io;

import dev.lockstep.io.CsvCell.Kind;
import dev.lockstep.io.CsvSample.Row;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a table is written, as its first records show.
 *
 * @param names distinct; a column without one has its number, from 0
 * @param headerLine 0 if there is no header
 * @param firstLine of the data
 * @param totalBytes of a last row that sums the others, which is left out
 * @param decimalCommas the columns that have them
 */
record CsvLayout(
    char separator,
    List<String> names,
    long headerLine,
    boolean hasUnits,
    boolean hasComments,
    long firstLine,
    int totalBytes,
    BitSet decimalCommas) {
  private static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern TOTAL =
      Pattern.compile(
          "(?i)(?<=[\\r\\n])\"?(?:(?:grand )?totals?|sum):?\"?[,;\\t|][^\\r\\n]*+[\\s,;]*+\\z");
  private static final int TAIL = 1 << 13;

  static CsvLayout of(Path file) throws IOException {
    CsvSample sample = CsvSample.of(file);
    if (sample.rows.stream()
        .flatMap(row -> row.cells().stream())
        .anyMatch(cell -> cell.contains("\0"))) {
      throw new ArrayFileException(file, "is not text in UTF-8");
    }
    CsvHeader.Found found = CsvHeader.find(file, sample);
    Row header = found.names();
    List<Row> data = found.data();
    if (header == null && data.isEmpty()) {
      throw new ArrayFileException(file, "has no table, or a quote that is never closed");
    }
    // A separator at the end of each line makes no column.
    int width = header == null ? 1 : header.filled();
    for (Row row : data) {
      width = Math.max(width, Math.min(row.filled(), sample.width()));
    }
    if (header != null && header.width() < width) {
      throw new ArrayFileException(
          file,
          "has %d names on line %d, for %d columns"
              .formatted(header.width(), header.line(), width));
    }
    return new CsvLayout(
        sample.separator,
        names(header, width),
        header == null ? 0 : header.line(),
        found.hasUnits(),
        found.hasComments(),
        data.isEmpty() ? sample.rows.getLast().line() + 1 : data.getFirst().line(),
        data.size() > 1 ? totalBytes(file) : 0,
        decimalCommas(sample.separator, data, width));
  }

  private static int totalBytes(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(Math.max(0, Files.size(file) - TAIL));
      String tail = new String(in.readNBytes(TAIL), StandardCharsets.ISO_8859_1);
      // In UTF-16 each of these characters has a zero beside it.
      Matcher total = TOTAL.matcher(tail.replace("\0", ""));
      return total.find() ? total.group().length() * (tail.contains("\0") ? 2 : 1) : 0;
    }
  }

  private static List<String> names(@Nullable Row header, int width) {
    SequencedSet<String> names = new LinkedHashSet<>();
    for (int column = 0; column < width; column++) {
      String given = header == null ? "" : CsvWriting.unguarded(header.cell(column));
      String name = given.isEmpty() ? Integer.toString(column) : given;
      while (!names.add(name)) {
        name += "." + column;
      }
    }
    return List.copyOf(names);
  }

  /**
   * A mark before three digits may group thousands instead. Such a number is read only if the table
   * leaves no doubt, and otherwise counts as text.
   */
  private static BitSet decimalCommas(char separator, List<Row> data, int width) {
    Marks commas = new Marks(",", data, width);
    Marks points = new Marks(".", data, width);
    BitSet chosen = new BitSet();
    // Spreadsheets take to semicolons where the comma is the decimal mark.
    if (!commas.sure.isEmpty()
        || (separator == ';' && !commas.any.isEmpty() && points.any.isEmpty())) {
      chosen.set(0, width);
      chosen.andNot(points.sure);
    }
    for (int column = 0;
        separator == ';' && commas.sure.isEmpty() && points.sure.isEmpty() && column < width;
        column++) {
      int own = column;
      if ((commas.any.get(own) || points.any.get(own))
          && data.stream().anyMatch(row -> row.kind(own) == Kind.INTEGER)) {
        chosen.set(own, points.any.get(own));
      }
    }
    return chosen;
  }

  /** The columns that have a mark in their numbers, and those where it cannot be for thousands. */
  private static final class Marks {
    final BitSet any = new BitSet();
    final BitSet sure = new BitSet();

    Marks(String mark, List<Row> data, int width) {
      for (Row row : data) {
        for (int column = 0; column < width; column++) {
          if (row.kind(column) == Kind.FLOAT && row.cell(column).contains(mark)) {
            any.set(column);
            sure.set(column, sure.get(column) || !GROUPED.matcher(row.cell(column)).matches());
          }
        }
      }
    }
  }

  /** For people. */
  String describe() {
    return switch (separator) {
          case ',' -> "CSV";
          case '\t' -> "TSV";
          case ';' -> "CSV with semicolons";
          case '|' -> "table with bars";
          default -> "table with spaces";
        }
        + (decimalCommas.isEmpty() ? "" : ", decimal commas")
        + (headerLine == 0 ? ", no header" : ", header on line " + headerLine)
        + (hasUnits ? ", then units" : "")
        + (totalBytes == 0 ? "" : ", without its row of totals");
  }
}

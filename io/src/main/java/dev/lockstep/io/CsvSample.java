package dev.lockstep.io;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.lockstep.io.CsvCell.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first records of a table as one separator cuts them, less the empty ones. */
final class CsvSample extends CsvRecords {
  private static final int RECORDS = 200;

  /** Past so many characters, a few records are enough. */
  private static final int CHARACTERS = 1 << 18;

  private static final int FEW_RECORDS = 4;

  /** Their kinds allow either decimal mark. */
  record Row(long line, List<String> cells, List<Kind> kinds, boolean isQuoted, boolean isComment) {
    int width() {
      return cells.size();
    }

    /** Without any empty cells at its end. */
    int filled() {
      int count = width();
      while (count > 0 && kinds.get(count - 1) == Kind.EMPTY) {
        count--;
      }
      return count;
    }

    Kind kind(int column) {
      return column < width() ? kinds.get(column) : Kind.EMPTY;
    }

    String cell(int column) {
      return column < width() ? cells.get(column) : "";
    }

    Row afterAnEmptyCell() {
      return new Row(
          line,
          Stream.concat(Stream.of(""), cells.stream()).toList(),
          Stream.concat(Stream.of(Kind.EMPTY), kinds.stream()).toList(),
          isQuoted,
          isComment);
    }

    boolean hasNumbers() {
      return !isComment && kinds.stream().anyMatch(Kind::isNumber);
    }
  }

  final char separator;
  final List<Row> rows = new ArrayList<>();
  private final CsvCell reader = new CsvCell();
  private final List<String> cells = new ArrayList<>();
  private final List<Kind> kinds = new ArrayList<>();
  private boolean isQuoted = true;
  private int data;
  private long characters;
  private long numeric;

  private CsvSample(char separator) {
    super(separator, true);
    this.separator = separator;
  }

  /**
   * By the separator that makes the most of the text into numbers, or else the first that cuts it.
   */
  static CsvSample of(Path file) throws IOException {
    CsvSample best = null;
    for (char separator : new char[] {'\t', ';', '|', ',', SPACES}) {
      CsvSample sample = new CsvSample(separator);
      sample.take(file);
      boolean cuts = sample.width() > 1 && (separator != SPACES || sample.isMostlyNumeric());
      if (cuts && (best == null || sample.beats(best))) {
        best = sample;
      }
    }
    if (best == null) {
      best = new CsvSample(',');
      best.take(file);
    }
    return best;
  }

  private void take(Path file) throws IOException {
    try {
      parse(Files.newInputStream(file), true);
    } catch (CsvParseException _) {
      // With the wrong separator, quotes are out of place. With the right one, reading says so.
    }
  }

  @Override
  void cell(int column, char[] text, int from, int to, boolean quoted) {
    // A space before a quote hides it from the parser.
    String cell = new String(text, from, to - from).strip();
    boolean hidden = !quoted && cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"");
    Kind kind = reader.read(text, from, to, false);
    kinds.add(kind == Kind.TEXT ? reader.read(text, from, to, true) : kind);
    cells.add(hidden ? cell.substring(1, cell.length() - 1) : cell);
    isQuoted &= quoted || hidden;
  }

  @Override
  boolean end(int count, boolean comment) {
    Row row = new Row(line, List.copyOf(cells), List.copyOf(kinds), isQuoted, comment);
    if (row.filled() > 0 || (count == 1 && isQuoted)) {
      // Of a long run of comments only the last matters, which may be the header.
      if (comment && !rows.isEmpty() && rows.getLast().isComment()) {
        rows.removeLast();
      }
      rows.add(row);
      for (int i = 0; i < count && !comment; i++) {
        characters += cells.get(i).length() + 1;
        numeric += kinds.get(i).isNumber() ? cells.get(i).length() : 0;
      }
      data += comment ? 0 : 1;
    }
    cells.clear();
    kinds.clear();
    isQuoted = true;
    return data < RECORDS && (characters < CHARACTERS || data < FEW_RECORDS);
  }

  /** Spaces are in any text, so that it takes more to make them the separator. */
  private boolean beats(CsvSample other) {
    return cutsItsHeader() != other.cutsItsHeader()
        ? cutsItsHeader()
        : share() > other.share() * (separator == SPACES ? 2 : 1);
  }

  /** Whether it finds numbers, and as many cells in any row just above them. */
  private boolean cutsItsHeader() {
    int first =
        IntStream.range(0, rows.size())
            .filter(i -> rows.get(i).hasNumbers())
            .findFirst()
            .orElse(-1);
    return first == 0
        || (first > 0
            && (rows.get(first - 1).isComment() || rows.get(first - 1).width() == width()));
  }

  private double share() {
    return (double) numeric / Math.max(1, characters);
  }

  private boolean isMostlyNumeric() {
    return rows.stream()
                    .filter(row -> row.hasNumbers() || row.kinds().contains(Kind.MISSING))
                    .count()
                * 2
            >= data
        && numeric > 0;
  }

  /** The commonest width of the rows with numbers, or else of all. */
  int width() {
    boolean anyNumbers = rows.stream().anyMatch(Row::hasNumbers);
    Map<Integer, Long> counts =
        rows.stream()
            .filter(row -> anyNumbers ? row.hasNumbers() : !row.isComment())
            .collect(Collectors.groupingBy(Row::width, Collectors.counting()));
    return counts.entrySet().stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(0);
  }
}

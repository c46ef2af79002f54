package dev.lockstep.io;

import dev.lockstep.io.CsvCell.Kind;
import dev.lockstep.io.CsvSample.Row;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a table's names, and any titles and units around them, from its data. */
final class CsvHeader {
  private static final Pattern BRACKETED = Pattern.compile("|[(\\[].*[)\\]]");
  private static final Pattern UNIT = Pattern.compile("\\p{L}{1,3}|[^#\\d]*[/%°].*");

  /** A spreadsheet's error, or a number with something beside it. */
  private static final Pattern SPOILED = Pattern.compile("^#|(?<![\\p{L}_])\\p{Nd}");

  private final Path file;
  private final CsvSample sample;
  private final List<Row> rows;
  private final int width;

  /** The columns that mostly hold numbers, judged by the later rows. */
  private final BitSet numeric = new BitSet();

  /**
   * @param names null if there are none
   * @param hasUnits whether a row of them follows the names
   * @param data the sampled rows below them
   */
  record Found(@Nullable Row names, boolean hasUnits, List<Row> data, boolean hasComments) {}

  private CsvHeader(Path file, CsvSample sample) {
    this.file = file;
    this.sample = sample;
    this.rows = sample.rows;
    this.width = sample.width();
    List<Row> full = rows.stream().filter(row -> row.hasNumbers() && isFull(row)).toList();
    int[] votes = new int[width];
    for (Row row : full.subList(full.size() / 2, full.size())) {
      for (int column = 0; column < width; column++) {
        votes[column] += row.kind(column) == Kind.TEXT ? -1 : row.kind(column).isNumber() ? 1 : 0;
      }
    }
    for (int column = 0; column < width; column++) {
      numeric.set(column, votes[column] >= 0);
    }
  }

  static Found find(Path file, CsvSample sample) throws ArrayFileException {
    return new CsvHeader(file, sample).find();
  }

  private Found find() throws ArrayFileException {
    int first = 0;
    while (first < rows.size() && !isData(rows.get(first))) {
      first++;
    }
    int header = bestNames(first);
    if (header >= 0) {
      boolean hasUnits = header + 1 < first && first < rows.size() && isUnits(rows.get(header + 1));
      return below(rows.get(header), hasUnits, header + (hasUnits ? 2 : 1));
    }
    if (first > 0 && first < rows.size() && lacksFirstName(rows.get(first - 1), rows.get(first))) {
      return below(rows.get(first - 1).afterAnEmptyCell(), false, first);
    }
    if (first + 1 < rows.size()
        && isNumberedHeader(rows.get(first), rows.get(first + 1), rows.getLast())) {
      return below(rows.get(first), false, first + 1);
    }
    // What has a number or a missing one is data, even if it then proves faulty.
    while (first > 0 && mayBeData(rows.get(first - 1))) {
      first--;
    }
    if (first > 0 && first < rows.size()) {
      checkIsNoHeader(rows.get(first - 1), rows.get(first));
    }
    return below(null, false, first);
  }

  /** In a first column of text, a cell may well start as a comment does. */
  private Found below(@Nullable Row names, boolean hasUnits, int first) {
    boolean hasComments = numeric.get(0) || sample.separator == CsvRecords.SPACES;
    List<Row> data =
        rows.subList(first, rows.size()).stream()
            .filter(row -> !hasComments || !row.isComment())
            .toList();
    return new Found(names, hasUnits, data, hasComments);
  }

  /** R gives the column of row names none. */
  private boolean lacksFirstName(Row above, Row first) {
    return above.isQuoted()
        && above.width() == width - 1
        && above.line() + 1 == first.line()
        && !above.hasNumbers();
  }

  private boolean isFull(Row row) {
    return !row.isComment() && row.width() >= width;
  }

  private boolean mayBeData(Row row) {
    return isFull(row) && !isTitle(row) && (row.width() == width || row.hasNumbers());
  }

  private boolean isData(Row row) {
    return isFull(row) && row.hasNumbers() && !hasTextForNumbers(row);
  }

  private boolean hasTextForNumbers(Row row) {
    return numeric.stream().anyMatch(column -> row.kind(column) == Kind.TEXT);
  }

  private boolean isTitle(Row row) {
    return width > 1 && row.filled() == 1 && row.kind(0) == Kind.TEXT;
  }

  /**
   * Among the rows above the data, the one with the most names, from the last paragraph that has
   * any; or -1.
   */
  private int bestNames(int data) {
    int least = data < rows.size() ? Math.min(width, rows.get(data).filled()) : width;
    boolean hasData = data < rows.size();
    int best = -1;
    long most = 0;
    for (int i = 0; i < data; i++) {
      Row row = rows.get(i);
      boolean fits =
          row.isComment()
              ? i == data - 1 && best < 0 && row.width() == width
              : row.width() >= least
                  && (sample.separator != CsvRecords.SPACES || row.width() == width)
                  && (least == 1 || !isTitle(row));
      if (!fits || !row.kinds().contains(Kind.TEXT) || (hasData && !isNames(row))) {
        continue;
      }
      long names = row.cells().stream().filter(cell -> !cell.isEmpty()).count();
      boolean startsParagraph =
          i > 0 && (row.line() > rows.get(i - 1).line() + 1 || rows.get(i - 1).filled() == 0);
      if (names > most || (names == most && hasData && startsParagraph && !isSpoiled(row))) {
        best = i;
        most = names;
      }
    }
    return best;
  }

  /** Any numbers among names, such as years or wavelengths, are in order. */
  private boolean isNames(Row row) {
    return hasTextForNumbers(row)
        && (!row.hasNumbers() || (isInOrder(numbers(row)) && !isSpoiled(row)));
  }

  private boolean isSpoiled(Row row) {
    return numeric.stream()
        .anyMatch(
            column -> row.kind(column) == Kind.TEXT && SPOILED.matcher(row.cell(column)).find());
  }

  /** A row of placeholders, such as ND, is data. Those repeat, or stand beside a label. */
  private boolean isUnits(Row row) {
    List<String> bare = row.cells().stream().filter(BRACKETED.asMatchPredicate().negate()).toList();
    List<String> words = bare.stream().filter(cell -> !cell.equals("-")).toList();
    boolean areUnits =
        words.isEmpty()
            ? bare.size() < row.cells().stream().filter(cell -> !cell.isEmpty()).count()
            : numeric.cardinality() == width
                && words.size() > 1
                && Set.copyOf(words).size() == words.size()
                && words.stream().allMatch(UNIT.asMatchPredicate());
    return width > 1 && !row.hasNumbers() && areUnits;
  }

  /** For a first row that could be data too, as when the columns are years. */
  private boolean isNumberedHeader(Row row, Row next, Row last) {
    if (row.isQuoted() && !last.isQuoted()) {
      return true;
    }
    double[] numbers = numbers(row);
    if (row.kinds().contains(Kind.FLOAT) || !isInOrder(numbers)) {
      return false;
    }
    boolean counts = IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == i);
    if (counts && row.kind(0) == Kind.EMPTY && numbers.length == width - 1) {
      return last.kind(0) != Kind.EMPTY;
    }
    if (counts && numbers.length == width) {
      // As pandas writes a bare matrix.
      return width > 2 && next.kinds().stream().allMatch(Kind.FLOAT::equals);
    }
    boolean differs =
        numbers.length > 1 ? !areYears(numbers(last)) : next.kinds().contains(Kind.FLOAT);
    return row.kinds().contains(Kind.TEXT) && areYears(numbers) && differs;
  }

  private static boolean areYears(double[] numbers) {
    return numbers.length > 0 && Arrays.stream(numbers).allMatch(n -> n >= 1700 && n <= 2300);
  }

  private static double[] numbers(Row row) {
    CsvCell cell = new CsvCell();
    return IntStream.range(0, row.width())
        .filter(column -> row.kind(column).isNumber())
        .mapToDouble(column -> {
          cell.read(row.cell(column), row.cell(column).contains(","));
          return cell.value;
        })
        .toArray();
  }

  private static boolean isInOrder(double[] numbers) {
    return IntStream.range(1, numbers.length).allMatch(i -> numbers[i] > numbers[i - 1])
        || IntStream.range(1, numbers.length).allMatch(i -> numbers[i] < numbers[i - 1]);
  }

  /** A narrower row just above the data may be a title, but not if it could be anything else. */
  private void checkIsNoHeader(Row above, Row first) throws ArrayFileException {
    boolean isSentence =
        sample.separator == CsvRecords.SPACES && !above.hasNumbers() && above.width() > width;
    if (above.isComment() || isSentence || above.cell(0).matches("[#%].*")) {
      return;
    }
    boolean touches = above.line() + 1 == first.line();
    boolean isText = !above.hasNumbers() || above.kind(0) == Kind.TEXT;
    boolean mayBeOneNumber =
        (sample.separator == ',' || sample.separator == CsvRecords.SPACES)
            && width == 2
            && rows.stream().noneMatch(row -> row.kinds().contains(Kind.FLOAT));
    if (!isText || (touches && (!isTitle(above) || mayBeOneNumber))) {
      throw new ArrayFileException(
          file,
          "has %d cells on line %d and %d on line %d%s"
              .formatted(
                  above.width(),
                  above.line(),
                  first.width(),
                  first.line(),
                  isText
                      ? "; name every column, or put numbers with a decimal comma in quotes"
                      : ""));
    }
  }
}

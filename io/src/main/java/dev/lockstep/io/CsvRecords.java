package dev.lockstep.io;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.regex.Pattern;

/** Takes cells from FastCSV where they lie in its buffer, so that none becomes a string. */
abstract class CsvRecords extends CsvCallbackHandler<Boolean> {
  static final int MAX_COLUMNS = 1 << 20;

  /** In characters. */
  static final int LONGEST_CELL = 1 << 20;

  /** Any run of spaces and tabs is one separator. */
  static final char SPACES = ' ';

  /** Excel's line that names the separator, and the fence around a table in Markdown. */
  private static final Pattern NOISE = Pattern.compile("sep=.?|```\\w*");

  private final char separator;
  private final boolean hasComments;
  private int cells;
  private boolean isComment;
  private boolean isNoise;

  /** Where the present record starts, from 1. */
  long line;

  CsvRecords(char separator, boolean hasComments) {
    this.hasComments = hasComments;
    this.separator = separator;
  }

  abstract void cell(int column, char[] text, int from, int to, boolean quoted);

  /** Follows a record's cells, and tells whether more records are wanted. */
  abstract boolean end(int count, boolean comment);

  /** Only the start of a file can have a byte-order mark. */
  final void parse(InputStream in, boolean isStart) throws IOException {
    try (CsvReader<Boolean> reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .detectBomHeader(isStart)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(LONGEST_CELL)
            .build(this, in)) {
      for (Iterator<Boolean> more = reader.iterator(); more.hasNext() && more.next(); ) {}
    }
  }

  @Override
  protected final void beginRecord(long startingLine) {
    line = startingLine;
    cells = 0;
    isComment = false;
    isNoise = false;
  }

  @Override
  protected final void addField(char[] text, int from, int length, boolean quoted) {
    int to = from + length;
    int start = from;
    if (cells == 0 && length > 2 && (text[from] == '`' || line == 1)) {
      isNoise |= NOISE.matcher(new String(text, from, length)).matches();
    }
    if (isNoise) {
      return;
    }
    // A spreadsheet's #N/A is a value.
    if (cells == 0 && hasComments && !quoted && !isComment && length > 0 && text[from] == '#') {
      isComment = length == 1 ? separator == SPACES : text[from + 1] == ' ';
      start += isComment ? 1 : 0;
    }
    if (separator != SPACES || quoted) {
      add(text, start, to, quoted);
      return;
    }
    for (int at = start; at <= to; at++) {
      if (at == to || text[at] == '\t') {
        if (at > start) {
          add(text, start, at, false);
        }
        start = at + 1;
      }
    }
  }

  private void add(char[] text, int from, int to, boolean quoted) {
    if (cells == MAX_COLUMNS) {
      throw new IllegalArgumentException("a line has more than " + MAX_COLUMNS + " cells");
    }
    cell(cells++, text, from, to, quoted);
  }

  final boolean isComment() {
    return isComment;
  }

  @Override
  protected final Boolean buildRecord() {
    return end(cells, isComment);
  }

  @Override
  protected final RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected final int getFieldCount() {
    return cells;
  }

  @Override
  protected final void setComment(char[] text, int from, int length) {}

  @Override
  protected final void setEmpty() {}
}

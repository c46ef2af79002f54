package dev.lockstep.io;

import dev.lockstep.io.CsvCell.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parses the records of one block into their place in a table, and notes what each column holds.
 */
final class CsvRows extends CsvRecords {
  /** A cell that is no number. Its line counts from the start of the block. */
  record Text(long line, String cell) {}

  private final CsvTable table;
  private final CsvCell reader = new CsvCell();
  private final int width;
  private final int stride;
  private final int[] slots;
  private final boolean[] decimalCommas;
  private final long firstLine;
  final int firstRow;
  private final int endRow;

  /** For each slot, a bit for each {@link Kind} that it has had. */
  final int[] kinds;

  final @Nullable Text[] texts;
  int rows;

  /** Why the block is not part of a table, if it is not. */
  @Nullable String fault;

  // The empty cells that start a record, which count only if something follows them.
  private boolean isBlank = true;
  private boolean overflows;

  CsvRows(CsvTable table, CsvLayout layout, long firstLine, int firstRow, int endRow) {
    super(layout.separator(), layout.hasComments());
    this.table = table;
    this.width = layout.names().size();
    this.stride = table.columns.length;
    this.slots = new int[width];
    this.decimalCommas = new boolean[width];
    this.firstLine = firstLine;
    this.firstRow = firstRow;
    this.endRow = endRow;
    this.kinds = new int[stride];
    this.texts = new Text[stride];
    Arrays.fill(slots, -1);
    for (int slot = 0; slot < stride; slot++) {
      slots[table.columns[slot]] = slot;
    }
    layout.decimalCommas().stream().forEach(column -> decimalCommas[column] = true);
  }

  @SuppressWarnings("EnumOrdinal") // The bits are never stored.
  static int bit(Kind kind) {
    return 1 << kind.ordinal();
  }

  @Override
  void cell(int column, char[] text, int from, int to, boolean quoted) {
    if (line < firstLine || isComment()) {
      return;
    }
    if (isBlank || column >= width) {
      // A lone column has no other way to leave a cell empty than a pair of quotes.
      if (reader.read(text, from, to, false) == Kind.EMPTY
          && !(quoted && width == 1 && column == 0)) {
        return;
      }
      overflows = column >= width || firstRow + rows == endRow;
      for (int before = 0; isBlank && !overflows && before < column; before++) {
        store(before, text, from, from);
      }
      isBlank = false;
    }
    if (!overflows) {
      store(column, text, from, to);
    }
  }

  private void store(int column, char[] text, int from, int to) {
    int slot = slots[column];
    if (slot < 0 || texts[slot] != null) {
      return;
    }
    Kind kind = reader.read(text, from, to, decimalCommas[column]);
    kinds[slot] |= bit(kind);
    table.values[(firstRow + rows) * stride + slot] = reader.value;
    if (kind == Kind.INTEGER && reader.whole != (long) reader.value) {
      table.remainders(slot)[firstRow + rows] = (short) (reader.whole - (long) reader.value);
    } else if (kind == Kind.TEXT) {
      texts[slot] = new Text(line, new String(text, from, to - from));
    }
  }

  @Override
  boolean end(int count, boolean comment) {
    if (!isBlank && (overflows || count < width)) {
      fault = "has %d cells on line %d, and %d columns".formatted(count, line, width);
    }
    rows += isBlank ? 0 : 1;
    isBlank = true;
    return fault == null;
  }
}

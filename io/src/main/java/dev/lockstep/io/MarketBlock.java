package dev.lockstep.io;

import dev.lockstep.io.MarketHeader.Field;
import dev.lockstep.io.MarketHeader.Symmetry;
import java.util.Arrays;

/** The entries in a run of lines, as they are stored. */
final class MarketBlock {
  private static final int FIRST_CAPACITY = 1 << 13;

  /** From zero; empty in array layout. */
  int[] rows;

  int[] columns;

  /** Integers, or else the bits of doubles, so that one array serves every field. */
  long[] re;

  /** The bits of doubles; empty unless the field is complex. */
  long[] im;

  int count;
  final long lines;

  /** Parses all that the scanner has, which must be no more than {@code room} entries. */
  MarketBlock(MarketHeader header, MarketScanner scanner, int room) throws ArrayFileException {
    rows = new int[header.coordinate() ? FIRST_CAPACITY : 0];
    columns = new int[rows.length];
    re = new long[FIRST_CAPACITY];
    im = new long[header.field() == Field.COMPLEX ? FIRST_CAPACITY : 0];
    long first = scanner.line();
    while (scanner.findContent()) {
      if (count == room) {
        throw scanner.fault("too many entries: the header claims " + header.stored());
      }
      if (count == re.length) {
        grow();
      }
      add(header, scanner);
    }
    lines = scanner.line() - first;
  }

  private void grow() {
    rows = Arrays.copyOf(rows, 2 * rows.length);
    columns = Arrays.copyOf(columns, 2 * columns.length);
    re = Arrays.copyOf(re, 2 * re.length);
    im = Arrays.copyOf(im, 2 * im.length);
  }

  private void add(MarketHeader header, MarketScanner scanner) throws ArrayFileException {
    if (header.coordinate()) {
      rows[count] = (int) scanner.integer("row", 1, header.height()) - 1;
      columns[count] = (int) scanner.integer("column", 1, header.width()) - 1;
    }
    re[count] =
        switch (header.field()) {
          case PATTERN -> Double.doubleToRawLongBits(1);
          case INTEGER -> scanner.integer("value");
          case REAL, COMPLEX -> Double.doubleToRawLongBits(scanner.real("value"));
        };
    if (header.field() == Field.COMPLEX) {
      im[count] = Double.doubleToRawLongBits(scanner.real("imaginary part"));
    }
    if (header.symmetry() == Symmetry.SKEW) {
      checkSkew(header, scanner);
    }
    scanner.endLine();
    count++;
  }

  private void checkSkew(MarketHeader header, MarketScanner scanner) throws ArrayFileException {
    boolean integer = header.field() == Field.INTEGER;
    boolean zero =
        (integer ? re[count] == 0 : Double.longBitsToDouble(re[count]) == 0)
            && (im.length == 0 || Double.longBitsToDouble(im[count]) == 0);
    if (header.coordinate() && rows[count] == columns[count] && !zero) {
      throw scanner.fault("the diagonal of a skew-symmetric matrix must be zero");
    }
    if (integer && re[count] == Long.MIN_VALUE) {
      throw scanner.fault("the negative of " + re[count] + " is not an integer of 64 bits");
    }
  }
}

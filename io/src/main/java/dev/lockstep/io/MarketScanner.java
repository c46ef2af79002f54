package dev.lockstep.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** Takes words and numbers from lines of bytes. The last newline is what stops every loop. */
final class MarketScanner {
  private static final int SAFE_DIGITS = 18;
  private static final int LONGEST_QUOTE = 40;
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final Path file;
  private final byte[] text;
  private final int length;
  private int at;
  private long line;

  MarketScanner(Path file, MarketText.Lines lines, long firstLine) {
    this.file = file;
    this.text = lines.bytes();
    this.length = lines.length();
    this.line = firstLine;
  }

  long line() {
    return line;
  }

  ArrayFileException fault(String cause) {
    return fault(file, line, cause);
  }

  static ArrayFileException fault(Path file, long line, String cause) {
    return new ArrayFileException(file, "is malformed at line " + line + ": " + cause);
  }

  /** Passes blank lines and comments, and tells whether anything follows. */
  boolean findContent() {
    while (at < length && !hasField()) {
      passLine();
    }
    return at < length;
  }

  /** Passes the end of a line, where only a comment may be left. */
  void endLine() throws ArrayFileException {
    if (hasField()) {
      throw fault("too many fields, from " + quoted(word()));
    }
    passLine();
  }

  private void passLine() {
    while (text[at] != '\n') {
      at++;
    }
    at++;
    line++;
  }

  private boolean hasField() {
    byte next = text[at];
    while (next <= ' ' && isBlank(next)) {
      next = text[++at];
    }
    return next != '\n' && next != '%';
  }

  private int startOf(String name) throws ArrayFileException {
    if (!hasField()) {
      throw fault("too few fields: the " + name + " is missing");
    }
    return at;
  }

  /** The next word of this line, even in a comment; empty if there is none. */
  String word() {
    while (isBlank(text[at])) {
      at++;
    }
    int start = at;
    passWord();
    return since(start);
  }

  private void passWord() {
    while (!endsWord(text[at])) {
      at++;
    }
  }

  private String since(int start) {
    return new String(text, start, at - start, UTF_8);
  }

  long integer(String name, long least, long most) throws ArrayFileException {
    long value = integer(name);
    if (value < least || value > most) {
      throw fault("the " + name + " " + value + " is not from " + least + " to " + most);
    }
    return value;
  }

  long integer(String name) throws ArrayFileException {
    int start = startOf(name);
    int first = text[start] == '-' ? start + 1 : start;
    int end = first;
    long value = 0;
    while (text[end] >= '0' && text[end] <= '9') {
      value = 10 * value + (text[end++] - '0');
    }
    if (end == first || end - first > SAFE_DIGITS || !endsWord(text[end])) {
      return unusualInteger(name);
    }
    at = end;
    return first == start ? value : -value;
  }

  private long unusualInteger(String name) throws ArrayFileException {
    String word = word();
    try {
      return Long.parseLong(word);
    } catch (NumberFormatException _) {
      throw fault("the " + name + " " + quoted(word) + " is not an integer of 64 bits");
    }
  }

  double real(String name) throws ArrayFileException {
    int start = startOf(name);
    int end = endOfDecimal(start);
    at = end;
    try {
      return endsWord(text[end])
          ? JavaDoubleParser.parseDouble(text, start, end - start)
          : unusualReal(start);
    } catch (NumberFormatException _) {
      throw fault("the " + name + " " + quoted(since(start)) + " is not a number");
    }
  }

  /**
   * The first blank, control or letter other than E, found eight bytes at a time. The parser
   * refuses stray punctuation itself, but follows Java in allowing suffixes and hexadecimals.
   */
  private int endOfDecimal(int start) {
    int end = start;
    while (true) {
      long bytes = (long) EIGHT_BYTES.get(text, end);
      // The top bit marks a byte that is below 0x21 or above 0x3f, and is right for the first.
      long stops = ((bytes - 0x2121212121212121L) | bytes | (bytes << 1)) & 0x8080808080808080L;
      end += Long.numberOfTrailingZeros(stops) / Byte.SIZE;
      if (stops != 0) {
        if (text[end] != 'e' && text[end] != 'E') {
          return end;
        }
        end++;
      }
    }
  }

  private double unusualReal(int start) {
    int letter = at;
    passWord();
    if (text[letter] == 'D' || text[letter] == 'd') {
      int end = endOfDecimal(letter + 1);
      if (end == at) {
        byte[] fortran = Arrays.copyOfRange(text, start, end);
        fortran[letter - start] = 'e';
        return JavaDoubleParser.parseDouble(fortran);
      }
    }
    return switch (since(start).toLowerCase(Locale.ROOT)) {
      case "nan", "+nan", "-nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw new NumberFormatException();
    };
  }

  static String quoted(String word) {
    return ArrayFileException.quoted(word, LONGEST_QUOTE);
  }

  private static boolean isBlank(byte b) {
    return b == ' ' || b == '\t' || b == '\r';
  }

  private static boolean endsWord(byte b) {
    return b == '\n' || isBlank(b);
  }
}

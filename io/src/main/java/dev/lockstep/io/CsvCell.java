package dev.lockstep.io;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Reads one cell after another, and holds the latest. */
final class CsvCell {
  private static final Set<String> MISSING =
      Set.of("na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none");

  /** So many fit in 64 bits without a sign. */
  private static final int MOST_DIGITS = 19;

  /** The powers of ten that are exact. */
  private static final double[] TENS = DoubleStream.iterate(1, ten -> 10 * ten).limit(23).toArray();

  private static final int NO_EXPONENT = Integer.MAX_VALUE;

  /** A longer cell is text, whatever it holds. */
  private static final int LONGEST_NUMBER = 1100;

  enum Kind {
    EMPTY,
    MISSING,
    BOOL,
    INTEGER,
    FLOAT,
    TEXT;

    boolean isNumber() {
      return this == BOOL || this == INTEGER || this == FLOAT;
    }
  }

  double value;

  /** Only for an integer. */
  long whole;

  Kind read(String text, boolean decimalComma) {
    return read(text.toCharArray(), 0, text.length(), decimalComma);
  }

  Kind read(char[] text, int start, int stop, boolean decimalComma) {
    int from = start;
    int to = stop;
    while (from < to && isSpace(text[from])) {
      from++;
    }
    while (from < to && isSpace(text[to - 1])) {
      to--;
    }
    value = Double.NaN;
    if (from == to) {
      return Kind.EMPTY;
    }
    Kind kind =
        to - from > LONGEST_NUMBER ? Kind.TEXT : plain(text, from, to, decimalComma ? ',' : '.');
    return kind != null ? kind : unusual(new String(text, from, to - from), decimalComma);
  }

  /** A number of up to 19 digits, in one pass; or null. */
  private @Nullable Kind plain(char[] text, int from, int to, char mark) {
    // The sign is as likely as not, and so takes no branch.
    int minus = ((text[from] ^ '-') - 1) >>> (Integer.SIZE - 1);
    int at = from + minus;
    int point = -1;
    long digits = 0;
    for (; at != to; at++) {
      char digit = (char) (text[at] - '0');
      if (digit <= 9) {
        digits = 10 * digits + digit;
      } else if (text[at] == mark && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    int count = at - from - minus - (point < 0 ? 0 : 1);
    if (count == 0 || (mark == ',' && point == to - 1)) {
      return null;
    }
    if (at == to && point < 0) {
      whole = (digits ^ -minus) + minus;
      value = (double) digits * (1 - 2 * minus);
      return count < MOST_DIGITS ? Kind.INTEGER : null;
    }
    int exponent = (point < 0 ? 0 : point + 1 - at) + (at == to ? 0 : exponent(text, at, to));
    if (count <= MOST_DIGITS && exponent <= 0 && exponent > -TENS.length) {
      value = quotient(digits, TENS[-exponent]) * (1 - 2 * minus);
    }
    return !Double.isNaN(value)
        ? Kind.FLOAT
        : mark == '.' && exponent < NO_EXPONENT / 2 ? decimal(text, from, to) : null;
  }

  private static int exponent(char[] text, int from, int to) {
    if ((text[from] != 'e' && text[from] != 'E')
        || to - from < 3
        || to - from > 5
        || (text[from + 1] != '-' && text[from + 1] != '+')) {
      return NO_EXPONENT;
    }
    int exponent = 0;
    for (int at = from + 2; at != to; at++) {
      if (!isDigit(text[at])) {
        return NO_EXPONENT;
      }
      exponent = 10 * exponent + text[at] - '0';
    }
    return text[from + 1] == '-' ? -exponent : exponent;
  }

  /**
   * Correctly rounded, or NaN if that is too close to call. The library's parser takes its slow
   * path for many of the 19 digits that NumPy writes.
   */
  private static double quotient(long unsigned, double divisor) {
    if (unsigned >>> 53 == 0) {
      return (double) unsigned / divisor;
    }
    double high = (double) (unsigned >>> 11) * 0x1p11;
    double rough = high / divisor;
    double rest = (Math.fma(-rough, divisor, high) + (double) (unsigned & 0x7FF)) / divisor;
    double above = rough + rest * (1 + 0x1p-48);
    return above == rough + rest * (1 - 0x1p-48) ? above : Double.NaN;
  }

  private Kind decimal(char[] text, int from, int to) {
    try {
      value = JavaDoubleParser.parseDouble(text, from, to - from);
      return Kind.FLOAT;
    } catch (NumberFormatException _) {
      return Kind.TEXT;
    }
  }

  private Kind unusual(String text, boolean decimalComma) {
    String word = text.toLowerCase(Locale.ROOT).replace('\u2212', '-');
    switch (word) {
      case "inf", "+inf", "infinity", "+infinity", "-inf", "-infinity" -> {
        value = word.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        return Kind.FLOAT;
      }
      case "true", "false" -> {
        whole = word.equals("true") ? 1 : 0;
        value = (double) whole;
        return Kind.BOOL;
      }
      default -> {}
    }
    // Na is sodium.
    if (MISSING.contains(word) && !text.equals("Na")) {
      return Kind.MISSING;
    }
    char mark = decimalComma ? ',' : '.';
    // Java's parser would take a last letter as a type, as in 5f.
    char[] number = word.toCharArray();
    boolean isInteger = true;
    if (word.endsWith(",")) {
      return Kind.TEXT;
    }
    for (int i = 0; i < number.length; i++) {
      char c = number[i];
      if (!isDigit(c) && c != mark && c != 'e' && c != '-' && c != '+') {
        return Kind.TEXT;
      }
      isInteger &= c != mark && c != 'e';
      number[i] = c == mark ? '.' : c;
    }
    Kind kind = decimal(number, 0, number.length);
    if (kind != Kind.FLOAT || !isInteger) {
      return kind;
    }
    BigInteger exact = new BigInteger(word);
    whole = exact.longValue();
    // A long serial number must not be rounded into its neighbour.
    return exact.bitLength() < Long.SIZE
        ? Kind.INTEGER
        : Double.isFinite(value) && new BigDecimal(value).toBigInteger().equals(exact)
            ? Kind.FLOAT
            : Kind.TEXT;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00a0';
  }
}

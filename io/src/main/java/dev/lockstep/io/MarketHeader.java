package dev.lockstep.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * What a Matrix Market file says of itself.
 *
 * @param stored the number of entries in the file, before any are mirrored
 * @param line the number of the size line
 */
record MarketHeader(
    boolean coordinate,
    Field field,
    Symmetry symmetry,
    int height,
    int width,
    int stored,
    long line) {
  /** One less than the longest array, as compressed rows need one more offset than rows. */
  static final int LARGEST = Integer.MAX_VALUE - 9;

  enum Field {
    PATTERN(0),
    INTEGER(1),
    REAL(1),
    COMPLEX(2);

    final int numbers;

    Field(int numbers) {
      this.numbers = numbers;
    }
  }

  enum Symmetry {
    GENERAL,
    SYMMETRIC,
    SKEW,
    HERMITIAN
  }

  static MarketHeader read(Path file, MarketText text) throws IOException {
    MarketScanner banner = banner(file, text);
    String object = lower(banner.word());
    if (!object.equals("matrix")) {
      throw unknown(banner, "object", object, "matrix");
    }
    boolean coordinate = isCoordinate(banner);
    Field field = field(banner);
    Symmetry symmetry = symmetry(banner);
    if (!coordinate && field == Field.PATTERN) {
      throw banner.fault("an array cannot be a pattern");
    }
    banner.endLine();

    MarketScanner size = banner;
    while (!size.findContent()) {
      size = nextLine(file, text, size.line(), "the size line");
    }
    long height = size.integer("height", 0, LARGEST);
    long width = size.integer("width", 0, LARGEST);
    if (symmetry != Symmetry.GENERAL && height != width) {
      throw size.fault("a matrix with a symmetry must be square, not " + height + " by " + width);
    }
    long stored =
        coordinate
            ? size.integer("number of entries", 0, Long.MAX_VALUE)
            : switch (symmetry) {
              case GENERAL -> height * width;
              case SYMMETRIC, HERMITIAN -> height * (height + 1) / 2;
              case SKEW -> height * (height - 1) / 2;
            };
    // A field takes at least a digit and a separator.
    int shortestEntry = 2 * (field.numbers + (coordinate ? 2 : 0));
    if (stored > text.mostBytes() / shortestEntry) {
      throw size.fault("it claims " + stored + " entries, more than the file can hold");
    }
    if (stored > LARGEST) {
      throw size.fault("it claims " + stored + " entries, more than a matrix can hold");
    }
    long line = size.line();
    size.endLine();
    return new MarketHeader(
        coordinate, field, symmetry, (int) height, (int) width, (int) stored, line);
  }

  /** The banner's line, from its second word. */
  private static MarketScanner banner(Path file, MarketText text) throws IOException {
    for (long line = 1; ; line++) {
      MarketScanner scanner = nextLine(file, text, line, "the %%MatrixMarket banner");
      String word = lower(scanner.word());
      if (word.equals("%%matrixmarket") || word.equals("%matrixmarket")) {
        return scanner;
      }
      if (!word.isEmpty() && !word.startsWith("%")) {
        throw scanner.fault("the %%MatrixMarket banner is missing");
      }
    }
  }

  private static MarketScanner nextLine(Path file, MarketText text, long line, String wanted)
      throws IOException {
    MarketText.Lines lines = text.next(1);
    if (lines == null) {
      throw MarketScanner.fault(file, Math.max(1, line - 1), "the file ends before " + wanted);
    }
    return new MarketScanner(file, lines, line);
  }

  private static boolean isCoordinate(MarketScanner banner) throws ArrayFileException {
    String word = banner.word();
    return switch (lower(word)) {
      case "coordinate" -> true;
      case "array" -> false;
      default -> throw unknown(banner, "layout", word, "coordinate or array");
    };
  }

  private static Field field(MarketScanner banner) throws ArrayFileException {
    String word = banner.word();
    return switch (lower(word)) {
      case "real", "double" -> Field.REAL;
      // SciPy writes the second, which the specification lacks.
      case "integer", "unsigned-integer" -> Field.INTEGER;
      case "complex" -> Field.COMPLEX;
      case "pattern" -> Field.PATTERN;
      default -> throw unknown(banner, "field", word, "real, double, integer, complex or pattern");
    };
  }

  private static Symmetry symmetry(MarketScanner banner) throws ArrayFileException {
    String word = banner.word();
    return switch (lower(word)) {
      case "general" -> Symmetry.GENERAL;
      case "symmetric" -> Symmetry.SYMMETRIC;
      case "skew-symmetric" -> Symmetry.SKEW;
      case "hermitian" -> Symmetry.HERMITIAN;
      default ->
          throw unknown(
              banner, "symmetry", word, "general, symmetric, skew-symmetric or hermitian");
    };
  }

  private static ArrayFileException unknown(
      MarketScanner banner, String name, String word, String choices) {
    return banner.fault("the " + name + " " + MarketScanner.quoted(word) + " is not " + choices);
  }

  private static String lower(String word) {
    return word.toLowerCase(Locale.ROOT);
  }
}

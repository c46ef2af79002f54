package dev.lockstep.p3l;

/**
 * A place in a program's text, at which an error can be reported.
 *
 * @param text whose lines end in line feeds
 */
record Place(String file, String text, int offset) {
  /** Of a long line, so much is shown on each side. */
  private static final int CONTEXT = 100;

  Place at(int other) {
    return new Place(file, text, other);
  }

  int line() {
    return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
  }

  P3lException error(String format, Object... values) {
    int start = text.lastIndexOf('\n', offset - 1) + 1;
    int end = text.indexOf('\n', offset) < 0 ? text.length() : text.indexOf('\n', offset);
    int column = 1 + text.codePointCount(start, offset);
    int from = Math.max(start, offset - CONTEXT);
    String message =
        "%s:%d:%d: %s\n%s\n%s^"
            .formatted(
                file,
                line(),
                column,
                format.formatted(values),
                text.substring(from, Math.min(end, offset + CONTEXT)),
                text.substring(from, offset).replaceAll("[^\t]", " "));
    return new P3lException(message.replaceAll("[\\p{Cc}&&[^\n\t]]", "?"), line(), column);
  }
}

package dev.lockstep.gpu.run;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers of bytes, as people read and write them. */
final class Sizes {
  private static final String PREFIXES = "kmgt";
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) *([kmgt]?)i?b?");

  private Sizes() {}

  static String text(double bytes) {
    int steps = Math.clamp(Math.getExponent(bytes) / 10, 0, PREFIXES.length());
    return steps == 0
        ? (long) bytes + " bytes"
        : String.format(
            Locale.ROOT, "%.1f %CB", Math.scalb(bytes, -10 * steps), PREFIXES.charAt(steps - 1));
  }

  static String text(long bytes) {
    return text((double) bytes);
  }

  static long parse(String text) {
    Matcher size = SIZE.matcher(text);
    if (!size.matches()) {
      throw new IllegalArgumentException("'" + text + "' is no size, such as 512m or 8g");
    }
    int steps = size.group(2).isEmpty() ? 0 : PREFIXES.indexOf(size.group(2)) + 1;
    return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * steps);
  }
}

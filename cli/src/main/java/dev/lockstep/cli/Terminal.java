package dev.lockstep.cli;

import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.Locale;

/** Text for people. */
final class Terminal {
  private Terminal() {}

  /** On one line, and with nothing that a terminal would take as a command. */
  static String plain(String text) {
    return text.replaceAll("\\s*\\R\\s*", " ").replaceAll("\\p{Cc}", "?");
  }

  /** The launcher knows, since Java can ask only about input and output together. */
  static boolean showsErrors() {
    return Boolean.getBoolean("lockstep.terminal");
  }

  static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  /** A single value, with all its digits. */
  static String exact(NdArray value) {
    return switch (value.dtype()) {
      case BOOL -> Boolean.toString(value.getBoolean());
      case F32 -> Float.toString((float) value.getDouble());
      case F64 -> Double.toString(value.getDouble());
      default -> Long.toString(value.getLong());
    };
  }

  static String describe(NdArray array) {
    return array.dtype() + " " + Arrays.toString(array.shape());
  }
}

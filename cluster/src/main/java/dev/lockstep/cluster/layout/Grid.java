package dev.lockstep.cluster.layout;

import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Processors in rows and columns, numbered row by row. */
public record Grid(int rows, int columns) implements Serializable {
  /** As near to a square as the count allows, and no taller than wide. */
  public static Grid squarest(int processors) {
    int rows = (int) Math.sqrt(processors);
    while (processors % rows != 0) {
      rows--;
    }
    return new Grid(rows, processors / rows);
  }

  /** From text such as {@code 4x16}, or else null. */
  public static @Nullable Grid parse(String text) {
    Matcher both = Pattern.compile("([1-9]\\d{0,4})[x×]([1-9]\\d{0,4})").matcher(text);
    return both.matches()
        ? new Grid(Integer.parseInt(both.group(1)), Integer.parseInt(both.group(2)))
        : null;
  }

  public long size() {
    return (long) rows * columns;
  }

  @Override
  public String toString() {
    return rows + "x" + columns;
  }
}

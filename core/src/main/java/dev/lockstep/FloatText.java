package dev.lockstep;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** A finite float split at its decimal point and exponent, so that a column of them lines up. */
record FloatText(String whole, String fraction, int exponent) {
  private static final int PRECISION = 8;

  /** With every digit that is needed to read the same value back. */
  static String alone(double value, boolean single) {
    if (!Double.isFinite(value)) {
      return special(value);
    }
    double size = Math.abs(value);
    boolean scientific = size != 0 && (size < 1e-4 || size >= (single ? 1e6 : 1e16));
    FloatText text = of(value, single, scientific, Integer.MAX_VALUE / 2);
    if (scientific) {
      return text.whole + (text.fraction.isEmpty() ? "" : "." + text.fraction) + text.power(2);
    }
    return text.whole + "." + (text.fraction.isEmpty() ? "0" : text.fraction);
  }

  /** In one notation and one width. */
  static List<String> aligned(double[] values, boolean single) {
    DoubleSummaryStatistics sizes =
        Arrays.stream(values)
            .filter(v -> v != 0 && Double.isFinite(v))
            .map(Math::abs)
            .summaryStatistics();
    boolean scientific =
        sizes.getMax() >= (single ? 1e6 : 1e8)
            || sizes.getMin() < (single ? 1e-4f : 1e-4)
            || sizes.getMax() / sizes.getMin() > 1000;
    List<FloatText> finite =
        Arrays.stream(values)
            .filter(Double::isFinite)
            .mapToObj(v -> of(v, single, scientific, PRECISION))
            .toList();
    int fraction = widest(finite.stream().map(FloatText::fraction).toList());
    int power =
        Math.max(
            2,
            widest(
                finite.stream().map(text -> Integer.toString(Math.abs(text.exponent))).toList()));
    List<String> cells = new ArrayList<>();
    int next = 0;
    for (double value : values) {
      if (Double.isFinite(value)) {
        // In scientific notation, a short number is filled out with its true digits.
        FloatText text =
            scientific ? split(value, rounded(value, fraction), true) : finite.get(next++);
        String padding = (scientific ? "0" : " ").repeat(fraction - text.fraction.length());
        cells.add(
            text.whole + "." + text.fraction + padding + (scientific ? text.power(power) : ""));
      } else {
        cells.add(special(value));
      }
    }
    int width = widest(cells);
    cells.replaceAll(cell -> rightAligned(cell, width));
    return cells;
  }

  static int widest(List<String> cells) {
    return cells.stream().mapToInt(String::length).max().orElse(0);
  }

  static String rightAligned(String cell, int width) {
    return " ".repeat(width - cell.length()) + cell;
  }

  private static FloatText of(double value, boolean single, boolean scientific, int precision) {
    double size = Math.abs(value);
    BigDecimal digits =
        new BigDecimal(single ? Float.toString((float) size) : Double.toString(size))
            .stripTrailingZeros();
    if (scientific && digits.precision() > precision + 1) {
      digits = rounded(value, precision);
    } else if (!scientific && digits.scale() > precision) {
      digits = new BigDecimal(size).setScale(precision, RoundingMode.HALF_EVEN);
    }
    return split(value, digits, scientific);
  }

  private static BigDecimal rounded(double value, int decimals) {
    return new BigDecimal(Math.abs(value))
        .round(new MathContext(decimals + 1, RoundingMode.HALF_EVEN));
  }

  private static FloatText split(double value, BigDecimal digits, boolean scientific) {
    int exponent = scientific && value != 0 ? digits.precision() - digits.scale() - 1 : 0;
    String[] parts =
        (digits.movePointLeft(exponent).stripTrailingZeros().toPlainString() + ".")
            .split("\\.", -1);
    return new FloatText((Math.copySign(1, value) < 0 ? "-" : "") + parts[0], parts[1], exponent);
  }

  private String power(int width) {
    String digits = Integer.toString(Math.abs(exponent));
    return (exponent < 0 ? "e-" : "e+") + "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  private static String special(double value) {
    return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }
}

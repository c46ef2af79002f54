package dev.lockstep.cli;

import dev.lockstep.cluster.Scaling;
import dev.lockstep.cluster.count.Counts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.DoubleToIntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws time, speed-up and efficiency against the number of processors, side by side. */
final class ScalePlot {
  private static final int WIDTH = 260;
  private static final int HEIGHT = 200;
  private static final int MARGIN = 60;

  private ScalePlot() {}

  static String svg(List<Scaling.Point> points) {
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11">
    <rect width="100%%" height="100%%" fill="white"/>
    %s%s%s</svg>
    """
        .formatted(
            3 * (WIDTH + MARGIN) + MARGIN / 2,
            HEIGHT + 3 * MARGIN / 2,
            panel(
                0,
                "predicted time",
                points,
                Scaling.Point::seconds,
                seconds -> Counts.time(seconds * 1e9)),
            panel(1, "speed-up", points, Scaling.Point::speedUp, ScalePlot::number),
            panel(
                2,
                "efficiency",
                points,
                Scaling.Point::efficiency,
                share -> number(100 * share) + "%"));
  }

  private static String number(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().round(new MathContext(3)).toPlainString();
  }

  /** Both axes are logarithmic. */
  private static String panel(
      int place,
      String title,
      List<Scaling.Point> points,
      ToDoubleFunction<Scaling.Point> value,
      DoubleFunction<String> label) {
    double[] powers =
        points.stream().mapToDouble(value).map(each -> Math.log10(Math.max(each, 1e-12))).toArray();
    int least = (int) Math.floor(Arrays.stream(powers).min().orElseThrow());
    int decades = Math.max(1, (int) Math.ceil(Arrays.stream(powers).max().orElseThrow()) - least);
    IntUnaryOperator x = index -> index * WIDTH / Math.max(1, powers.length - 1);
    DoubleToIntFunction y = power -> (int) Math.round(HEIGHT * (1 - (power - least) / decades));
    StringBuilder svg =
        new StringBuilder(
            "<g transform=\"translate(%d %d)\">\n"
                .formatted(MARGIN + place * (WIDTH + MARGIN), MARGIN / 2));
    svg.append(text(WIDTH / 2, -12, "middle", title))
        .append(text(WIDTH / 2, HEIGHT + 36, "middle", "processors"));
    for (int power = least; power <= least + decades; power++) {
      svg.append("<path d=\"M0 %dh%d\" stroke=\"#ddd\"/>".formatted(y.applyAsInt(power), WIDTH))
          .append(text(-6, y.applyAsInt(power) + 4, "end", label.apply(Math.pow(10, power))));
    }
    for (int i = 0; i < powers.length; i += Math.ceilDiv(powers.length, 5)) {
      svg.append(
          text(
              x.applyAsInt(i),
              HEIGHT + 18,
              "middle",
              Integer.toString(points.get(i).processors())));
    }
    String line =
        IntStream.range(0, powers.length)
            .mapToObj(i -> x.applyAsInt(i) + "," + y.applyAsInt(powers[i]))
            .collect(Collectors.joining(" "));
    return svg
        + "<polyline points=\"%s\" fill=\"none\" stroke=\"#1f5fa8\" stroke-width=\"2\"/></g>\n"
            .formatted(line);
  }

  private static String text(int x, int y, String anchor, String text) {
    return "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n".formatted(x, y, anchor, text);
  }
}

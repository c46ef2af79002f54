package dev.lockstep.conformance;

import static dev.lockstep.Lockstep.where;

import dev.lockstep.Combiner;
import dev.lockstep.NdArray;
import dev.lockstep.Window;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** A window's reductions, beside their meaning in plain Java. */
@SuppressWarnings("ImmutableEnumChecker") // Lambdas without state.
enum WindowFold {
  SUM(Window::sum, w -> Arrays.stream(w).sum()),
  MEAN(Window::mean, WindowFold::mean),
  MIN(Window::min, w -> Arrays.stream(w).min().orElseThrow()),
  MAX(Window::max, w -> Arrays.stream(w).max().orElseThrow()),
  ANY(Window::any, w -> Arrays.stream(w).anyMatch(v -> v != 0) ? 1 : 0),
  ALL(Window::all, w -> Arrays.stream(w).allMatch(v -> v != 0) ? 1 : 0),
  VAR(Window::var, w -> variance(w, 0)),
  NANSUM(Window::nansum, w -> Arrays.stream(numbers(w)).sum()),
  NANMEAN(Window::nanmean, w -> mean(numbers(w))),
  NANMIN(Window::nanmin, w -> Arrays.stream(numbers(w)).min().orElse(Double.NaN)),
  NANMAX(Window::nanmax, w -> Arrays.stream(numbers(w)).max().orElse(Double.NaN)),
  NANSTD(w -> w.nanstd(1), w -> Math.sqrt(variance(numbers(w), 1))),
  FIRST(w -> w.reduce(Combiner.FIRST), w -> w[0]),
  /** It does not commute, and it captures a value. */
  LAST_ABOVE(
      w -> lastAbove(w, 60),
      w ->
          Arrays.stream(w).reduce((a, b) -> b > 60 ? b : a).stream()
              .map(v -> v > 60 ? v : Double.NaN)
              .sum()),
  MEDIAN(Window::median, WindowFold::median);

  final Function<Window, NdArray> actual;
  final ToDoubleFunction<double[]> expected;

  WindowFold(Function<Window, NdArray> actual, ToDoubleFunction<double[]> expected) {
    this.actual = actual;
    this.expected = expected;
  }

  private static NdArray lastAbove(Window window, double limit) {
    NdArray last = window.reduce(Double.NaN, (a, b) -> b > limit ? b : a > limit ? a : Double.NaN);
    return where(last.gt(limit), last, Double.NaN);
  }

  private static double[] numbers(double[] window) {
    return Arrays.stream(window).filter(v -> !Double.isNaN(v)).toArray();
  }

  private static double mean(double[] window) {
    return Arrays.stream(window).sum() / window.length;
  }

  private static double variance(double[] window, int ddof) {
    double mean = mean(window);
    return window.length <= ddof
        ? Double.NaN
        : Arrays.stream(window).map(v -> (v - mean) * (v - mean)).sum() / (window.length - ddof);
  }

  private static double median(double[] window) {
    double[] sorted = Arrays.stream(window).sorted().toArray();
    int count = sorted.length;
    return Double.isNaN(sorted[count - 1])
        ? Double.NaN
        : (sorted[count / 2] + sorted[(count - 1) / 2]) / 2;
  }
}

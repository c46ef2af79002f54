package dev.lockstep.cli.papers;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One value in a paper, beside ours.
 *
 * @param right what the print should be, or what follows from it
 */
public record Figure(
    String name, String printed, String right, String predicted, String counted, String remark) {
  public static final String NONE = "-";

  /** Which of a trial's two lists of events to look at. */
  @FunctionalInterface
  interface Side extends Function<Trial, Events> {}

  /** The same measure is taken of the prediction and of the count. */
  static Figure of(String name, Object printed, Function<Side, Object> measure) {
    return new Figure(
        name,
        text(printed),
        text(printed),
        text(measure.apply(Trial::predicted)),
        text(measure.apply(Trial::counted)),
        "");
  }

  static Figure of(String name, Object printed, Trial trial, Function<Events, Object> measure) {
    return of(name, printed, side -> measure.apply(side.apply(trial)));
  }

  /** One that only the data can give. */
  static Figure ofData(String name, Object printed, Object counted) {
    return new Figure(name, text(printed), text(printed), NONE, text(counted), "");
  }

  /** The paper implies it without printing it. */
  Figure derived() {
    return new Figure(name, NONE, right, predicted, counted, remark);
  }

  Figure printedAs(Object other, String why) {
    return new Figure(name, text(other), right, predicted, counted, why);
  }

  Figure noting(String note) {
    return new Figure(name, printed, right, predicted, counted, note);
  }

  private static String text(Object value) {
    return switch (value) {
      case Number number -> String.format(Locale.ROOT, "%,d", Math.round(number.doubleValue()));
      case NdArray array ->
          Arrays.stream(array.astype(DType.I64).toLongArray())
              .mapToObj(Long::toString)
              .collect(Collectors.joining(" "));
      default -> value.toString();
    };
  }
}

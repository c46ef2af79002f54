package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Picks the cheapest of several ways, and remembers the losers for {@code explain}. */
public final class Chooser {
  private final List<Decision> decisions = new ArrayList<>();
  private final Target target;

  Chooser(Target target) {
    this.target = target;
  }

  Target target() {
    return target;
  }

  boolean isForDevice() {
    return target == Target.DEVICE;
  }

  /** One way to do something, with any remark to show if it wins. */
  public record Option<T>(String name, Cost cost, T value, String remark) {
    public Option(String name, Cost cost, T value) {
      this(name, cost, value, "");
    }
  }

  /**
   * A choice that was made about an array.
   *
   * @param options cheapest first
   */
  public record Decision(String question, Shape shape, List<? extends Option<?>> options) {}

  /** Of equal options, the first wins. */
  <T> T choose(String question, Shape shape, List<Option<T>> options) {
    List<Option<T>> ranked =
        ranked(
            options.stream()
                .map(each ->
                    new Option<>(
                        each.name(), target.priced(each.cost()), each.value(), each.remark()))
                .toList());
    decisions.add(new Decision(question, shape, ranked));
    return ranked.getFirst().value();
  }

  /** Cheapest first. */
  public static <T> List<Option<T>> ranked(List<Option<T>> options) {
    List<Option<T>> ranked = new ArrayList<>(options);
    ranked.sort(Comparator.comparingDouble(option -> option.cost().nanos()));
    return ranked;
  }

  List<Decision> decisions() {
    return List.copyOf(decisions);
  }
}

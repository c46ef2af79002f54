package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.cost.Network;
import dev.lockstep.cluster.cost.Rates;
import dev.lockstep.cluster.layout.Grid;
import dev.lockstep.graph.Windowing;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user has settled about a machine and its programs.
 *
 * @param optimises whether needless movement is removed
 * @param mayUseFewer whether the cost model may leave processors idle
 */
public record Options(
    Network network,
    Rates rates,
    Map<Choice, String> forced,
    boolean optimises,
    boolean mayUseFewer)
    implements Serializable {
  /** Siegel's §8 names for some layouts and products together. */
  private static final Map<String, List<String>> FORMS =
      Map.of(
          "uncoupled", List.of("layout=stripes", "product=broadcast"),
          "coupled", List.of("layout=columns", "product=depth"),
          "hybrid", List.of("layout=hybrid", "product=broadcast"),
          "partitioned", List.of("layout=rectangles", "product=broadcast"));

  public static Options of(Network network, Rates rates) {
    return new Options(network, rates, Map.of(), true, false);
  }

  /** From {@code NETWORK:PROCESSORS}, and then any settings after commas. */
  public static Options parse(String text) {
    List<String> parts = List.of(plain(text).split(",", -1));
    String[] machine = parts.getFirst().split(":", -1);
    if (machine.length != 2) {
      throw new IllegalArgumentException(
          "a machine is NETWORK:PROCESSORS, as in mesh:256, not '%s'".formatted(parts.getFirst()));
    }
    return of(Network.of(machine[0], machine[1]), Rates.CLUSTER)
        .with(parts.subList(1, parts.size()));
  }

  /** The same settings for another machine, if they suit it. */
  public Options on(Network other) {
    return new Options(other, rates, Map.of(), optimises, mayUseFewer)
        .with(forced.entrySet().stream().map(Object::toString).toList());
  }

  /** The one forced method that takes a window whole, and so must be known when that is built. */
  public @Nullable Windowing windowing() {
    return "sequential".equals(forced.get(Choice.WINDOW)) ? Windowing.SEQUENTIAL : null;
  }

  /** Each setting is {@code NAME=VALUE}. */
  public Options with(List<String> settings) {
    Options options = this;
    for (String setting : settings) {
      String[] sides = plain(setting).split("=", 2);
      options = options.with(sides[0], sides.length > 1 ? sides[1] : "");
    }
    return options;
  }

  private static String plain(String text) {
    return text.toLowerCase(Locale.ROOT).replace(" ", "");
  }

  private Options with(String name, String value) {
    return switch (name) {
      case "costs" -> new Options(network, Rates.of(value), forced, optimises, mayUseFewer);
      case "optimiser", "optimizer" ->
          new Options(
              network,
              rates,
              forced,
              among(name, value, List.of("on", "off")).equals("on"),
              mayUseFewer);
      case "processors" ->
          new Options(
              network,
              rates,
              forced,
              optimises,
              among(name, value, List.of("all", "best")).equals("best"));
      case "forms" ->
          with(
              Objects.requireNonNull(
                  FORMS.get(among(name, value, FORMS.keySet().stream().sorted().toList()))));
      default -> forcing(name, value);
    };
  }

  private Options forcing(String name, String value) {
    List<String> names =
        Stream.concat(
                Stream.of(Choice.values()).map(Choice::toString),
                Stream.of("forms", "costs", "optimiser", "processors"))
            .toList();
    Choice choice = Choice.valueOf(among("a setting", name, names).toUpperCase(Locale.ROOT));
    Map<Choice, String> more = new HashMap<>(forced);
    more.put(
        choice,
        choice.allows(value)
            ? value
            : among(
                name,
                value,
                choice == Choice.HALO ? List.of("the numbers from 1 to 64") : choice.values));
    Grid grid = Grid.parse(value);
    if (grid != null && grid.size() != network.nodes()) {
      throw new IllegalArgumentException(
          "the layout %s needs %d processors, and the machine has %d"
              .formatted(value, grid.size(), network.nodes()));
    }
    if (choice == Choice.EMBEDDING && !(network instanceof Network.Hypercube)) {
      throw new IllegalArgumentException(
          "only a hypercube has a choice of embedding, and this is a " + network);
    }
    return new Options(network, rates, Map.copyOf(more), optimises, mayUseFewer);
  }

  private static String among(String name, String value, List<String> allowed) {
    if (!allowed.contains(value)) {
      throw new IllegalArgumentException(
          "%s is one of %s, not '%s'".formatted(name, String.join(", ", allowed), value));
    }
    return value;
  }
}

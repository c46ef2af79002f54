package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.cost.Embedding;
import dev.lockstep.cluster.cost.Meter;
import dev.lockstep.cluster.cost.Network;
import dev.lockstep.cluster.layout.Grid;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Layouts;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Chooser;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.plan.Cost;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The processors and the choices that one lowering is for. It notes which other choices were open.
 */
final class Target {
  private static final double NEARLY = 0.85;
  private static final int CHANNELS = 4;

  final Options options;
  final int processors;
  final Layouts layouts;
  final Meter meter;
  final Map<Choice, String> chosen;

  /** The values that would have made a difference. */
  final Map<Choice, Set<String>> open = new EnumMap<>(Choice.class);

  private final Map<Shape, Layout> usual = new LinkedHashMap<>();

  Target(Options options, int processors, Map<Choice, String> chosen) {
    this.options = options;
    this.processors = processors;
    this.layouts = new Layouts(processors);
    this.chosen = chosen;
    boolean isCube = options.network() instanceof Network.Hypercube && processors > 2;
    Embedding embedding =
        Embedding.valueOf(
            ask(Choice.EMBEDDING, isCube ? Choice.EMBEDDING.values : List.of())
                .toUpperCase(Locale.ROOT));
    this.meter = new Meter(options.network(), embedding, processors, options.rates());
  }

  String ask(Choice choice, List<String> worthTrying) {
    if (!worthTrying.isEmpty() && !isForced(choice)) {
      open.computeIfAbsent(choice, _ -> new LinkedHashSet<>()).addAll(worthTrying);
    }
    return options
        .forced()
        .getOrDefault(choice, chosen.getOrDefault(choice, choice.values.getFirst()));
  }

  boolean isForced(Choice choice) {
    return options.forced().containsKey(choice);
  }

  String layoutName() {
    return ask(Choice.LAYOUT, List.of());
  }

  /**
   * A scalar is on every processor, and an array lines up with an earlier one that is a little
   * larger.
   */
  Layout layoutOf(Shape shape) {
    Layout layout = usual.get(shape);
    if (layout == null) {
      layout =
          shape.size() <= 1
              ? Layout.everywhere(shape)
              : usual.values().stream()
                  .filter(other -> other.isInPieces() && isNearly(shape, other.shape()))
                  .findFirst()
                  .map(other -> other.cropped(Box.whole(shape)))
                  .orElseGet(() -> spread(shape, layoutName()));
      usual.put(shape, layout);
    }
    return layout;
  }

  private static boolean isNearly(Shape shape, Shape larger) {
    return shape.rank() == larger.rank()
        && IntStream.range(0, shape.rank())
            .allMatch(axis ->
                shape.extent(axis) <= larger.extent(axis)
                    && shape.extent(axis) >= NEARLY * (double) larger.extent(axis));
  }

  /** The same, but with no processor's blocks apart along an axis. */
  Layout blocksOf(Shape shape) {
    return shape.size() <= 1
        ? Layout.of(shape, Layout.atRoot(shape).pieces(), 1)
        : List.of("cyclic", "replicated").contains(layoutName())
            ? layouts.stripes(shape)
            : layoutOf(shape);
  }

  /** The same, for merging along some axes, across which the blocks must line up. */
  Layout blocksAcross(Shape shape, List<Integer> axes) {
    return layoutName().equals("hybrid") && !axes.equals(List.of(shape.rank() - 1))
        ? layouts.stripes(shape)
        : blocksOf(shape);
  }

  /** Its rows and columns are its first two axes, and a user who names a layout means those. */
  private static boolean isPicture(Shape shape) {
    return (shape.rank() == 2 || (shape.rank() == 3 && shape.extent(2) <= CHANNELS))
        && Math.min(shape.extent(0), shape.extent(1)) > 1;
  }

  private @Nullable Grid gridOf(String name) {
    return name.equals("squares")
        ? Grid.squarest(processors)
        : name.equals("stripes") ? new Grid(processors, 1) : Grid.parse(name);
  }

  private Layout spread(Shape shape, String name) {
    Map<String, Supplier<Layout>> ways = new LinkedHashMap<>();
    ways.put("squares", () -> layouts.squares(shape));
    ways.put("stripes", () -> layouts.stripes(shape));
    ways.put("rectangles", () -> layouts.rectangles(shape));
    ways.put("partitioned", () -> layouts.partitioned(shape));
    ways.put("hybrid", () -> layouts.hybrid(shape));
    ways.put("cyclic", () -> layouts.cyclic(shape));
    ways.put("replicated", () -> Layout.everywhere(shape));
    ways.put("columns", () -> layouts.along(shape, shape.rank() - 1));
    Grid grid = gridOf(name);
    Layout layout =
        isForced(Choice.LAYOUT) && isPicture(shape) && grid != null
            ? Layouts.on(shape, grid, 0, 1)
            : ways.getOrDefault(
                    name, () -> layouts.on(shape, Objects.requireNonNull(Grid.parse(name))))
                .get();
    if (chosen.isEmpty() && !isForced(Choice.LAYOUT)) {
      List<Layout> known = new ArrayList<>(List.of(layout));
      for (String other : List.of("stripes", "rectangles", "partitioned", "hybrid")) {
        Layout instead = Objects.requireNonNull(ways.get(other)).get();
        if (known.stream().noneMatch(instead::placesAs)) {
          known.add(instead);
          ask(Choice.LAYOUT, List.of(other));
        }
      }
    }
    return layout;
  }

  /** The forced way if it is among these, and otherwise the cheapest. */
  <T> Option<T> cheapest(
      Choice choice,
      SequencedMap<String, Supplier<T>> ways,
      Function<T, List<? extends Phase>> phases) {
    String forced = options.forced().getOrDefault(choice, "");
    List<String> names = ways.containsKey(forced) ? List.of(forced) : List.copyOf(ways.keySet());
    List<Option<T>> all = new ArrayList<>();
    for (String name : names) {
      T way = Objects.requireNonNull(ways.get(name)).get();
      all.add(
          new Option<>(
              name,
              Cost.ofNanos(names.size() == 1 ? 0 : meter.expected(phases.apply(way)).nanos()),
              way));
    }
    return Chooser.ranked(all).getFirst();
  }
}

package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.cost.Meter;
import dev.lockstep.cluster.cost.Prediction;
import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.layout.Grid;
import dev.lockstep.cluster.spmd.Spmd;
import dev.lockstep.graph.Program;
import dev.lockstep.plan.Chooser;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.plan.Cost;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A program as the cost model has placed it on a machine. It tries one choice at a time, lowering
 * the whole program for each value that could make a difference.
 */
public final class Placed {
  private static final int DEEPEST = 25;

  private final Target target;
  private final long turns;
  private final Spmd spmd;
  private final Prediction prediction;
  private final List<String> decisions = new ArrayList<>();

  private Placed(Program program, Target target, Residence residence) {
    this.target = target;
    this.turns = residence.turns();
    this.spmd = Lowering.lower(program, target, residence);
    this.prediction = new Prediction(target.meter);
  }

  public static Placed of(Program given, Options options, Residence residence) {
    Program program = forced(given, options);
    int nodes = options.network().nodes();
    boolean hasGrid = Grid.parse(options.forced().getOrDefault(Choice.LAYOUT, "")) != null;
    List<Option<Placed>> counts = new ArrayList<>();
    for (int count = nodes;
        count == nodes
            || (count >= residence.fewestProcessors() && options.mayUseFewer() && !hasGrid);
        count /= 2) {
      counts.add(of(program, options, count, residence).option(Integer.toString(count)));
    }
    return cheapest("processors", counts, List.of());
  }

  private static Placed of(Program program, Options options, int processors, Residence residence) {
    Placed first = new Placed(program, new Target(options, processors, Map.of()), residence);
    Placed best = first;
    for (Choice choice : Choice.values()) {
      List<Option<Placed>> tried = new ArrayList<>(List.of(best.option(choice.values.getFirst())));
      for (String value : first.worthTrying(choice)) {
        if (!value.equals(choice.values.getFirst())) {
          Map<Choice, String> chosen = new HashMap<>(best.target.chosen);
          chosen.put(choice, value);
          tried.add(
              new Placed(program, new Target(options, processors, chosen), residence)
                  .option(value));
        }
      }
      best = cheapest(choice.toString(), tried, List.copyOf(best.decisions));
    }
    return best;
  }

  /** A halo whose depth divides the turns leaves none over. */
  private Set<String> worthTrying(Choice choice) {
    Set<String> values = new LinkedHashSet<>(target.open.getOrDefault(choice, Set.of()));
    if (choice == Choice.HALO && !values.isEmpty() && turns != Prediction.NOMINAL_TURNS) {
      IntStream.rangeClosed(2, DEEPEST)
          .filter(depth -> turns % depth == 0)
          .mapToObj(Integer::toString)
          .forEach(values::add);
    }
    return values;
  }

  /** Loading is left out, since it would hide the program's own costs. */
  private Option<Placed> option(String name) {
    return new Option<>(
        name,
        Cost.ofNanos(prediction.nanos(spmd.instructions(), loop -> loop.repeats(turns), false)),
        this);
  }

  private static Placed cheapest(
      String question, List<Option<Placed>> options, List<String> earlier) {
    List<Option<Placed>> ranked = Chooser.ranked(options);
    Placed best = ranked.getFirst().value();
    if (best.decisions.isEmpty()) {
      best.decisions.addAll(earlier);
    }
    if (options.size() > 1) {
      best.decisions.add(
          ranked.stream()
              .map(each -> each.name() + " (" + Counts.time(each.cost().nanos()) + ")")
              .collect(Collectors.joining(" over ", "for " + question + ", chose ", "")));
    }
    return best;
  }

  public Spmd spmd() {
    return spmd;
  }

  public Meter meter() {
    return target.meter;
  }

  public Prediction prediction() {
    return prediction;
  }

  /** What the cost model chose, from which the same placement follows at once. */
  public record Recipe(int processors, Map<Choice, String> chosen) implements Serializable {}

  public Recipe recipe() {
    return new Recipe(target.processors, target.chosen);
  }

  public static Placed again(Program program, Options options, Residence residence, Recipe recipe) {
    return new Placed(
        forced(program, options),
        new Target(options, recipe.processors(), recipe.chosen()),
        residence);
  }

  private static Program forced(Program program, Options options) {
    return options.forced().containsKey(Choice.PRODUCT) ? TinyProducts.restored(program) : program;
  }

  public String explain(String engine) {
    return Listing.of(this, engine, decisions);
  }
}

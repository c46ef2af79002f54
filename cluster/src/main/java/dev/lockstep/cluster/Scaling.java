package dev.lockstep.cluster;

import dev.lockstep.cluster.cost.Network;
import dev.lockstep.cluster.lower.Options;
import dev.lockstep.cluster.sim.Forecast;
import dev.lockstep.cluster.sim.Recorder;
import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Predicts how a program's time changes with the number of processors, without running its data.
 */
public final class Scaling {
  /**
   * The prediction for one machine.
   *
   * @param loadingSeconds to bring each evaluation's inputs from the root and its results back
   * @param speedUp over one processor, without that
   */
  public record Point(int processors, double seconds, double loadingSeconds, double speedUp) {
    public double efficiency() {
      return speedUp / processors;
    }
  }

  /**
   * Lowering takes time in proportion to the processors, so larger machines keep the choices of
   * this one.
   */
  private static final int MOST_SEARCHED = 2048;

  private static final int MAX_CAUSES = 16;

  private final Recorder recorder = new Recorder();

  /** One that has noted nothing yet. */
  public Scaling() {}

  /**
   * Notes what {@code program} evaluates. Results that it reads are computed on the CPU if that is
   * quick, and {@code ArrayFiles} writes nothing.
   *
   * @return false if it was stopped, where it read a result that would have taken long
   */
  public boolean follow(Callable<?> program) throws Exception {
    try {
      Settings.calling(recorder, program::call);
      return true;
    } catch (Exception | Recorder.TooCostly e) {
      // Reflection and skeletons both wrap what a program throws.
      if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
          .limit(MAX_CAUSES)
          .anyMatch(Recorder.TooCostly.class::isInstance)) {
        return false;
      }
      throw e;
    }
  }

  /** How many evaluations it has noted. */
  public long evaluations() {
    return recorder.runs().values().stream().mapToLong(count -> count).sum();
  }

  /**
   * For each power of two up to {@code most}. A loop with a condition is taken to run 48 turns.
   *
   * @param network with any settings after commas, as in {@code mesh,costs=maspar}
   */
  public List<Point> on(String network, int most) {
    List<String> parts = List.of(network.split(",", -1));
    if (parts.getFirst().contains(":") || network.matches("(?i).*layout=\\d.*")) {
      throw new IllegalArgumentException(
          "scaling tries many sizes, so neither its network nor its layout can have one: "
              + network);
    }
    Options largest =
        Options.parse(
                parts.getFirst()
                    + ":"
                    + (most < 1 || most > Network.MOST_NODES ? most : Integer.highestOneBit(most)))
            .with(parts.subList(1, parts.size()));
    List<Options> machines =
        IntStream.iterate(1, count -> count <= most, count -> 2 * count)
            .mapToObj(count -> largest.on(Options.parse(parts.getFirst() + ":" + count).network()))
            .toList();
    double[] nanos = new double[machines.size()];
    double[] loading = new double[machines.size()];
    recorder
        .runs()
        .forEach((run, times) -> {
          List<Forecast> forecasts = forecasts(run, machines);
          for (int i = 0; i < nanos.length; i++) {
            nanos[i] += forecasts.get(i).nanos() * (double) times;
            loading[i] += forecasts.get(i).loadingNanos() * (double) times;
          }
        });
    return IntStream.range(0, nanos.length)
        .mapToObj(i ->
            new Point(
                1 << i, nanos[i] / 1e9, loading[i] / 1e9, nanos[i] == 0 ? 1 : nanos[0] / nanos[i]))
        .toList();
  }

  /** The seconds on one machine, such as {@code crossbar:1000,costs=spark}, without loading. */
  public double secondsOn(String machine) {
    Options options = Options.parse(machine);
    return recorder.runs().entrySet().stream()
        .mapToDouble(
            run -> Forecast.of(run.getKey(), options).nanos() * (double) run.getValue() / 1e9)
        .sum();
  }

  private static List<Forecast> forecasts(Recorder.Run run, List<Options> machines) {
    List<Forecast> searched =
        machines.parallelStream()
            .filter(machine -> machine.network().nodes() <= MOST_SEARCHED)
            .map(machine -> Forecast.of(run, machine))
            .toList();
    Stream<Forecast> larger =
        machines.subList(searched.size(), machines.size()).parallelStream()
            .map(machine -> searched.getLast().on(run, machine));
    return Stream.concat(searched.stream(), larger.toList().stream()).toList();
  }
}

package dev.lockstep.bench;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Times a job by the yardstick's protocol. */
final class Timing {
  /** With the run that is under way, this stays inside the three seconds that are allowed. */
  private static final double WARM_UP_SECONDS = 2.8;

  // As on the peers' side.
  private static final double BUDGET_SECONDS = 0.5;
  private static final int MIN_RUNS = 3;
  private static final int MAX_RUNS = 1000;

  private Timing() {}

  /** The median seconds of a run, after warming up. */
  static double warmMedian(Runnable run) {
    return warmMedian(run, System.nanoTime());
  }

  /** The same when warming up began at the time {@code firstRun}. */
  static double warmMedian(Runnable run, long firstRun) {
    return median(run, WARM_UP_SECONDS - secondsSince(firstRun));
  }

  /** The same after a warm-up of so many seconds. */
  static double median(Runnable run, double warmUp) {
    for (long start = System.nanoTime(); secondsSince(start) < warmUp; ) {
      seconds(run);
    }
    double[] times = new double[MAX_RUNS];
    int count = 0;
    for (long start = System.nanoTime();
        count < MIN_RUNS || (count < MAX_RUNS && secondsSince(start) < BUDGET_SECONDS);
        count++) {
      times[count] = seconds(run);
    }
    return median(Arrays.copyOf(times, count));
  }

  /** The command for another JVM with this one's flags and class path. */
  static List<String> sameJvm(String... arguments) {
    List<String> command =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addFirst(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    return command;
  }

  static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  static double seconds(Runnable run) {
    long start = System.nanoTime();
    run.run();
    return secondsSince(start);
  }

  static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}

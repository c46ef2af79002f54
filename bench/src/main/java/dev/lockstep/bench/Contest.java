package dev.lockstep.bench;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Two jobs that are timed in turns, so that the machine's moods affect both alike.
 *
 * @param jobs makes the inputs, and then the two jobs
 */
record Contest(String name, Supplier<Pair> jobs) {
  private static final double WARM_UP_SECONDS = 2.8;
  private static final double TURN_SECONDS = 0.01;
  private static final int TURNS = 21;

  record Pair(Runnable first, Runnable second) {}

  /**
   * Prints a row for each: the two times in milliseconds, and the second over the first. Each gets
   * a JVM of its own, since a stream slows down once it has seen several lambdas.
   */
  static void printAll(List<Contest> contests, Class<?> main, String[] args)
      throws IOException, InterruptedException {
    Integer only = Integer.getInteger("contest");
    if (only != null) {
      contests.get(only).print();
      return;
    }
    for (int i = 0; i < contests.size(); i++) {
      List<String> command = Timing.sameJvm("-Dcontest=" + i, main.getName());
      command.addAll(List.of(args));
      if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
        throw new IllegalStateException(contests.get(i).name() + " failed");
      }
    }
  }

  private void print() {
    Pair pair = jobs.get();
    for (long start = System.nanoTime(); Timing.secondsSince(start) < WARM_UP_SECONDS; ) {
      turn(pair.first());
      turn(pair.second());
    }
    double[] firsts = new double[TURNS];
    double[] seconds = new double[TURNS];
    for (int i = 0; i < TURNS; i++) {
      firsts[i] = turn(pair.first());
      seconds[i] = turn(pair.second());
    }
    double a = Timing.median(firsts) * 1e3;
    double b = Timing.median(seconds) * 1e3;
    System.out.printf(Locale.ROOT, "| %s | %.3g | %.3g | %.2f |%n", name, a, b, b / a);
  }

  private static double turn(Runnable job) {
    long start = System.nanoTime();
    int runs = 0;
    do {
      job.run();
      runs++;
    } while (Timing.secondsSince(start) < TURN_SECONDS);
    return Timing.secondsSince(start) / runs;
  }
}

package dev.lockstep.bench;

import java.util.Locale;

/** Times two jobs in turns, so that the machine's moods affect both alike. */
final class Contest {
  private static final double WARM_UP_SECONDS = 2.5;
  private static final double TURN_SECONDS = 0.01;
  private static final int TURNS = 21;

  private Contest() {}

  /** Prints a row of a table: the median milliseconds of each, and the second over the first. */
  static void print(String name, Runnable first, Runnable second) {
    for (long start = System.nanoTime(); Timing.secondsSince(start) < WARM_UP_SECONDS; ) {
      turn(first);
      turn(second);
    }
    double[] firsts = new double[TURNS];
    double[] seconds = new double[TURNS];
    for (int i = 0; i < TURNS; i++) {
      firsts[i] = turn(first);
      seconds[i] = turn(second);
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

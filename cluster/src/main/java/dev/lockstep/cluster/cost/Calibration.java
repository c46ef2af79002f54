package dev.lockstep.cluster.cost;

import dev.lockstep.Compiled;
import dev.lockstep.Lockstep;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Exchanger;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Measures this machine, as if its threads were processors and copying were its network. */
final class Calibration {
  private static final int ELEMENTS = 1 << 16;
  private static final int HAND_OVERS = 200;
  private static final long NANOS_EACH = 300_000_000;

  private Calibration() {}

  static Rates rates() {
    double[] x = new double[ELEMENTS];
    double[] y = new double[ELEMENTS];
    Compiled fourOperations = Lockstep.compile(a -> a.times(a).plus(a).times(a).minus(a));
    double operation =
        Lockstep.withEngine(
                "cpu", () -> Lockstep.withThreads(1, () -> least(() -> fourOperations.into(y, x))))
            / (4.0 * ELEMENTS);
    double copy = least(() -> System.arraycopy(x, 0, y, 0, ELEMENTS)) / (Double.BYTES * ELEMENTS);
    double message = least(Calibration::handOver) / HAND_OVERS;
    return new Rates(message / 2, message / 2, 0, 0, copy, operation);
  }

  private static void handOver() {
    Exchanger<Boolean> meeting = new Exchanger<>();
    Callable<Boolean> side =
        () -> {
          for (int i = 0; i < HAND_OVERS; i++) {
            meeting.exchange(true);
          }
          return true;
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
      var _ = threads.invokeAll(List.of(side, side));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the calibration was interrupted");
    }
  }

  private static double least(Runnable work) {
    long least = Long.MAX_VALUE;
    for (long begun = System.nanoTime(), start = begun;
        start - begun < NANOS_EACH;
        start = System.nanoTime()) {
      work.run();
      least = Math.min(least, System.nanoTime() - start);
    }
    return (double) least;
  }
}

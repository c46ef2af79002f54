package dev.lockstep.skeleton;

import dev.lockstep.engine.Sharing;
import java.util.Locale;

/** One stage of the outermost pipe while it runs. The {@link Conveyor}'s lock guards it. */
final class Station {
  /** Each new time has this weight, so that the first slow ones are soon forgotten. */
  private static final double WEIGHT = 1 / 16.0;

  /** Handing a job to other threads, and waiting for the last of them. */
  private static final double NANOS_PER_JOB = 15_000;

  final Construct construct;
  final boolean isOrdered;

  /** How many inputs may be in it at once. */
  final int capacity;

  int busy;
  long done;

  // For each input, in nanoseconds on one thread.
  private double serial;
  private double shared;
  private double jobs;

  Station(Construct construct) {
    this.construct = construct;
    this.isOrdered = construct.isOrdered();
    this.capacity =
        isOrdered ? 1 : construct.workers() > 0 ? construct.workers() : Construct.MAX_WORKERS;
  }

  boolean admits(long index) {
    return busy < capacity && (!isOrdered || index == done);
  }

  void finished(long nanos, Sharing sharing) {
    busy--;
    done++;
    double weight = Math.max(WEIGHT, 2.0 / (done + 1));
    serial += weight * (nanos - sharing.elapsedNanos() - serial);
    shared += weight * (sharing.workNanos() - shared);
    jobs += weight * (sharing.jobs() - jobs);
  }

  /** For one input, by Amdahl's law. */
  double nanos(int threads) {
    return serial + shared / threads + (threads > 1 ? jobs * NANOS_PER_JOB : 0);
  }

  String describe() {
    return String.format(
        Locale.ROOT,
        "%s: %s%.3g ms an input on one thread, of which %.0f%% can be shared",
        construct.describe(),
        isOrdered ? "in order, " : "",
        nanos(1) / 1e6,
        100 * shared / Math.max(1, nanos(1)));
  }
}

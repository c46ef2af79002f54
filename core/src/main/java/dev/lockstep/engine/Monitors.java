package dev.lockstep.engine;

import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Who is told of the work that engines do, on any thread. The command line sets these. */
public final class Monitors {
  /** Receives the time of each piece of work that an engine can time on its own. */
  @FunctionalInterface
  public interface Profiler {
    /**
     * Follows the work, on the thread that began it.
     *
     * @param work the same object each time that this work is done
     * @param bytes of its operands and results, each counted once
     */
    void timed(Object work, Supplier<String> name, double bytes, long nanos);
  }

  /** Follows one run of a loop. */
  public interface Progress extends AutoCloseable {
    void turned(long turn);

    @Override
    void close();
  }

  private static final Progress UNWATCHED =
      new Progress() {
        @Override
        public void turned(long turn) {}

        @Override
        public void close() {}
      };

  private static volatile @Nullable Profiler profiler;
  private static volatile LongFunction<Progress> loops = _ -> UNWATCHED;

  private Monitors() {}

  public static @Nullable Profiler profiler() {
    return profiler;
  }

  public static void profileWith(@Nullable Profiler receiver) {
    profiler = receiver;
  }

  /** For a loop of at most so many turns. */
  public static Progress loop(long limit) {
    return loops.apply(limit);
  }

  public static void watchLoopsWith(LongFunction<Progress> watcher) {
    loops = watcher;
  }
}

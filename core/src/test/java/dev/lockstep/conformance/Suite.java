package dev.lockstep.conformance;

import dev.lockstep.Lockstep;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Checks that take an engine. */
abstract class Suite {
  protected abstract Engine engine();

  /** For an engine with many settings, which can take turns. */
  protected Engine engineFor(long seed) {
    return engine();
  }

  /** Of the cases, for an engine on which each is slow. */
  protected double share() {
    return 1;
  }

  /** Whether a case is among those. */
  final boolean takes(long seed) {
    return new Random(seed * 0x9E3779B97F4A7C15L).nextDouble() < share();
  }

  /** Runs a check for each of some seeds, with varying numbers of threads. */
  final Stream<DynamicTest> seeds(int first, int count, IntConsumer check) {
    return IntStream.range(first, first + count)
        .filter(seed -> seed == first + 1 || takes(seed))
        .mapToObj(seed ->
            DynamicTest.dynamicTest(
                "seed " + seed,
                () ->
                    Settings.withEngine(
                        engineFor(seed),
                        () ->
                            Lockstep.withThreads(
                                1 + seed % 5,
                                () -> {
                                  check.accept(seed);
                                  return seed;
                                }))));
  }
}

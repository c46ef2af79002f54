package dev.lockstep.conformance;

import dev.lockstep.Lockstep;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs a check for each of some seeds, on an engine and with varying numbers of threads. */
final class Seeds {
  private Seeds() {}

  static Stream<DynamicTest> each(int first, int count, Engine engine, IntConsumer check) {
    return IntStream.range(first, first + count)
        .mapToObj(seed ->
            DynamicTest.dynamicTest(
                "seed " + seed,
                () ->
                    Settings.withEngine(
                        engine,
                        () ->
                            Lockstep.withThreads(
                                1 + seed % 5,
                                () -> {
                                  check.accept(seed);
                                  return seed;
                                }))));
  }
}

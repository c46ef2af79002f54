package dev.lockstep.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.conformance.RandomProgram.Both;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** What every engine must do. An engine's test extends this class. */
public abstract class Conformance extends Suite {
  /** Lengths on both sides of the vector widths and of the thresholds between strategies. */
  private static final long[] AWKWARD = {
    1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 31, 33, 50, 65, 97, 129, 200, 513, 1025, 2100
  };

  /** Whether its float sums may be grouped otherwise than the CPU's. */
  protected boolean regroups() {
    return false;
  }

  @Provide
  protected Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  @Property(tries = 500, seed = "1", shrinking = ShrinkingMode.OFF)
  public void smallGraphsMatchTheOracle(@ForAll("seeds") long seed) {
    Random random = new Random(seed);
    long[] shape = new long[random.nextInt(5)];
    do {
      Arrays.setAll(shape, _ -> AWKWARD[random.nextInt(random.nextInt(AWKWARD.length) + 1)]);
    } while (Arrays.stream(shape).reduce(1, (a, b) -> a * b) > 5000);
    check(seed, shape, 1 + random.nextInt(10), 1 + random.nextInt(3));
  }

  @Example
  public void everyOperationMatchesTheOracleForEveryType() {
    Random random = new Random(2);
    long[] shape = {403};
    for (ScalarRule rule : ScalarRule.ALL) {
      for (DType type : DType.values()) {
        if (rule.accepts(type)) {
          Plain a = Samples.of(random, type, shape, 0.4);
          Plain any = Samples.of(random, type, shape, 0.4);
          Plain b =
              Plain.tabulate(type, shape, at -> rule.accepts(type, any.at(at)) ? any.at(at) : 3);
          Plain expected = rule.apply(a, b, shape);
          check(
              List.of(
                  new Both(
                      rule.lockstep().apply(a.toArray(), b.toArray()), expected, rule.name())));
          // Beside a wider type, the same operation runs in part of a register.
          NdArray wide = rule.lockstep().apply(a.toArray(), b.toArray()).astype(DType.F64);
          check(
              List.of(
                  new Both(
                      wide,
                      Plain.tabulate(DType.F64, shape, expected::at),
                      rule.name() + " of " + type)));
        }
      }
    }
  }

  @Example
  public void everyCastMatchesTheOracle() {
    long[] shape = {403};
    for (DType from : DType.values()) {
      Plain x = Samples.of(new Random(3), from, shape, 0.3);
      for (DType to : DType.values()) {
        check(
            List.of(
                new Both(
                    x.toArray().astype(to), Plain.tabulate(to, shape, x::at), from + " to " + to)));
      }
    }
  }

  protected final void check(long seed, long[] shape, int operations, int threads) {
    if (!takes(seed)) {
      return;
    }
    Engine engine = engineFor(seed);
    List<Both> results =
        new RandomProgram(seed, shape, regroups() ? engine : null).grow(operations);
    Lockstep.withThreads(threads, () -> check(engine, results));
  }

  private void check(List<Both> results) {
    long seed = (results.getFirst().text() + results.getFirst().plain().type()).hashCode();
    if (takes(seed)) {
      check(engineFor(seed), results);
    }
  }

  private static Void check(Engine engine, List<Both> results) {
    Settings.withEngine(
        engine,
        () -> {
          Lockstep.eval(results.stream().map(Both::lazy).toArray(NdArray[]::new));
          return results;
        });
    for (Both result : results) {
      assertThat(Plain.of(result.lazy()).differenceFrom(result.plain())).as(result.text()).isNull();
    }
    return null;
  }
}

package dev.lockstep.skeleton;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.linspace;
import static dev.lockstep.Lockstep.threads;
import static dev.lockstep.Lockstep.withThreads;
import static dev.lockstep.skeleton.Skeleton.farm;
import static dev.lockstep.skeleton.Skeleton.loop;
import static dev.lockstep.skeleton.Skeleton.pipe;
import static dev.lockstep.skeleton.Skeleton.seq;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.engine.Sharing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SkeletonTest {
  private static List<Integer> upTo(int count) {
    return IntStream.range(0, count).boxed().toList();
  }

  @Test
  void theSourceAndTheSinkKeepTheCallersThreadLimit() {
    List<Integer> seen = new ArrayList<>();
    Lockstep.withThreads(
        37,
        () ->
            seq((Integer n) -> n)
                .run(
                    Stream.of(0).map(_ -> Lockstep.threads()),
                    n -> seen.addAll(List.of(n, Lockstep.threads()))));
    assertThat(seen).containsExactly(37, 37);
  }

  private record Both(Skeleton<Integer, Integer> skeleton, UnaryOperator<Integer> plain) {}

  private static Both random(Random random, int depth) {
    int k = random.nextInt(1, 9);
    if (depth == 0) {
      return new Both(
          seq(n -> {
            if (n % 7 == k) {
              Thread.sleep(0, 1000);
            }
            return n % 1000 * 3 + k;
          }),
          n -> n % 1000 * 3 + k);
    }
    Both inner = random(random, depth - 1);
    Both other = random(random, random.nextInt(depth));
    return switch (random.nextInt(4)) {
      case 0 -> new Both(k < 5 ? farm(inner.skeleton) : farm(k, inner.skeleton), inner.plain);
      case 1 ->
          new Both(
              pipe(inner.skeleton, loop(seq((Integer n) -> n + 1), n -> n % k == 0)),
              n -> (inner.plain.apply(n) / k + 1) * k);
      default ->
          new Both(
              pipe(inner.skeleton, other.skeleton), n -> other.plain.apply(inner.plain.apply(n)));
    };
  }

  @Test
  void anyNestingGivesItsResultsInOrder() {
    Random random = new Random(1);
    for (int i = 0; i < 150; i++) {
      Both both = random(random, 4);
      List<Integer> inputs = upTo(random.nextInt(120));
      assertThat(withThreads(1 + i % 5, () -> both.skeleton.apply(inputs)))
          .isEqualTo(inputs.stream().map(both.plain).toList());
    }
  }

  @Test
  void aStageOutsideAFarmSeesItsInputsInOrder() {
    List<Integer> seen = new ArrayList<>();
    Skeleton<Integer, Integer> uneven =
        seq(n -> {
          Thread.sleep(n % 5 == 0 ? 2 : 0);
          return n;
        });
    withThreads(4, () -> pipe(farm(uneven), seq(seen::add)).apply(upTo(100)));
    assertThat(seen).isEqualTo(upTo(100));
  }

  @Test
  void workersAndStagesOverlap() {
    CyclicBarrier six = new CyclicBarrier(6);
    assertThat(farm(6, seq((Integer _) -> six.await())).apply(upTo(6)))
        .containsExactlyInAnyOrderElementsOf(upTo(6));
    CyclicBarrier two = new CyclicBarrier(2);
    Skeleton<Integer, Integer> first = seq(n -> n == 1 ? 1 + 0 * two.await() : n);
    Skeleton<Integer, Integer> second = seq(n -> n == 0 ? 0 * two.await() : n);
    assertThat(withThreads(2, () -> pipe(first, second).apply(upTo(2)))).isEqualTo(upTo(2));
  }

  @Test
  void anEndlessStreamIsReadOnlyAFewInputsAhead() {
    AtomicInteger read = new AtomicInteger();
    IllegalStateException enough = new IllegalStateException();
    Consumer<Integer> sink =
        n -> {
          assertThat(read.get() - n).isLessThanOrEqualTo(12);
          if (n == 500) {
            throw enough;
          }
        };
    assertThatThrownBy(() ->
            withThreads(
                3,
                () ->
                    farm(seq((Integer n) -> n)).run(Stream.generate(read::getAndIncrement), sink)))
        .isSameAs(enough);
  }

  @Test
  void theFirstFailureCancelsTheRestAndNamesItsInput() {
    CountDownLatch waiting = new CountDownLatch(1);
    AtomicInteger stopped = new AtomicInteger();
    Skeleton<String, NdArray> work =
        seq(
            "divide",
            name -> {
              if (name.equals("slow")) {
                try {
                  waiting.countDown();
                  Thread.sleep(Duration.ofDays(1));
                } finally {
                  stopped.incrementAndGet();
                }
              }
              waiting.await();
              return arange(3).floorDiv(0);
            });
    assertThatThrownBy(() -> farm(2, work).apply(List.of("slow", "bad", "slow")))
        .isInstanceOf(StageException.class)
        .hasMessageStartingWith("farm(divide) failed on input 1 (bad)")
        .hasCauseInstanceOf(ArithmeticException.class);
    assertThat(stopped).hasValue(1);
  }

  @Test
  void anInterruptEndsAnEndlessLoop() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> loop(seq((Integer n) -> n), _ -> false).apply(upTo(3)))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void oneInputHasAllTheThreadsAndManyHaveOneEach() {
    Skeleton<Integer, Integer> threads = farm(seq(_ -> threads()));
    assertThat(withThreads(4, () -> threads.apply(upTo(1)))).containsExactly(4);
    assertThat(withThreads(4, () -> threads.apply(upTo(200))).subList(0, 190)).containsOnly(1);
    assertThat(withThreads(4, () -> threads.run(upTo(200), _ -> {})).explain())
        .contains("chose 4 workers of 1 thread", "predicted", "measured");
  }

  @ParameterizedTest
  @CsvSource({
    // The stage's own time, that which can be shared, whether it is in a farm, and the inputs.
    "1e6, 0, true, 1000, 8, 1",
    "1e5, 1e5, true, 1000, 8, 1",
    "0, 1e9, true, 1000, 1, 8",
    "1e6, 1e6, true, 2, 2, 4",
    "1e6, 1e6, false, 1000, 1, 8",
  })
  void theCostModelDividesEightCores(
      double serial, double shared, boolean farmed, int inputs, int workers, int threads) {
    Construct work = new Construct.Seq("work", x -> x);
    Station station = new Station(farmed ? new Construct.Farm(work, 0) : work);
    Sharing sharing = new Sharing();
    sharing.add((long) shared, 1);
    station.finished((long) (serial + shared), sharing);
    assertThat(Division.ranked(List.of(station), 8, 1, inputs).getFirst().value())
        .isEqualTo(new Division(workers, threads));
  }

  @Test
  void sharedWorkIsSeenOnOneThreadToo() {
    Sharing sharing = new Sharing();
    withThreads(1, () -> sharing.during(() -> exp(linspace(0, 1, 1 << 20)).sum().eval()));
    assertThat(sharing.jobs()).isPositive();
  }
}

package dev.lockstep.bench;

import static dev.lockstep.Lockstep.*;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Many threads run ever new programs on shared arrays, and are interrupted now and then. */
public final class Soak {
  private static final int THREADS = 16;
  private static final int REPORTS = 10;
  private static final List<UnaryOperator<NdArray>> STEPS =
      List.of(
          x -> sin(x),
          x -> x.plus(x.flip()),
          x -> x.minus(x.mean(0)),
          x -> x.cumsum(1).div(100),
          x -> x.window(3, 5).border(Border.WRAP).max(),
          x -> x.sort(1),
          x -> map(x, v -> v > 0 ? Math.sqrt(v) : -v),
          x -> x.astype(DType.F32).times(0.5),
          x -> iterate(x).times(3).apply(u -> u.roll(1, 0).times(0.9)));

  private Soak() {}

  public static void main(String[] args) throws InterruptedException {
    long millis = (long) (60_000 * (args.length > 0 ? Double.parseDouble(args[0]) : 20));
    NdArray shared = rng(1).random(400, 400).eval();
    AtomicLong programs = new AtomicLong();
    List<Thread> threads =
        IntStream.range(0, THREADS)
            .mapToObj(seed ->
                Thread.ofPlatform().daemon().start(() -> work(shared, new Random(seed), programs)))
            .toList();
    for (int report = 1; report <= REPORTS; report++) {
      Thread.sleep(millis / REPORTS);
      threads.forEach(Thread::interrupt);
      System.gc();
      System.out.printf(
          Locale.ROOT,
          "%5.1f min: %d programs, %d threads alive, heap %d MB, metaspace %d MB%n",
          report * millis / 60e3 / REPORTS,
          programs.get(),
          threads.stream().filter(Thread::isAlive).count(),
          used(pool -> pool.getType() == MemoryType.HEAP),
          used(pool -> pool.getName().equals("Metaspace")));
    }
  }

  /** In megabytes; for the heap, as the last collection left it. */
  private static long used(Predicate<MemoryPoolMXBean> wanted) {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(wanted)
            .mapToLong(pool ->
                Objects.requireNonNullElse(pool.getCollectionUsage(), pool.getUsage()).getUsed())
            .sum()
        >> 20;
  }

  private static void work(NdArray shared, Random random, AtomicLong programs) {
    while (true) {
      NdArray x = shared.get(random.nextInt(390) + ":, " + random.nextInt(390) + ":");
      for (int step = 0; step < 5; step++) {
        x = STEPS.get(random.nextInt(STEPS.size())).apply(x);
      }
      try {
        if (!isfinite(x).all().getBoolean()) {
          throw new IllegalStateException("a wrong result from " + x.explain());
        }
        programs.incrementAndGet();
      } catch (CancellationException expected) {
        Thread.interrupted();
      }
    }
  }
}

package dev.lockstep.bench;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;

import com.sun.management.ThreadMXBean;
import dev.lockstep.Border;
import dev.lockstep.Compiled;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;

/**
 * Measures what laziness and code generation cost: start-up, memory, long loops and many kernels.
 */
public final class Overheads {
  private Overheads() {}

  /** The program whose whole life, from launch to exit, is the start-up time. */
  public static final class FirstResult {
    private FirstResult() {}

    public static void main(String[] args) {
      NdArray x = array(1.0, 2, 3, 4, 5, 6).reshape(2, 3);
      System.out.println(x.times(2.5).plus(x.sum(0)).getDouble(1, 2));
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    startUp();
    smallExpression();
    allocation();
    longChain();
    stepAndRead();
    manyKernels();
  }

  private static void startUp() throws IOException, InterruptedException {
    List<String> command = Timing.sameJvm(FirstResult.class.getName());
    double[] times = new double[7];
    for (int i = 0; i < times.length; i++) {
      long start = System.nanoTime();
      if (new ProcessBuilder(command).start().waitFor() != 0) {
        throw new IOException("failed: " + command);
      }
      times[i] = Timing.secondsSince(start);
    }
    report("a fresh JVM's first result, launch to exit: %.2f s", Timing.median(times));
  }

  private static void smallExpression() {
    NdArray a = rng(1).random(1000).eval();
    NdArray b = rng(2).random(1000).eval();
    Runnable run = () -> a.times(2.5).plus(b.times(b)).eval();
    run.run();
    double[] early = new double[100];
    for (int i = 0; i < early.length; i++) {
      early[i] = Timing.seconds(run);
    }
    report(
        "2.5a + b*b on 1,000 elements, built anew each time: %.1f us at first, %.2f us warm",
        1e6 * Timing.median(early), 1e6 * Timing.warmMedian(run));
  }

  private static void allocation() {
    NdArray x = rng(1).random(2000, 2000).eval();
    Runnable run =
        () -> exp(x.window(3, 3).border(Border.NEAREST).mean()).times(x.flip()).plus(1).eval();
    Timing.warmMedian(run);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getTotalThreadAllocatedBytes();
    run.run();
    report(
        "a fused chain with a 32 MB result allocates %.2f MB",
        (threads.getTotalThreadAllocatedBytes() - before) / 1e6);
  }

  private static void longChain() {
    NdArray x = zeros(1000);
    long start = System.nanoTime();
    for (int turn = 1; turn <= 1_000_000; turn++) {
      x = x.plus(1);
      if (turn == 10_000 || turn == 1_000_000) {
        System.gc();
        report(
            "x = x.plus(1), %,d turns: %.2f s, %.1f MB of heap",
            turn,
            Timing.secondsSince(start),
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6);
      }
    }
  }

  private static void stepAndRead() {
    for (int turns : new int[] {10_000, 10_000, 100_000}) {
      double seconds =
          Timing.seconds(() -> {
            NdArray x = rng(1).random(10_000);
            for (int turn = 0; turn < turns && x.max().getDouble() > 0; turn++) {
              x = x.times(0.999).plus(0.001);
            }
          });
      report(
          "step 10,000 elements and read their maximum, %,d turns: %.1f us a turn",
          turns, 1e6 * seconds / turns);
    }
  }

  private static void manyKernels() {
    double[] a = rng(1).random(20_000).toDoubleArray();
    double[] out = new double[a.length];
    Compiled early = compile(x -> exp(x).times(x));
    double before = Timing.warmMedian(() -> early.into(out, a));
    for (int kernel = 0; kernel < 1000; kernel++) {
      int choices = kernel;
      Compiled other =
          compile(x -> {
            NdArray y = x;
            for (int bit = 0; bit < 10; bit++) {
              y = (choices >> bit & 1) == 0 ? y.plus(x) : y.times(x);
            }
            return y;
          });
      for (int call = 0; call < 20; call++) {
        other.into(out, a);
      }
    }
    report(
        "a kernel before and after 1,000 others: %.1f us, %.1f us",
        1e6 * before, 1e6 * Timing.warmMedian(() -> early.into(out, a)));
  }

  private static void report(String format, Object... figures) {
    System.out.println(String.format(Locale.ROOT, format, figures));
  }
}

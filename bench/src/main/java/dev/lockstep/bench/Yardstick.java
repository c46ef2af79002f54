package dev.lockstep.bench;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.Arrays;

/** Times one workload by the protocol in {@code bench/peers/README.md}. */
public final class Yardstick {
  /** With one last run, this stays inside the three seconds that the protocol allows. */
  private static final double WARM_UP_SECONDS = 2.5;

  // As on the peers' side.
  private static final double BUDGET_SECONDS = 0.5;
  private static final int MIN_RUNS = 3;
  private static final int MAX_RUNS = 1000;

  private Yardstick() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("usage: bench/run WORKLOAD FOLDER");
      System.exit(2);
    }
    Workload workload = Workload.named(args[0]);
    Path folder = Path.of(args[1]);
    Object[] inputs = new Object[workload.inputs().size()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = ArrayFiles.read(folder.resolve(workload.inputs().get(i) + ".npy"));
    }

    long start = System.nanoTime();
    NdArray first = workload.function().apply(inputs);
    Object out = Array.newInstance(first.dtype().primitive(), (int) first.size());
    Runnable run = () -> workload.function().into(out, inputs);
    while (secondsSince(start) < WARM_UP_SECONDS) {
      seconds(run);
    }
    double median = medianSeconds(run);

    ArrayFiles.write(
        folder.resolve("out.npy"), Lockstep.wrap(out, first.dtype()).reshape(first.shape()));
    System.out.println(workload.function().explain(inputs));
    System.out.println("median seconds: " + median);
  }

  private static double medianSeconds(Runnable run) {
    double[] times = new double[MAX_RUNS];
    int count = 0;
    for (long start = System.nanoTime();
        count < MIN_RUNS || (count < MAX_RUNS && secondsSince(start) < BUDGET_SECONDS);
        count++) {
      times[count] = seconds(run);
    }
    Arrays.sort(times, 0, count);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
  }

  private static double seconds(Runnable run) {
    long start = System.nanoTime();
    run.run();
    return secondsSince(start);
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }
}

package dev.lockstep.bench;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Path;

/**
 * Times one workload by the protocol in {@code bench/peers/README.md}. With {@code -Dfresh=true}
 * each run makes a new result, and {@code -Dcold=true} gives the time of the first.
 */
public final class Yardstick {
  private Yardstick() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("usage: bench/run WORKLOAD FOLDER");
      System.exit(2);
    }
    Workload workload = Workload.named(args[0]);
    Path folder = Path.of(args[1]);
    Object[] inputs = workload.read(folder);

    workload.job().prepare(inputs);
    long start = System.nanoTime();
    NdArray first = workload.job().apply(inputs).eval();
    Object out = Array.newInstance(first.dtype().primitive(), (int) first.size());
    double firstSeconds = Timing.secondsSince(start);
    Runnable run =
        Boolean.getBoolean("fresh")
            ? () -> workload.job().apply(inputs).eval()
            : () -> workload.job().into(out, inputs);
    double median = Timing.warmMedian(run, start);
    workload.job().into(out, inputs);

    ArrayFiles.write(
        folder.resolve("out.npy"), Lockstep.wrap(out, first.dtype()).reshape(first.shape()));
    System.out.println(workload.job().explain(inputs));
    System.out.println("median seconds: " + (Boolean.getBoolean("cold") ? firstSeconds : median));
  }
}

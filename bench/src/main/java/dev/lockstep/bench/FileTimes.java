package dev.lockstep.bench;

import dev.lockstep.NdArray;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Lockstep's side of {@code bench/files}: reads a file, or writes what it holds to a new one, over
 * and over. It prints the first and the median time, in seconds.
 */
public final class FileTimes {
  private static final double SECONDS = 2.5;
  private static final int LEAST_RUNS = 5;

  private FileTimes() {}

  /** Takes {@code IN [OUT]}. */
  public static void main(String[] args) throws IOException {
    Path in = Path.of(args[0]);
    NdArray written = args.length > 1 ? ArrayFiles.read(in).eval() : null;
    List<Double> times = new ArrayList<>();
    for (long begun = System.nanoTime();
        Timing.secondsSince(begun) < SECONDS || times.size() < LEAST_RUNS; ) {
      // NumPy frees each result at once, and so reuses its memory too.
      System.gc();
      long start = System.nanoTime();
      if (written == null) {
        ArrayFiles.read(in).eval();
      } else {
        ArrayFiles.write(Path.of(args[1]), written);
      }
      times.add(Timing.secondsSince(start));
      if (written != null) {
        Files.delete(Path.of(args[1]));
      }
    }
    double[] later =
        times.stream().skip(times.size() / 2).mapToDouble(Double::doubleValue).toArray();
    IO.println(times.getFirst() + " " + Timing.median(later));
  }
}

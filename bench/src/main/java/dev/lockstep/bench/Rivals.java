package dev.lockstep.bench;

import dev.lockstep.NdArray;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What a JVM engineer would use otherwise, in Lockstep's place in the yardstick. The arguments are
 * {@code streams} or {@code nd4j}, and then those of {@link Yardstick}.
 */
public final class Rivals {
  private Rivals() {}

  /** A job whose inputs are ready, and how to read the result of its last run. */
  record Job(Runnable run, Supplier<NdArray> result) {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[2]);
    List<NdArray> inputs =
        Stream.of(Workload.named(args[1]).read(folder)).map(NdArray.class::cast).toList();
    Job job =
        args[0].equals("nd4j") ? WithNd4j.job(args[1], inputs) : WithStreams.job(args[1], inputs);
    double median = Timing.warmMedian(job.run());
    ArrayFiles.write(folder.resolve("out.npy"), job.result().get());
    System.out.println(median);
  }
}

package dev.lockstep.spark;

import dev.lockstep.cluster.cost.Rates;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/** Times a shuffle of nothing, a shuffle of much, and arithmetic. */
final class SparkCalibration {
  private static final int BYTES = 1 << 24;
  private static final int TRIES = 6;

  private SparkCalibration() {}

  static Rates rates(JavaSparkContext context) {
    double round = least(context, 1);
    double perByte = Math.max(0, least(context, BYTES) - round) / BYTES;
    return new Rates(
        Rates.SPARK.startUp(), 0, 0, 0, perByte, Rates.of("here").perOperation(), round);
  }

  private static double least(JavaSparkContext context, int bytes) {
    int cores = context.defaultParallelism();
    long least = Long.MAX_VALUE;
    for (int i = 0; i < TRIES; i++) {
      long start = System.nanoTime();
      context
          .parallelize(IntStream.range(0, cores).boxed().toList(), cores)
          .mapToPair(from -> new Tuple2<>(from + 1, noise(bytes)))
          .partitionBy(new HashPartitioner(cores))
          .count();
      least = Math.min(least, System.nanoTime() - start);
    }
    return (double) least;
  }

  private static long[] noise(int bytes) {
    return new SplittableRandom(1).longs(bytes / Long.BYTES).toArray();
  }
}

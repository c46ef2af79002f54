package dev.lockstep.spark;

import dev.lockstep.cluster.cost.Network;
import dev.lockstep.cluster.cost.Rates;
import dev.lockstep.cluster.lower.Options;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A Spark context, with what a user has settled about its programs. */
final class Cluster {
  /** A block's size, at the most, so that an executor can hold several and their temporaries. */
  private static final double BLOCK_BYTES = 1 << 28;

  /**
   * @param blocks for each array, or 0 to leave that to the cost model
   * @param calibrates whether the costs are to be measured
   * @param others those of any machine
   */
  record Settings(int blocks, boolean calibrates, List<String> others) {
    static Settings of(Collection<String> all) {
      int blocks = 0;
      List<String> others = new ArrayList<>();
      for (String each : all) {
        if (each.startsWith("blocks=")) {
          blocks = Network.of("crossbar", each.split("=", 2)[1]).nodes();
        } else if (!each.equals("costs=here")) {
          others.add(each);
        }
      }
      Settings settings = new Settings(blocks, all.contains("costs=here"), others);
      var _ = settings.options(Math.max(blocks, 1), Rates.SPARK);
      return settings;
    }

    Options options(int processors, Rates rates) {
      return new Options(new Network.Crossbar(processors), rates, Map.of(), true, blocks == 0)
          .with(others);
    }
  }

  final JavaSparkContext context;
  final Settings settings;
  private final Rates rates;
  private @Nullable Broadcast<HadoopFiles> files;

  Cluster(JavaSparkContext context, Settings settings) {
    this.context = context;
    this.settings = settings;
    this.rates = settings.calibrates() ? SparkCalibration.rates(context) : Rates.SPARK;
  }

  /** How many blocks an array of so many bytes needs. */
  static int fewestBlocks(double bytes) {
    return Math.clamp((long) Math.ceil(bytes / BLOCK_BYTES), 1, Network.MOST_NODES);
  }

  /** For a block on each core, or else equally many. */
  Options options(int fewest) {
    int cores = context.defaultParallelism();
    return settings.options(
        settings.blocks() > 0
            ? Math.max(settings.blocks(), fewest)
            : Math.min(Network.MOST_NODES, Math.ceilDiv(fewest, cores) * cores),
        rates);
  }

  synchronized Broadcast<HadoopFiles> files() {
    if (files == null) {
      files =
          context.broadcast(
              new HadoopFiles(new SerializableConfiguration(context.hadoopConfiguration())));
    }
    return files;
  }

  /** One element for each partition: its number. */
  JavaRDD<Integer> partitions(int count) {
    return context.parallelize(IntStream.range(0, count).boxed().toList(), count);
  }

  /** Whether the executors see a file that the driver does. */
  boolean shares(URI file) {
    Broadcast<HadoopFiles> own = files();
    return context.isLocal()
        || !"file".equals(file.getScheme())
        || !collect(partitions(2 * context.defaultParallelism()).map(_ -> own.value().exists(file)))
            .contains(false);
  }

  /** Runs a blocking job for some partitions. An interrupt ends the wait. */
  static <T> List<List<T>> collect(JavaRDD<T> results, int[] partitions) {
    try {
      return List.of(results.collectPartitions(partitions));
    } catch (Exception e) {
      // Scala throws it undeclared.
      if (e instanceof InterruptedException) {
        throw interrupted();
      }
      throw e;
    }
  }

  private static CancellationException interrupted() {
    Thread.currentThread().interrupt();
    return new CancellationException("the evaluation was interrupted");
  }

  /** Runs a job, which an interrupt cancels. */
  static <T> List<T> collect(JavaRDD<T> results) {
    JavaFutureAction<List<T>> job = results.collectAsync();
    try {
      return job.get();
    } catch (InterruptedException e) {
      job.cancel(true);
      throw interrupted();
    } catch (ExecutionException e) {
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      throw new IllegalStateException(
          "a Spark job failed: "
              + String.valueOf(root.getMessage()).lines().findFirst().orElse(root.toString()),
          e.getCause());
    }
  }

  /** Keeps it in a way that outlives an executor, so that {@link #cut} can follow its first job. */
  void markForCut(JavaRDD<?> rdd) {
    if (context.getCheckpointDir().isPresent()) {
      rdd.persist(StorageLevel.MEMORY_AND_DISK()).checkpoint();
    } else {
      rdd.persist(
              context.isLocal() ? StorageLevel.MEMORY_AND_DISK() : StorageLevel.MEMORY_AND_DISK_2())
          .rdd()
          .localCheckpoint();
    }
  }

  /** Drops its lineage. Spark does that only after a blocking job, so this runs an empty one. */
  static void cut(JavaRDD<?> marked) {
    var _ = collect(marked, new int[0]);
  }

  /** Frees one that was cut, with its files, which Spark would leave. */
  void discard(JavaRDD<?> checkpoint) {
    checkpoint.unpersist(false);
    if (checkpoint.getCheckpointFile().isPresent()) {
      Path folder = new Path(checkpoint.getCheckpointFile().get());
      try {
        files().value().systemOf(folder).delete(folder, true);
      } catch (IOException leftBehind) {
        // That is no reason to lose the run.
      }
    }
  }
}

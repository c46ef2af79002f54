package dev.lockstep.spark;

import dev.lockstep.cluster.lower.Placed;
import dev.lockstep.engine.Engine;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** Starts Spark, unless it is running. */
final class Contexts {
  private Contexts() {}

  static boolean isForSpark(String setting) {
    return setting.startsWith("spark.");
  }

  static synchronized JavaSparkContext of(@Nullable String master, List<String> settings) {
    SparkConf conf = new SparkConf().setIfMissing("spark.app.name", "Lockstep");
    if (master != null) {
      conf.setMaster(master)
          // Blocks stay where they first land, so all the executors should be there by then.
          .setIfMissing("spark.scheduler.minRegisteredResourcesRatio", "1")
          .setIfMissing("spark.driver.maxResultSize", "0")
          // Numbers hardly compress.
          .setIfMissing("spark.shuffle.compress", "false")
          .setIfMissing("spark.broadcast.compress", "false");
      if (master.startsWith("local")) {
        conf.set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.ui.enabled", "false");
      }
    }
    settings.stream().map(each -> each.split("=", 2)).forEach(pair -> conf.set(pair[0], pair[1]));
    JavaSparkContext context = started(conf);
    if (master != null && !context.master().equals(master)) {
      throw new IllegalArgumentException(
          "this JVM already runs Spark on %s, and so cannot on %s"
              .formatted(context.master(), master));
    }
    if (master != null && !context.isLocal()) {
      sendLockstep(context);
    }
    return context;
  }

  private static JavaSparkContext started(SparkConf conf) {
    try {
      return JavaSparkContext.fromSparkContext(SparkContext.getOrCreate(conf));
    } catch (Exception e) {
      throw new IllegalArgumentException("Spark did not start: " + e.getMessage(), e);
    }
  }

  private static void sendLockstep(JavaSparkContext context) {
    Stream.of(Engine.class, Placed.class, Contexts.class)
        .map(type -> type.getProtectionDomain().getCodeSource().getLocation().toString())
        .distinct()
        .filter(place -> place.endsWith(".jar"))
        .forEach(context::addJar);
  }
}

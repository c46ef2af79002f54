package dev.lockstep.spark;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.graph.Program;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/**
 * The engine {@code spark:MASTER}, or {@code spark} for the context that is running or submitted.
 */
public final class SparkEngine implements Engine {
  /** Smaller files are not worth a job of their own. */
  private static final Traits TRAITS = new Traits(false, 1 << 20, null);

  private static final int PLANS = 256;

  private final Supplier<Cluster> connect;
  private final BoundedCache<Program, SparkExecutable> plans = new BoundedCache<>(PLANS, _ -> 1);
  private @Nullable Cluster cluster;

  public SparkEngine() {
    this((String) null, List.of());
  }

  private SparkEngine(@Nullable String master, List<String> settings) {
    this(
        () -> Contexts.of(master, settings.stream().filter(Contexts::isForSpark).toList()),
        settings.stream().filter(each -> !Contexts.isForSpark(each)).toList());
  }

  /** The settings are checked now, and the context is made when it is first needed. */
  SparkEngine(Supplier<JavaSparkContext> context, Collection<String> settings) {
    Cluster.Settings checked = Cluster.Settings.of(settings);
    this.connect = () -> new Cluster(context.get(), checked);
  }

  SparkEngine(Cluster cluster) {
    this.connect = () -> cluster;
  }

  synchronized Cluster cluster() {
    if (cluster == null) {
      cluster = connect.get();
    }
    return cluster;
  }

  @Override
  public String name() {
    return "spark";
  }

  /** A master may have commas of its own. */
  @Override
  public Engine configured(String text) {
    List<String> parts = List.of(text.split(",(?=[\\w.]+=)", -1));
    return new SparkEngine(
        parts.getFirst().isEmpty() ? null : parts.getFirst(), parts.subList(1, parts.size()));
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public Executable prepare(Program program) {
    return plan(program);
  }

  SparkExecutable plan(Program program) {
    return plans.get(program, _ -> new SparkExecutable(program, this));
  }
}

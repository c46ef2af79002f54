package dev.lockstep.spark;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.map;
import static dev.lockstep.Lockstep.rng;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.Storages;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.sparse.Meshes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkArraysTest {
  private static final SparkSession SESSION =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", "false")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.hadoop.fs.other.impl", OtherFileSystem.class.getName())
          .config(
              "spark.hadoop.fs.AbstractFileSystem.other.impl",
              OtherFileSystem.Context.class.getName())
          .getOrCreate();
  private static final SparkArrays SPARK = SparkArrays.on(SESSION.sparkContext(), "blocks=3");

  @TempDir Path folder;

  @AfterAll
  static void stop() {
    SESSION.stop();
  }

  private static NdArray heated(NdArray plate, int turns) {
    return iterate(plate).times(turns).apply(u -> u.plus(Images.laplace(u).times(0.2)));
  }

  private static long shuffledBy(Runnable work) throws Exception {
    LongAdder bytes = new LongAdder();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            bytes.add(
                task.taskMetrics().shuffleWriteMetrics().recordsWritten() == 0
                    ? 0
                    : task.taskMetrics().shuffleWriteMetrics().bytesWritten());
          }
        };
    SESSION.sparkContext().listenerBus().waitUntilEmpty();
    SESSION.sparkContext().addSparkListener(listener);
    work.run();
    SESSION.sparkContext().listenerBus().waitUntilEmpty();
    SESSION.sparkContext().removeSparkListener(listener);
    return bytes.sum();
  }

  @Test
  void onlyHalosMove() throws Exception {
    SparkArrays stripes =
        SparkArrays.on(SESSION.sparkContext(), "blocks=2", "layout=stripes", "halo=4");
    NdArray plate = stripes.run(rng(1).random(300, 2000)::eval);
    long halos = 12 * 2 * 2000L * Double.BYTES;
    assertThat(shuffledBy(() -> stripes.run(heated(plate, 12)::eval)))
        .isCloseTo(halos, withinPercentage(10));
  }

  @Test
  void aLongLoopKeepsFewStates() {
    int before = SESSION.sparkContext().getPersistentRDDs().size();
    NdArray plate = rng(1).random(100, 100).eval();
    NdArray last =
        SparkArrays.on(SESSION.sparkContext(), "blocks=2", "halo=1").run(heated(plate, 60)::eval);
    assertThat(SESSION.sparkContext().getPersistentRDDs().size()).isLessThanOrEqualTo(before + 2);
    assertThat(((Resident) Storages.of(last)).partitions.lineage).isLessThan(30);
    assertThat(last).isEqualTo(heated(plate, 60));
  }

  @Test
  void aLongLoopDropsItsLineage() {
    JavaSparkContext context = SPARK.engine.cluster().context;
    Set<Integer> before = Set.copyOf(context.getPersistentRDDs().keySet());
    NdArray plate = rng(1).random(100, 100).eval();
    NdArray last =
        SparkArrays.on(SESSION.sparkContext(), "blocks=2", "halo=1").run(heated(plate, 60)::eval);
    // Before it is read, since that makes any checkpoint that is still due.
    assertThat(context.getPersistentRDDs().values())
        .anyMatch(state -> !before.contains(state.id()) && state.isCheckpointed());
    assertThat(last).isEqualTo(heated(plate, 60));
  }

  @Test
  void aLongLoopLeavesOnlyItsLastCheckpointInTheFolder() throws IOException {
    NdArray plate = rng(1).random(100, 100).eval();
    SESSION.sparkContext().setCheckpointDir(folder.toString());
    try {
      assertThat(
              SparkArrays.on(SESSION.sparkContext(), "blocks=2", "halo=1")
                  .run(heated(plate, 60)::eval))
          .isEqualTo(heated(plate, 60));
    } finally {
      SESSION.sparkContext().setCheckpointDir(null);
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(file -> file.toFile().getName().startsWith("rdd-")).count()).isOne();
    }
  }

  @Test
  void aResidentArrayCanBeViewedAndReadAnywhere() {
    NdArray expected = arange(60_000).reshape(200, 300);
    NdArray x = SPARK.run(expected.plus(0)::eval);
    assertThat(x.getLong(150, 7)).isEqualTo(45_007);
    assertThat(SPARK.run(x.reshape(300, 200).transpose()::eval))
        .isEqualTo(expected.reshape(300, 200).transpose());
  }

  @Test
  void executorsReadAndWriteFiles() throws IOException {
    NdArray x = rng(1).random(700, 500).eval();
    Path file = folder.resolve("x.npy");
    ArrayFiles.write(file, x);
    NdArray read = SPARK.run(() -> ArrayFiles.read(file));
    assertThat(Storages.of(read)).isInstanceOf(FileStorage.class);
    SPARK.write(file.toString(), read.transpose().plus(1));
    assertThat(ArrayFiles.read(file)).isEqualTo(x.transpose().plus(1));
    String other = "other://" + folder.resolve("y.npy");
    SPARK.write(other, SPARK.read(file.toString()).gt(1.5));
    assertThat(SPARK.run(SPARK.read(other).not()::eval)).isEqualTo(x.transpose().plus(1).le(1.5));
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("x.npy", "y.npy");
  }

  @Test
  void aFailedJobLeavesTheOldFile() throws IOException {
    Path file = folder.resolve("x.npy");
    ArrayFiles.write(file, arange(3));
    NdArray bad = arange(400_000).floorDiv(arange(400_000).minus(399_000));
    assertThatThrownBy(() -> SPARK.write(file.toString(), bad))
        .isInstanceOf(ArithmeticException.class)
        .hasMessageContaining("399000");
    assertThat(ArrayFiles.read(file)).isEqualTo(arange(3));
    assertThat(folder.toFile().list()).containsExactly("x.npy");
  }

  @Test
  void aLambdaThatCannotTravelIsNamed() {
    NdArray x = arange(5000).astype(DType.F64);
    Map<Double, Double> table = new HashMap<>(Map.of(1.0, 7.0));
    assertThat(SPARK.run(() -> map(x, v -> table.getOrDefault(v, 0.0)).sum().getDouble()))
        .isEqualTo(7);
    Optional<Map<Double, Double>> boxed = Optional.of(table);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SPARK.run(map(x, v -> boxed.orElseThrow().getOrDefault(v, 0.0))::eval))
        .withMessageContaining("java.util.Optional, which is not Serializable");
  }

  @Test
  void dataFramesGoBothWays() {
    DataFrames frames = DataFrames.on(SESSION);
    NdArray x = rng(1).random(1000, 3).eval();
    Dataset<Row> frame = frames.of(x, "a", "b", "c");
    assertThat(frames.toArray(frame)).isEqualTo(x);
    NdArray some = frames.toArray(frame.filter("a > 0.5"), "c");
    assertThat(SPARK.run(some.times(2)::eval).flatten())
        .isEqualTo(x.get(":, 2").get(x.get(":, 0").gt(0.5)).times(2));
    SparseMatrix mesh = Meshes.rewired(10, 4, 0.1, 1);
    assertThat(frames.toSparse(frames.of(mesh), 100, 100).toDense()).isEqualTo(mesh.toDense());
    assertThat(
            frames.toArray(SESSION.sql("select 1 as n, cast(null as double) as v")).toDoubleArray())
        .containsExactly(1, Double.NaN);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> frames.toArray(SESSION.sql("select 'x' as name")))
        .withMessageContaining("column name holds string");
    assertThatThrownBy(
            () -> frames.toArray(SESSION.sql("select 9007199254740993 as id, 1.5d as v")))
        .hasMessageContaining("column id has 9007199254740993, which f64 cannot hold");
  }

  @Test
  void columnsOfOneNameAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DataFrames.on(SESSION).toArray(SESSION.sql("select 1 as n, 2 as n")))
        .withMessageContaining("several columns are named n");
  }
}

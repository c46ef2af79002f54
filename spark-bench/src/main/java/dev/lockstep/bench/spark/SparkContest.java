package dev.lockstep.bench.spark;

import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.rng;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.cluster.Scaling;
import dev.lockstep.cluster.Simulation;
import dev.lockstep.spark.SparkArrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import scala.Tuple2;

/** Times the engine beside its peers, each with its data already on the executors. */
public final class SparkContest {
  private static final int STEPS = 100;
  private static final int RUNS = 3;

  private final JavaSparkContext context;
  private final SparkArrays spark;
  private final LongAdder shuffled = new LongAdder();

  private SparkContest(JavaSparkContext context) {
    this.context = context;
    this.spark = SparkArrays.on(context.sc());
    context
        .sc()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd task) {
                shuffled.add(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
              }
            });
  }

  /** The arguments are the sides of the plate and of the matrices. */
  public static void main(String[] args) throws Exception {
    SparkConf conf =
        new SparkConf()
            .setMaster("local[2]")
            .setAppName("contest")
            .set("spark.ui.enabled", "false")
            .set("spark.driver.host", "127.0.0.1");
    try (JavaSparkContext context = new JavaSparkContext(conf)) {
      SparkContest contest = new SparkContest(context);
      contest.heat(Integer.parseInt(args[0]));
      contest.product(Integer.parseInt(args[1]));
      contest.shuffles(Integer.parseInt(args[0]) / 2);
      contest.shuffles(Integer.parseInt(args[0]));
    }
    project();
  }

  private static NdArray heated(NdArray plate) {
    return iterate(plate)
        .times(STEPS)
        .apply(u -> u.plus(Images.laplace(u, Border.NEAREST).times(0.2)));
  }

  private static NdArray plate(long side) {
    return rng(1).random(side, side).astype(DType.F32);
  }

  /** The least of some runs, so the first serves to warm up. */
  private static double seconds(Runnable run) {
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < RUNS; i++) {
      System.gc();
      long start = System.nanoTime();
      run.run();
      least = Math.min(least, (double) (System.nanoTime() - start) / 1e9);
    }
    return least;
  }

  private static void print(String format, Object... values) {
    IO.println(String.format(Locale.ROOT, format, values));
  }

  private void heat(int side) {
    NdArray plate = spark.run(plate(side)::eval);
    int rows = side / 2;
    JavaPairRDD<Integer, float[]> blocks =
        context
            .parallelize(List.of(0, 1), 2)
            .mapToPair(block ->
                new Tuple2<>(
                    block,
                    plate(side)
                        .get(Slice.range((long) block * rows, (block + 1L) * rows))
                        .toFloatArray()))
            .cache();
    var _ = blocks.count();
    double own = seconds(() -> spark.run(heated(plate)::eval));
    AtomicReference<Float> theirs = new AtomicReference<>(0f);
    double plain =
        seconds(() -> {
          JavaPairRDD<Integer, float[]> last = PlainSparkHeat.run(blocks, side, STEPS);
          theirs.set(last.map(block -> block._2()[0]).collect().getLast());
          last.unpersist(true);
        });
    blocks.unpersist(true);
    double difference =
        Math.abs(spark.run(() -> heated(plate).eval().getDouble(rows, 0)) - theirs.get());
    print(
        "heat %d: Lockstep %.2f s, plain Spark %.2f s, ratio %.2f; they differ by %.1e at the seam",
        side, own, plain, plain / own, difference);
  }

  private void product(int side) {
    NdArray a = spark.run(rng(1).random(side, side)::eval);
    NdArray b = spark.run(rng(2).random(side, side)::eval);
    double own = seconds(() -> spark.run(a.matmul(b)::eval));
    double best = Double.POSITIVE_INFINITY;
    for (int parts : List.of(2, 4)) {
      BlockMatrix left = blockMatrix(side, parts);
      BlockMatrix right = blockMatrix(side, parts);
      best = Math.min(best, seconds(() -> left.multiply(right).blocks().count()));
      Stream.of(left, right).forEach(matrix -> matrix.blocks().unpersist(true));
    }
    print(
        "product %d: Lockstep %.2f s, BlockMatrix %.2f s, ratio %.2f", side, own, best, best / own);
  }

  private BlockMatrix blockMatrix(int side, int parts) {
    int block = side / parts;
    JavaRDD<Tuple2<Tuple2<Object, Object>, Matrix>> blocks =
        context
            .parallelize(IntStream.range(0, parts * parts).boxed().toList(), parts * parts)
            .<Tuple2<Tuple2<Object, Object>, Matrix>>map(i ->
                new Tuple2<>(
                    new Tuple2<>(i / parts, i % parts),
                    DenseMatrix.rand(block, block, new Random(i))))
            .cache();
    var _ = blocks.count();
    return new BlockMatrix(blocks.rdd(), block, block, side, side);
  }

  private void shuffles(int side) throws Exception {
    String settings = "halo=20,layout=stripes";
    NdArray plate = SparkArrays.on(context.sc(), settings.split(",", -1)).run(plate(side)::eval);
    context.sc().listenerBus().waitUntilEmpty();
    shuffled.reset();
    var _ = SparkArrays.on(context.sc(), settings.split(",", -1)).run(heated(plate)::eval);
    context.sc().listenerBus().waitUntilEmpty();
    long actual = shuffled.sum();
    Simulation model = Simulation.of("crossbar:2,costs=spark," + settings);
    var _ = model.run(heated(plate)::eval);
    long predicted =
        Float.BYTES
            * model.predicted().stream()
                .filter(event -> !event.isLoading())
                .mapToLong(event -> event.counts().words())
                .sum();
    print("shuffled for heat %d: %,d bytes, predicted %,d", side, actual, predicted);
  }

  private static void project() throws Exception {
    Scaling scaling = new Scaling();
    var _ = scaling.follow(() -> heated(plate(1 << 17).eval()).eval());
    for (int executors : List.of(10, 100, 1000)) {
      print(
          "projected, heat 131072 on %d executors of one core: %.1f s",
          executors, scaling.secondsOn("crossbar:" + executors + ",costs=spark"));
    }
  }
}

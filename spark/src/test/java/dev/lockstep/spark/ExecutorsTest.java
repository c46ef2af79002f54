package dev.lockstep.spark;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.mapLong;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.Border;
import dev.lockstep.Connectivity;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.engine.Settings;
import dev.lockstep.sparse.Solver;
import java.io.File;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** With two executors that are JVMs of their own, and Kryo as the serialiser. */
@Timeout(180)
class ExecutorsTest {
  private static final SparkEngine ENGINE =
      (SparkEngine)
          Settings.find(
              "spark:local-cluster[2,1,1024],blocks=4,halo=2,spark.serializer=org.apache.spark.serializer.KryoSerializer,spark.locality.wait=200ms,spark.executor.extraClassPath="
                  + Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                      .filter(entry -> !entry.contains("repository"))
                      .collect(Collectors.joining(File.pathSeparator)));

  @AfterAll
  static void stop() {
    ENGINE.cluster().context.stop();
  }

  private static void assertAsOnCpu(Supplier<NdArray> program) {
    assertThat(Settings.withEngine(ENGINE, () -> program.get().eval())).isEqualTo(program.get());
  }

  private static NdArray life(LongConsumer listener) {
    return iterate(rng(1).random(300, 300).lt(0.3))
        .times(70)
        .progress(listener)
        .apply(alive -> {
          NdArray count = alive.window(3, 3).border(Border.WRAP).sum();
          return count.eq(3).or(alive.and(count.eq(4)));
        });
  }

  /** Only a child of this JVM, which its worker then replaces. */
  private static void killAnExecutor() {
    ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("java"))
        .findFirst()
        .orElseThrow()
        .destroyForcibly();
  }

  @Test
  void labellingSortingAndProducts() {
    NdArray x = rng(1).integers(0, 100, 301, 203).eval();
    assertAsOnCpu(() -> Images.label(x.gt(45), Connectivity.FULL));
    assertAsOnCpu(() -> x.flatten().argsort());
    assertAsOnCpu(() -> x.matmul(x.transpose()));
  }

  @Test
  void lambdasTravel() {
    NdArray x = arange(5000).eval();
    long[] table = {3, 1, 4};
    assertAsOnCpu(() -> mapLong(x, n -> table[(int) (n % 3)] + 10 / (n + 1)));
    assertAsOnCpu(() -> mapLong(x, n -> Long.toString(n).length()));
    assertThatThrownBy(() -> Settings.withEngine(ENGINE, mapLong(x, n -> table[(int) n])::eval))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void conjugateGradients() {
    SparseMatrix band =
        SparseMatrix.ofDiagonals(
            3000, 3000, Map.of(-1, scalar(-1), 0, scalar(12.0), 1, scalar(-1)));
    NdArray b = rng(1).random(3000).eval();
    NdArray x = Settings.withEngine(ENGINE, () -> Solver.of(band).conjugateGradients(b).x().eval());
    assertThat(abs(x.minus(Solver.of(band).conjugateGradients(b).x())).max().getDouble())
        .isLessThan(1e-12);
  }

  @Test
  void lifeOutlivesAnExecutorThatIsKilledInMidLoop() {
    AtomicBoolean killed = new AtomicBoolean();
    NdArray last =
        life(turn -> {
          if (turn == 60 && !killed.getAndSet(true)) {
            killAnExecutor();
          }
        });
    assertThat(Settings.withEngine(ENGINE, last::eval)).isEqualTo(life(_ -> {}));
    assertThat(killed).isTrue();
  }
}

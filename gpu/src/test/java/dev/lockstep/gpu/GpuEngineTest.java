package dev.lockstep.gpu;

import static dev.lockstep.Lockstep.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.lockstep.Border;
import dev.lockstep.Combiner;
import dev.lockstep.Compiled;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.Scan;
import dev.lockstep.SparseMatrix;
import dev.lockstep.engine.Monitors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What is particular to a device: its tiled kernels, its memory, its queue and its errors. */
class GpuEngineTest {
  @BeforeAll
  static void needsOpenCl() {
    assumeFalse(Gpu.devices().isEmpty(), "no OpenCL device is installed");
  }

  private static NdArray onGpu(Supplier<NdArray> program) {
    return withEngine("gpu", () -> program.get().eval());
  }

  /** Small whole numbers, whose sums are exact in any order. */
  private static NdArray numbers(DType type, long... shape) {
    return rng(shape[0]).integers(0, 100, shape).astype(type).eval();
  }

  private static DynamicTest same(String how, Supplier<NdArray> program) {
    return dynamicTest(
        how,
        () -> {
          assertThat(withEngine("gpu", () -> program.get().explain())).contains(how);
          assertThat(onGpu(program).astype(DType.F64).toDoubleArray())
              .isEqualTo(program.get().astype(DType.F64).toDoubleArray());
        });
  }

  @TestFactory
  Stream<DynamicTest> eachKindOfKernelGivesTheCpusResult() {
    NdArray grid = numbers(DType.F32, 203, 331);
    NdArray bytes = numbers(DType.U8, 70_001);
    NdArray doubles = numbers(DType.F64, 70_001);
    NdArray keys = rng(1).integers(-1L << 40, 1L << 40, 2, 5003).eval();
    NdArray places = rng(2).integers(0, 9000, 70_001).eval();
    return Stream.of(
        same("16 neighbours for each thread", () -> bytes.gt(50)),
        same("4 elements for each thread", () -> grid.get("1:, 1:").plus(grid.get(":-1, :-1"))),
        same("for a transpose", () -> grid.get("::-1, ::-1").transpose().plus(1)),
        same(
            "for a stencil",
            () ->
                grid.window(3, 5)
                    .border(Border.WRAP)
                    .mapFloat(n -> {
                      float sum = 0;
                      for (int i = 0; i < 15; i++) {
                        sum += (i + 1) * n.at(i / 5 - 1, i % 5 - 2);
                      }
                      return sum;
                    })),
        same(
            "parts", () -> stack(doubles.sum(), doubles.max(), doubles.argmax().astype(DType.F64))),
        same("4 threads for each result", () -> grid.sum(0)),
        same("after the totals", () -> doubles.cumsum()),
        same("a scan in tiles", () -> grid.cumsum(0)),
        same("windows for each thread", () -> grid.window(25, 9).border(Border.NEAREST).max()),
        same("windows for each thread", () -> doubles.window(1000).sum()),
        same("histograms in local memory", () -> bincount(bytes, 256)),
        same(
            "by atomic operations",
            () -> zeros(DType.I32, 9000).scatter(places, bytes, Combiner.MAX)),
        same(
            "a radix sort, in 2 passes",
            () -> zeros(DType.F64, 9000).scatter(places, doubles, Combiner.SUM)),
        same("a radix sort, in 8 passes", () -> keys.argsort(1)),
        same("a radix sort, in 4 passes", () -> grid.minus(50).flatten().sort()),
        same("pack", () -> doubles.get(doubles.gt(70))),
        same("tiles of 64 x 64", () -> grid.transpose().matmul(grid)),
        same(
            "parts of the terms",
            () ->
                doubles
                    .get(":70000")
                    .reshape(35, 2000)
                    .matmul(doubles.get("1:").reshape(2000, 35))));
  }

  @Test
  void arraysStayOnTheDeviceThroughOperationsAndTurns() {
    NdArray start = numbers(DType.F32, 1000);
    List<String> transfers = new ArrayList<>();
    Monitors.profileWith((_, name, bytes, _) -> {
      if (name.get().contains("load") && bytes == 4000) {
        transfers.add(name.get());
      }
    });
    try {
      NdArray stepped = onGpu(() -> iterate(start).times(300).apply(x -> x.plus(1)));
      NdArray difference = onGpu(() -> stepped.minus(start));
      assertThat(difference.toFloatArray()).containsOnly(300);
    } finally {
      Monitors.profileWith(null);
    }
    assertThat(transfers).containsExactly("upload to the device", "download from the device");
    assertThat(withEngine("gpu", () -> start.times(start).explain()))
        .contains("upload in0, 3.9 KB", "download out0, 3.9 KB");
  }

  @Test
  void aTurnThatWasQueuedOnTrustLeavesNoTrace() {
    List<Long> told = new ArrayList<>();
    NdArray last =
        onGpu(() ->
            iterate(full(DType.I32, 1, 5))
                .times(1000)
                .until(x -> x.getFirst().max().ge(100))
                .progress(told::add)
                .apply(x -> x.times(2)));
    assertThat(last.toIntArray()).containsOnly(128);
    assertThat(told).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
  }

  @Test
  void aJavaArrayIsReadAfreshAtEachCall() {
    Compiled doubled = compile(x -> x.plus(x));
    int[] values = {1, 2, 3};
    withEngine("gpu", () -> doubled.into(values, doubled.into(values, values)));
    assertThat(values).containsExactly(4, 8, 12);
  }

  @Test
  void theFirstBadIndexIsNamedAndTheEngineGoesOn() {
    NdArray table = numbers(DType.F32, 10);
    NdArray indices = where(arange(5000).lt(4321), 3, arange(5000).times(-1L << 33)).eval();
    String expected = Assertions.catchThrowable(() -> table.take(indices).eval()).getMessage();
    assertThatThrownBy(() -> onGpu(() -> table.take(indices)))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage(expected)
        .hasMessageContaining("element 4321");
    assertThat(onGpu(() -> table.take(indices.get(":4321"))).toFloatArray())
        .containsOnly(table.toFloatArray()[3]);
  }

  @Test
  void aLiftedLambdaThrowsWhatJavaWould() {
    double[] table = {1, 2, 3};
    NdArray x = arange(5).astype(DType.F64).eval();
    assertThatThrownBy(() -> onGpu(() -> map(x.get(":4"), v -> table[(int) v])))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessageContaining("3");
    assertThat(onGpu(() -> map(x.get(":3"), v -> table[(int) v])).toDoubleArray()).isEqualTo(table);
  }

  private static int halvings(int start) {
    int steps = 0;
    for (int n = start; n != 3; n /= 2) {
      steps++;
    }
    return steps;
  }

  @Test
  void anErrorComesBeforeALoopThatItsResultWouldNeverEnd() {
    NdArray halves = array(12, 12, 12).floorDiv(array(2, 0, 4));
    for (NdArray x : List.of(halves, halves.sort())) {
      assertThatThrownBy(() -> onGpu(() -> mapInt(x, GpuEngineTest::halvings)))
          .isInstanceOf(ArithmeticException.class);
    }
  }

  record Nine(long a, long b, long c, long d, long e, long f, long g, long h, long i) {}

  @Test
  void wideTuplesAreScannedWithinLocalMemory() {
    Combiner sums =
        Combiner.ofRecords(
            new Nine(0, 0, 0, 0, 0, 0, 0, 0, 0),
            (p, q) ->
                new Nine(
                    p.a + q.a, p.b + q.b, p.c + q.c, p.d + q.d, p.e + q.e, p.f + q.f, p.g + q.g,
                    p.h + q.h, p.i + q.i));
    NdArray x = numbers(DType.I64, 700);
    assertThat(
            onGpu(() ->
                stack(
                    scan(Collections.nCopies(9, x), sums, Scan.along(0)).toArray(NdArray[]::new))))
        .isEqualTo(x.cumsum().broadcastTo(9, 700));
  }

  @Test
  void aLongSparseRowKeepsItsSmallTerms() {
    int length = 1_000_000;
    SparseMatrix row =
        SparseMatrix.ofCsr(length, array(0, length), arange(length), full(DType.F32, 0.1, length));
    assertThat(onGpu(() -> row.matmul(ones(DType.F32, length, 2))).getDouble(0, 1))
        .isCloseTo(1e5, Assertions.within(10.0));
  }

  @Test
  void aLambdaThatWasNotLiftedIsRefused() {
    assertThatThrownBy(() -> onGpu(() -> map(ones(3), v -> String.valueOf(v).length())))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("a lambda was not lifted");
  }

  @Test
  void doublesAreRefusedWhereTheDeviceHasNone() {
    NdArray floats = numbers(DType.F32, 10);
    assertThat(withEngine("gpu:f64=off", () -> floats.plus(floats).eval()).toFloatArray())
        .isEqualTo(floats.times(2).toFloatArray());
    assertThatThrownBy(() -> withEngine("gpu:f64=off", () -> floats.astype(DType.F64).eval()))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("f64");
  }

  @Test
  void memoryIsReusedAndItsLackIsNamed() {
    String engine = "gpu:memory=1m";
    NdArray x = numbers(DType.F32, 50_000);
    for (int i = 0; i < 12; i++) {
      assertThat(withEngine(engine, () -> x.plus(x).eval()).toFloatArray()[7])
          .isEqualTo(2 * x.toFloatArray()[7]);
    }
    assertThatThrownBy(() -> withEngine(engine, () -> concatenate(x, x, x, x, x, x).eval()))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContainingAll("too little memory", "f32 [300000] needs 1.1 MB");
    List<NdArray> kept = new ArrayList<>();
    assertThatThrownBy(() ->
            IntStream.range(0, 6)
                .forEach(_ -> kept.add(withEngine(engine, () -> x.plus(x).eval()))))
        .hasMessageContaining("are in use");
    kept.clear();
    assertThat(withEngine(engine, () -> x.minus(x).eval()).toFloatArray()).containsOnly(0);
  }

  @Test
  void badOptionsAreNamed() {
    assertThatThrownBy(() -> withEngine("gpu:abacus", () -> ones(3).sum().eval()))
        .hasMessageContainingAll("no device is 'abacus'", Gpu.devices().getFirst().name());
    assertThatThrownBy(() -> withEngine("gpu:memory=lots", () -> 0))
        .hasMessageContaining("no size");
    assertThatThrownBy(() -> withEngine("gpu:speed=11", () -> 0)).hasMessageContaining("speed=11");
  }

  @Test
  void threadsShareTheDevice() {
    NdArray x = numbers(DType.I32, 1000);
    long sum = x.sum().getLong();
    assertThat(
            IntStream.range(0, 200)
                .parallel()
                .filter(
                    k -> onGpu(() -> x.plus(k + 1000).sum()).getLong() != sum + 1000L * (k + 1000)))
        .isEmpty();
  }

  /** Both are signals to the JVM, whose handlers a driver may have replaced. */
  @Test
  void javaStillThrowsOnZeroAndNull() {
    assertThat(onGpu(() -> arange(10).floorDiv(arange(1, 11)).sum()).getLong()).isZero();
    int[] divisors = {1, 0};
    int[][] rows = {{1}, null};
    int caught =
        IntStream.range(0, 4000)
            .parallel()
            .map(i -> {
              try {
                return i < 2000 ? 1 / divisors[i % 2] - 1 : rows[i % 2].length - 1;
              } catch (ArithmeticException | NullPointerException expected) {
                return 1;
              }
            })
            .sum();
    assertThat(caught).isEqualTo(2000);
  }
}

package dev.lockstep.bench;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.compile;

import dev.lockstep.Compiled;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.gpu.Gpu;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lockstep's side of {@code bench/gpu}: inputs and results stay on the device. */
public final class OnGpu {
  private static final double WARM_UP_SECONDS = 0.4;
  private static final int SIDE = Integer.getInteger("side", 1 << 14);

  private OnGpu() {}

  /** Takes a folder, and the workloads that have their inputs in folders of it. */
  public static void main(String[] args) {
    Lockstep.withEngine(
        System.getProperty("lockstep.engine", "gpu"),
        () -> {
          Stream.of(args).skip(1).forEach(name -> workload(name, Path.of(args[0], name)));
          memoryBound();
          return 0;
        });
  }

  private static void workload(String name, Path folder) {
    try {
      Workload workload = Workload.named(name);
      Object[] inputs = workload.read(folder);
      workload.job().prepare(inputs);
      ArrayFiles.write(folder.resolve("out.npy"), workload.job().apply(inputs).eval());
      Files.writeString(folder.resolve("plan.txt"), workload.job().explain(inputs));
      System.out.println(name + " " + seconds(() -> workload.job().apply(inputs)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** On arrays of a gigabyte, far more than the device's cache holds. */
  private static void memoryBound() {
    NdArray floats =
        arange((long) SIDE * SIDE).rem(1021).astype(DType.F32).reshape(SIDE, SIDE).eval();
    NdArray others = floats.times(2).eval();
    NdArray bytes = arange(4L * SIDE * SIDE - SIDE).rem(251).astype(DType.U8).eval();
    bandwidth("add", compile((a, b) -> a.plus(b)), floats, others);
    bandwidth("threshold_u8", compile(x -> x.gt(100)), bytes);
    bandwidth("sum", compile(x -> x.sum()), floats);
    bandwidth("row_sums", compile(x -> x.sum(1)), floats);
    bandwidth("column_sums", compile(x -> x.sum(0)), floats);
    bandwidth("transposed", compile(x -> x.transpose()), floats);
    bandwidth(
        "stencil",
        compile(x ->
            x.window(3, 3)
                .keepEdges()
                .mapFloat(n -> n.at(-1, 0) + n.at(1, 0) + n.at(0, -1) + n.at(0, 1))),
        floats);
    bandwidth("row_scans", compile(x -> x.cumsum(1)), floats);
    bandwidth("long_scan", compile(x -> x.flatten().cumsum()), floats);
  }

  /** Counts each operand and the result once. */
  private static void bandwidth(String name, Compiled function, NdArray... inputs) {
    Object[] arguments = Arrays.copyOf(inputs, inputs.length, Object[].class);
    long bytes =
        Stream.concat(Stream.of(inputs), Stream.of(function.apply(arguments)))
            .mapToLong(array -> array.size() * (array.dtype() == DType.F32 ? Float.BYTES : 1))
            .sum();
    System.out.println(name + " " + seconds(() -> function.apply(arguments)) + " " + bytes);
  }

  private static double seconds(Supplier<NdArray> job) {
    return Timing.median(
        () -> {
          job.get().eval();
          Gpu.await();
        },
        WARM_UP_SECONDS);
  }
}

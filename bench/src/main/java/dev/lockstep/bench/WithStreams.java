package dev.lockstep.bench;

import static dev.lockstep.Lockstep.wrap;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Workloads as plain loops under parallel streams, into buffers that are reused. */
final class WithStreams {
  private static final int BLOCK = 1 << 14;

  private WithStreams() {}

  private interface Span {
    void run(int from, int to);
  }

  /** A task for each block leaves the JIT a simple loop to vectorise. */
  private static Runnable inBlocks(int length, int block, Span span) {
    return () ->
        IntStream.range(0, Math.ceilDiv(length, block))
            .parallel()
            .forEach(i -> span.run(i * block, Math.min(length, (i + 1) * block)));
  }

  static Rivals.Job job(String name, List<NdArray> inputs) {
    NdArray first = inputs.getFirst();
    int size = (int) first.size();
    int width = (int) first.shape(-1);
    boolean isSingle = first.dtype() == DType.F32;
    float[] a = isSingle ? first.toFloatArray() : new float[0];
    float[] b = isSingle ? inputs.getLast().toFloatArray() : a;
    double[] x = isSingle ? new double[0] : first.toDoubleArray();
    double[] y = isSingle ? x : inputs.getLast().toDoubleArray();
    float[] floats = new float[a.length];
    double[] doubles = new double[x.length];
    Runnable run =
        switch (name) {
          case "masked_add" ->
              inBlocks(
                  size,
                  BLOCK,
                  (from, to) -> {
                    for (int i = from; i < to; i++) {
                      floats[i] = a[i] > b[i] ? a[i] + b[i] : 0;
                    }
                  });
          case "haversine" -> () -> Arrays.parallelSetAll(doubles, i -> haversine(x[i], y[i]));
          case "tone_curve" -> () -> Arrays.parallelSetAll(doubles, i -> Workload.shade(x[i]));
          case "softmax" -> inBlocks(size, width, (from, to) -> softmax(a, floats, from, to));
          case "transpose" ->
              inBlocks(
                  width,
                  32,
                  (from, to) -> {
                    for (int row = 0; row < width; row++) {
                      for (int column = from; column < to; column++) {
                        floats[column * width + row] = a[row * width + column];
                      }
                    }
                  });
          case "matmul" ->
              inBlocks(size, width, (from, to) -> rowOfProduct(a, b, floats, from, width));
          case "prefix_sum" ->
              () -> {
                System.arraycopy(x, 0, doubles, 0, size);
                Arrays.parallelPrefix(doubles, Double::sum);
              };
          case "sort" ->
              () -> {
                System.arraycopy(a, 0, floats, 0, size);
                Arrays.parallelSort(floats);
              };
          default -> throw new IllegalArgumentException("no stream is written for " + name);
        };
    return new Rivals.Job(run, () -> wrap(isSingle ? floats : doubles).reshape(first.shape()));
  }

  private static double haversine(double lat, double lon) {
    double north = Math.sin((lat - 0.7) / 2);
    double east = Math.sin((lon + 1.3) / 2);
    return 12742
        * Math.asin(Math.sqrt(north * north + Math.cos(0.7) * Math.cos(lat) * east * east));
  }

  private static void softmax(float[] x, float[] out, int from, int to) {
    float most = Float.NEGATIVE_INFINITY;
    for (int i = from; i < to; i++) {
      most = Math.max(most, x[i]);
    }
    double sum = 0;
    for (int i = from; i < to; i++) {
      out[i] = (float) Math.exp(x[i] - most);
      sum += out[i];
    }
    for (int i = from; i < to; i++) {
      out[i] /= (float) sum;
    }
  }

  /** In an array of its own, since the JIT vectorises no loop that might overwrite its operand. */
  private static void rowOfProduct(float[] a, float[] b, float[] out, int start, int side) {
    float[] sums = new float[side];
    float[] row = new float[side];
    for (int k = 0; k < side; k++) {
      System.arraycopy(b, k * side, row, 0, side);
      float factor = a[start + k];
      for (int j = 0; j < side; j++) {
        sums[j] += factor * row[j];
      }
    }
    System.arraycopy(sums, 0, out, start, side);
  }
}

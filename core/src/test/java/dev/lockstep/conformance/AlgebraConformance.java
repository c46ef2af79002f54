package dev.lockstep.conformance;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.einsum;
import static dev.lockstep.Lockstep.maximum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * What every engine must do with dense and sparse products. Small whole numbers keep sums exact.
 */
public abstract class AlgebraConformance extends Suite {
  private static final int FIRST_SEED = Integer.getInteger("algebra.seed", 0);
  private static final int CASES = Integer.getInteger("algebra.count", 36);

  /** On both sides of a block of rows, a panel, a run, a band, and each change of method. */
  private static final int[][] SIZES = {
    {0, 3, 2},
    {3, 0, 4},
    {1, 1, 1},
    {1, 40, 9},
    {9, 40, 1},
    {3, 3, 3},
    {5, 7, 17},
    {6, 9, 16},
    {13, 33, 47},
    {7, 800, 20},
    {3, 20, 300},
    {4, 4500, 5},
    {205, 30, 70},
    {70, 390, 410},
    {9000, 16, 16}
  };

  /** The most multiplications that this engine handles in reasonable time. */
  protected abstract int largest();

  private Stream<DynamicTest> cases(BiConsumer<Integer, Random> check) {
    return seeds(
        FIRST_SEED, CASES, seed -> check.accept(seed, new Random(seed * 0x9E3779B97F4A7C15L)));
  }

  private static DType anyType(Random random) {
    return random.nextBoolean()
        ? List.of(DType.values()).get(random.nextInt(DType.values().length))
        : random.nextBoolean() ? DType.F32 : DType.F64;
  }

  private static Plain small(Random random, DType type, long... shape) {
    return Plain.tabulate(type, shape, _ -> (long) random.nextInt(-4, 5));
  }

  /** Stored, transposed, strided, part of a larger array, or still to be computed. */
  private static NdArray lazy(Plain plain, Random random) {
    NdArray x = plain.toArray();
    return switch (random.nextInt(5)) {
      case 0 -> x.transpose().eval().transpose();
      case 1 -> x.repeat(2, -1).eval().get("..., ::2");
      case 2 ->
          x.pad(1, Border.ZERO).eval().get(String.join(",", Collections.nCopies(x.ndim(), "1:-1")));
      case 3 -> maximum(x, x.flip().eval().flip());
      default -> x;
    };
  }

  @TestFactory
  Stream<DynamicTest> matrixProducts() {
    return cases((seed, random) -> {
      int[][] sizes =
          Arrays.stream(SIZES)
              .filter(each -> each[0] * each[1] * each[2] <= largest())
              .toArray(int[][]::new);
      int[] size = sizes[seed % sizes.length];
      boolean batches = size[0] * size[1] * size[2] < 500_000 && random.nextBoolean();
      DType type = anyType(random);
      Plain a = small(random, type, batches && random.nextBoolean() ? 3 : 1, size[0], size[1]);
      Plain b = small(random, type, batches && random.nextBoolean() ? 3 : 1, size[1], size[2]);
      long[] left = Arrays.stream(a.elements()).mapToLong(Number::longValue).toArray();
      long[] right = Arrays.stream(b.elements()).mapToLong(Number::longValue).toArray();
      Plain expected =
          Plain.tabulate(
              type,
              new long[] {Math.max(a.shape()[0], b.shape()[0]), size[0], size[2]},
              at -> {
                int row = (int) (at[0] % a.shape()[0] * size[0] + at[1]) * size[1];
                int column = (int) (at[0] % b.shape()[0] * size[1] * size[2] + at[2]);
                long sum = 0;
                for (int k = 0; k < size[1]; k++) {
                  sum += left[row + k] * right[column + k * size[2]];
                }
                return sum;
              });
      NdArray x = lazy(a, random);
      NdArray y = lazy(b, random);
      NdArray product =
          switch (random.nextInt(type == DType.BOOL ? 2 : 3)) {
            case 0 -> x.matmul(y);
            case 1 -> einsum("...ij,...jk->...ki", x, y).transpose(0, 2, 1);
            default -> x.expandDims(3).times(y.expandDims(1)).sum(2).astype(type);
          };
      NdArray used = type == DType.BOOL ? product : product.plus(0);
      assertThat(Plain.of(used).differenceFrom(expected))
          .as("%s %s", type, Arrays.toString(size))
          .isNull();
    });
  }

  @TestFactory
  Stream<DynamicTest> sparseProducts() {
    return cases((seed, random) -> {
      int height = List.of(0, 1, 7, 60, 700, 70_000).get(seed % (largest() < 1_000_000 ? 5 : 6));
      int width = random.nextBoolean() ? height : 1 + random.nextInt(2 * height + 1);
      int count = height * width == 0 ? 0 : random.nextInt(5 * height + 1);
      double banded = List.of(0.0, 0.98, 1.0).get(random.nextInt(3));
      int[] rows =
          random
              .ints(count, 0, Math.max(1, height))
              .map(row -> random.nextInt(10) == 0 ? height / 2 : row)
              .toArray();
      int[] columns =
          Arrays.stream(rows)
              .map(row ->
                  random.nextDouble() < banded
                      ? Math.floorMod(row + random.nextInt(3) - 1, width)
                      : random.nextInt(width))
              .toArray();
      DType type = anyType(random);
      Plain values = Plain.tabulate(type, new long[] {count}, _ -> (long) random.nextInt(4));
      int across = random.nextInt(3) == 0 ? 3 : 1;
      Plain x =
          Plain.tabulate(
              type,
              new long[] {width, across},
              _ ->
                  type.isFloat() && random.nextInt(50) == 0
                      ? Double.POSITIVE_INFINITY
                      : random.nextInt(-4, 5));
      double[] sums = new double[height * across];
      for (int entry = 0; entry < count; entry++) {
        for (int i = 0; i < across && values.at(entry).longValue() != 0; i++) {
          sums[rows[entry] * across + i] +=
              values.at(entry).doubleValue() * x.at(columns[entry], i).doubleValue();
        }
      }
      Plain expected =
          Plain.tabulate(
              type,
              new long[] {height, across},
              at -> {
                double sum = sums[(int) (at[0] * across + at[1])];
                return type.isFloat() ? (Number) sum : (Number) (long) sum;
              });
      SparseMatrix a =
          SparseMatrix.ofCoordinates(height, width, array(rows), array(columns), values.toArray());
      Map<String, SparseMatrix> forms =
          new TreeMap<>(Map.of("chosen", a.prepared(), "turned twice", a.transpose().transpose()));
      for (SparseMatrix.Layout layout : SparseMatrix.Layout.values()) {
        forms.put(layout.name(), a.prepared(layout));
      }
      NdArray operand = across == 1 ? x.toArray().squeeze(1) : x.toArray();
      forms.forEach((name, form) -> {
        NdArray product = form.matmul(operand).reshape(height, across);
        assertThat(Plain.of(type.isFloat() ? product.plus(0) : product).differenceFrom(expected))
            .as("%s of %s", name, a)
            .isNull();
      });
    });
  }
}

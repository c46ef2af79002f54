package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of like length, each kind padded to one grid. Vectors run across short rows, and along long
 * ones.
 *
 * @param places where each row comes among the slices' rows; null if it stays in place
 */
record Slices(List<Grid> slices, @Nullable NdArray places) implements Arrangement {
  /** Longer rows are summed along themselves. */
  private static final int SHORT = 64;

  /** Another slice is a kernel, which must save this many cells, and this share of them all. */
  private static final double MIN_SAVING = 2000;

  private static final double MIN_SHARE = 0.02;

  /** Some rows, with an entry or padding in each cell. */
  record Grid(NdArray values, NdArray columns, int axis, boolean isPadded) {
    /** For each row, its entries from {@code first} on, as far as {@code width} go. */
    static Grid of(Entries entries, int[] rows, int first, int width) {
      Sparsity sparsity = entries.sparsity();
      boolean across = width <= SHORT && rows.length >= width;
      long[] shape = across ? new long[] {width, rows.length} : new long[] {rows.length, width};
      int[] cells = new int[HeapStorage.length(Shape.of(shape))];
      boolean isPadded = false;
      for (int i = 0; i < rows.length; i++) {
        int length = sparsity.length(rows[i]) - first;
        isPadded |= length < width;
        for (int j = 0; j < width; j++) {
          cells[across ? j * rows.length + i : i * width + j] =
              j < length ? sparsity.offsets()[rows[i]] + first + j : -1;
        }
      }
      return new Grid(
          entries.at(cells, shape), entries.columnsAt(cells, shape), across ? 0 : 1, isPadded);
    }

    NdArray times(NdArray x) {
      return Arrangement.sum(Arrangement.terms(values, columns, x, isPadded), axis);
    }
  }

  static Slices of(Entries entries) {
    Sparsity sparsity = entries.sparsity();
    List<Integer> widths = widths(sparsity);
    int[] kinds =
        IntStream.range(0, sparsity.height())
            .map(row -> kind(widths, sparsity.length(row)))
            .toArray();
    Sparsity.Sorted byKind = Sparsity.sort(widths.size(), 1, kinds, new int[kinds.length]);
    int[] starts = byKind.sparsity().offsets();
    List<Grid> slices =
        IntStream.range(0, widths.size())
            .mapToObj(kind ->
                Grid.of(
                    entries,
                    Arrays.copyOfRange(byKind.sources(), starts[kind], starts[kind + 1]),
                    0,
                    widths.get(kind)))
            .toList();
    return new Slices(
        slices, slices.size() == 1 ? null : Lockstep.wrap(Locality.inverse(byKind.sources())));
  }

  private static int kind(List<Integer> widths, int length) {
    int found = Collections.binarySearch(widths, length);
    return found >= 0 ? found : -found - 1;
  }

  /** The widths that cost the fewest cells, by dynamic programming over the distinct lengths. */
  private static List<Integer> widths(Sparsity sparsity) {
    int[] counts = new int[sparsity.longest() + 1];
    IntStream.range(0, sparsity.height()).forEach(row -> counts[sparsity.length(row)]++);
    int[] lengths =
        IntStream.range(0, counts.length).filter(length -> counts[length] > 0).toArray();
    double perSlice = Math.max(MIN_SAVING, MIN_SHARE * sparsity.entries());
    double[] least = new double[lengths.length + 1];
    int[] previous = new int[lengths.length + 1];
    for (int end = 1; end <= lengths.length; end++) {
      least[end] = Double.MAX_VALUE;
      long rows = 0;
      for (int start = end - 1; start >= 0; start--) {
        rows += counts[lengths[start]];
        // Rows that leave their places must be gathered back.
        double cost =
            least[start]
                + perSlice
                + (double) rows * (lengths[end - 1] + (rows < sparsity.height() ? 1 : 0));
        if (cost < least[end]) {
          least[end] = cost;
          previous[end] = start;
        }
      }
    }
    return IntStream.iterate(lengths.length, end -> end > 0, end -> previous[end])
        .mapToObj(end -> lengths[end - 1])
        .sorted()
        .toList();
  }

  @Override
  public NdArray times(NdArray x) {
    NdArray sums = Lockstep.concatenate(slices.stream().map(slice -> slice.times(x)).toList(), 0);
    return places == null ? sums : Gathering.takeValid(sums, places, 0);
  }

  @Override
  public String describe() {
    return "slices of width "
        + slices.stream().map(slice -> slice.values().shape(slice.axis())).toList();
  }
}

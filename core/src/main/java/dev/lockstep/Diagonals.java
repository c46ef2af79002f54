package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The well-filled diagonals, which need no columns and no gathering, and a compiled gather for the
 * other entries. Diagonals wrap around, as those of a periodic mesh do.
 *
 * @param distances from each row to its column on a diagonal
 */
record Diagonals(List<Integer> distances, NdArray values, CompiledGather others)
    implements Arrangement {
  private static final int MAX_DIAGONALS = 28;
  private static final int SAMPLED_ROWS = 1000;

  /**
   * The diagonals with entries in at least half the rows, and the share of all entries that they
   * hold.
   */
  record Survey(List<Integer> distances, double share) {}

  /** From rows that are spread over the matrix without a period. */
  static Survey survey(Sparsity sparsity) {
    Map<Integer, Integer> counts = new HashMap<>();
    int rows = Math.min(SAMPLED_ROWS, sparsity.height());
    SplittableRandom random = new SplittableRandom(0);
    long seen = 0;
    for (int i = 0; i < rows; i++) {
      int row = rows == sparsity.height() ? i : random.nextInt(sparsity.height());
      seen += sparsity.length(row);
      for (int j = 0; j < Math.min(sparsity.length(row), 4 * MAX_DIAGONALS); j++) {
        counts.merge(distance(sparsity, row, sparsity.offsets()[row] + j), 1, Integer::sum);
      }
    }
    List<Integer> distances =
        counts.keySet().stream()
            .filter(distance -> 2 * counts.getOrDefault(distance, 0) >= rows)
            .sorted(
                Comparator.<Integer>comparingInt(distance -> -counts.getOrDefault(distance, 0))
                    .thenComparing(distance -> distance))
            .limit(MAX_DIAGONALS)
            .sorted()
            .toList();
    return new Survey(
        distances,
        distances.stream().mapToDouble(distance -> counts.getOrDefault(distance, 0)).sum()
            / (double) Math.max(1, seen));
  }

  private static int distance(Sparsity sparsity, int row, int entry) {
    int distance =
        sparsity.columns()[entry] - (row < sparsity.width() ? row : row % sparsity.width());
    return distance < 0 ? distance + sparsity.width() : distance;
  }

  static Diagonals of(Entries entries) {
    Sparsity sparsity = entries.sparsity();
    List<Integer> distances = survey(sparsity).distances();
    int[] sorted = distances.stream().mapToInt(Integer::intValue).toArray();
    int[] cells = new int[HeapStorage.length(Shape.of(sorted.length, sparsity.height()))];
    Arrays.fill(cells, -1);
    IntStream.Builder rest = IntStream.builder();
    int next = 0;
    for (int row = 0; row < sparsity.height(); row++) {
      for (int entry = sparsity.offsets()[row]; entry < sparsity.offsets()[row + 1]; entry++) {
        int distance = distance(sparsity, row, entry);
        // Most entries lie on the diagonal after their predecessor's.
        int diagonal =
            next < sorted.length && sorted[next] == distance
                ? next
                : Arrays.binarySearch(sorted, distance);
        if (diagonal >= 0) {
          cells[diagonal * sparsity.height() + row] = entry;
          next = diagonal + 1 == sorted.length ? 0 : diagonal + 1;
        } else {
          rest.add(entry);
        }
      }
    }
    return new Diagonals(
        distances,
        entries.at(cells, sorted.length, sparsity.height()),
        CompiledGather.of(entries.only(rest.build().toArray())));
  }

  @Override
  public NdArray times(NdArray x) {
    long height = values.shape(1);
    long[] more = new long[x.ndim()];
    more[0] = Math.max(0, height - x.shape(0));
    NdArray sum = Creation.full(0, x.type(), x.extents().with(0, height));
    for (int i = 0; i < distances.size(); i++) {
      NdArray met =
          x.roll(-distances.get(i), 0)
              .pad(new long[x.ndim()], more, Border.WRAP)
              .get(Slice.to(height));
      sum = sum.plus(Arrangement.terms(values.get(i), met, true));
    }
    return others.addTo(sum, x);
  }

  @Override
  public String describe() {
    return "%d diagonals, and %d entries off them"
        .formatted(distances.size(), others.rows().size());
  }
}

package dev.lockstep;

import dev.lockstep.SparseMatrix.Layout;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Looks a sparse matrix over once, to choose its layout and its numbering. */
final class Inspection {
  // The bytes that a product moves, or as many as take the same time.
  private static final double VALUE = 8;
  private static final double COLUMN = 4;
  private static final double ROW = 16;
  private static final double SCATTERED = 100;
  private static final double MISS = 24;
  private static final double FAR_MISS = 200;
  private static final double MISPREDICTED = 50;
  private static final double SLICING = 6;
  private static final double KERNELS = 1e5;

  /** A processor learns where the rows of a smaller matrix end. */
  private static final int PREDICTED_ROWS = 1 << 15;

  /** A longer vector does not stay in the last cache while the entries stream through. */
  private static final int CACHED_COLUMNS = 1 << 20;

  private Inspection() {}

  static SparseMatrix prepare(Entries entries) {
    Sparsity sparsity = entries.sparsity();
    double misses = Locality.misses(sparsity);
    // Going inward and outward again misses twice for each row.
    if (sparsity.height() == sparsity.width()
        && misses * sparsity.entries() > 3.0 * sparsity.height()
        && Diagonals.survey(sparsity).share() < 0.5) {
      int[] order = Locality.order(sparsity);
      int[] places = Locality.inverse(order);
      Sparsity.Sorted moved = sparsity.renumbered(order, places);
      double fewer = Locality.misses(moved.sparsity());
      if ((misses - fewer) * sparsity.entries() > 2.0 * sparsity.height()) {
        SparseMatrix inner =
            laidOut(
                new Entries(
                    moved.sparsity(),
                    Gathering.lookup(entries.values(), Lockstep.wrap(moved.sources())).eval()));
        String why =
            String.format(
                Locale.ROOT,
                "renumbered, so that %.0f%% of reads miss the cache and not %.0f%%",
                100 * fewer,
                100 * misses);
        return new SparseMatrix(
            entries,
            new Arrangement.CompressedRows(entries),
            new Renumbering(inner, Lockstep.wrap(order), Lockstep.wrap(places)),
            inner.remark + "\n" + why);
      }
    }
    return laidOut(entries);
  }

  private static SparseMatrix laidOut(Entries entries) {
    Sparsity sparsity = entries.sparsity();
    double count = sparsity.entries();
    double rows = sparsity.height();
    double gathered =
        COLUMN
            + VALUE
            + (sparsity.width() > CACHED_COLUMNS ? FAR_MISS : MISS) * Locality.misses(sparsity);
    Diagonals.Survey survey = Diagonals.survey(sparsity);
    long changes =
        rows <= PREDICTED_ROWS
            ? 0
            : IntStream.range(1, sparsity.height())
                .filter(row -> sparsity.length(row) != sparsity.length(row - 1))
                .count();
    Map<Layout, Double> bytes = new EnumMap<>(Layout.class);
    bytes.put(Layout.CSR, count * gathered + rows * (ROW + COLUMN) + changes * MISPREDICTED);
    bytes.put(Layout.SLICED, count * (gathered + SLICING) + rows * ROW + KERNELS);
    bytes.put(
        Layout.DIAGONAL,
        rows * (survey.distances().size() * VALUE + ROW)
            + count * (1 - survey.share()) * SCATTERED
            + KERNELS);
    List<Layout> ranked = bytes.keySet().stream().sorted(Comparator.comparing(bytes::get)).toList();
    Arrangement chosen = arranged(entries, ranked.getFirst());
    String costs =
        ranked.stream()
            .map(layout ->
                String.format(
                    Locale.ROOT, "%s (%.3g MB)", layout, bytes.getOrDefault(layout, 0.0) / 1e6))
            .collect(Collectors.joining(" over "));
    return new SparseMatrix(entries, chosen, null, chosen.describe() + "\nchose " + costs);
  }

  static Arrangement arranged(Entries entries, Layout layout) {
    if (entries.sparsity().entries() == 0) {
      return new Arrangement.CompressedRows(entries);
    }
    return switch (layout) {
      case CSR -> new Arrangement.CompressedRows(entries);
      case SEGMENTED_SCAN -> new Arrangement.Scanned(entries);
      case REDUCTION -> PaddedRows.of(entries, false);
      case REPLICATED -> PaddedRows.of(entries, true);
      case JAGGED -> JaggedDiagonals.of(entries);
      case SLICED -> Slices.of(entries);
      case DIAGONAL -> Diagonals.of(entries);
    };
  }
}

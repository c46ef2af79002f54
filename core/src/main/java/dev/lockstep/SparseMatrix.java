package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable matrix that stores only what is not zero. Making one computes its entries at once,
 * and adds up those in one place. Its products are lazy arrays like any other. An absent entry
 * takes no part in them, so it does not turn a NaN or an infinity into a NaN.
 */
public final class SparseMatrix {
  /**
   * How a product is worked out. {@link #JAGGED} to {@link #SEGMENTED_SCAN} are Saltz's. Only the
   * rounding of floats differs.
   */
  public enum Layout {
    /** Compressed rows, which need no preparing. */
    CSR,
    /** One row for each processor, on jagged diagonals. */
    JAGGED,
    /** An entry for each cell of a grid, and a sum along its rows. */
    REDUCTION,
    /** The same, from a copy of the vector for each column of the grid. */
    REPLICATED,
    /** All the products, and one segmented scan. */
    SEGMENTED_SCAN,
    /** Rows of like length, padded to a few grids. */
    SLICED,
    /** Whole diagonals, with no column numbers, and a compiled gather for any other entries. */
    DIAGONAL
  }

  private final Entries entries;
  private final Arrangement arrangement;
  private final @Nullable Renumbering renumbering;

  /** What preparing it chose; null until then. */
  final @Nullable String remark;

  private SparseMatrix(Entries entries) {
    this(entries, new Arrangement.CompressedRows(entries), null, null);
  }

  SparseMatrix(
      Entries entries,
      Arrangement arrangement,
      @Nullable Renumbering renumbering,
      @Nullable String remark) {
    this.entries = entries;
    this.arrangement = arrangement;
    this.renumbering = renumbering;
    this.remark = remark;
  }

  /** From three vectors, in any order. A single value serves for all. */
  public static SparseMatrix ofCoordinates(
      long height, long width, NdArray rows, NdArray columns, NdArray values) {
    return new SparseMatrix(SparseInput.coordinates(height, width, rows, columns, values));
  }

  /** Row {@code r} has the entries from {@code offsets[r]} up to {@code offsets[r + 1]}. */
  public static SparseMatrix ofCsr(long width, NdArray offsets, NdArray columns, NdArray values) {
    return new SparseMatrix(SparseInput.compressedRows(width, offsets, columns, values));
  }

  /**
   * Each diagonal is a single value or a vector of its length, by its distance above the main one.
   */
  public static SparseMatrix ofDiagonals(long height, long width, Map<Integer, NdArray> diagonals) {
    return new SparseMatrix(SparseInput.diagonals(height, width, diagonals));
  }

  public static SparseMatrix ofDense(NdArray matrix) {
    return new SparseMatrix(SparseInput.dense(matrix));
  }

  public long height() {
    return entries.sparsity().height();
  }

  public long width() {
    return entries.sparsity().width();
  }

  public DType dtype() {
    return entries.values().dtype();
  }

  /** How many entries it has. */
  public long count() {
    return entries.sparsity().entries();
  }

  /** The entries, by row and then by column. */
  public NdArray values() {
    return entries.values();
  }

  /** Each entry's row, as I32. */
  public NdArray rows() {
    return Lockstep.wrap(entries.sparsity().rows());
  }

  /** Each entry's column, as I32. */
  public NdArray columns() {
    return Lockstep.wrap(entries.sparsity().columns());
  }

  /** Where each row's entries start, and then their count, as I32. */
  public NdArray offsets() {
    return Lockstep.wrap(entries.sparsity().offsets());
  }

  public NdArray toDense() {
    NdArray positions = rows().astype(DType.I64).times(width()).plus(columns());
    return Lockstep.zeros(dtype(), HeapStorage.length(Shape.of(height(), width())))
        .scatter(positions, values(), Combiner.LAST)
        .reshape(height(), width());
  }

  /** The main diagonal, as a vector. */
  public NdArray diagonal() {
    Sparsity sparsity = entries.sparsity();
    int[] found = new int[(int) Math.min(height(), width())];
    Arrays.setAll(
        found,
        row ->
            Arrays.binarySearch(
                sparsity.columns(), sparsity.offsets()[row], sparsity.offsets()[row + 1], row));
    return entries.at(found, found.length);
  }

  public SparseMatrix transpose() {
    return ofCoordinates(width(), height(), columns(), rows(), values());
  }

  public SparseMatrix astype(DType type) {
    return type == dtype() ? this : withValues(values().astype(type));
  }

  public SparseMatrix times(Number factor) {
    return withValues(values().times(factor));
  }

  /** Scales its rows by a column of shape [height, 1], or its columns by a row or a vector. */
  public SparseMatrix times(NdArray factors) {
    if (factors.ndim() == 0) {
      return withValues(values().times(factors));
    }
    NdArray all = Views.broadcastTo("times", factors, Shape.of(height(), width()));
    NdArray own = Views.withRank(factors, all.ndim());
    NdArray row =
        own.shape(0) == 1
            ? Lockstep.zeros(DType.I64, count())
            : rows().astype(DType.I64).times(own.shape(1));
    return withValues(
        values().times(own.flatten().take(own.shape(1) == 1 ? row : row.plus(columns()))));
  }

  private SparseMatrix withValues(NdArray values) {
    return new SparseMatrix(Entries.nonzero(entries.sparsity(), SparseInput.known(values)));
  }

  public SparseMatrix plus(SparseMatrix other) {
    if (height() != other.height() || width() != other.width()) {
      throw Errors.argument("plus", "the shapes of %s and %s differ".formatted(this, other));
    }
    return ofCoordinates(
        height(),
        width(),
        Lockstep.concatenate(rows(), other.rows()),
        Lockstep.concatenate(columns(), other.columns()),
        Lockstep.concatenate(values(), other.values()));
  }

  public SparseMatrix minus(SparseMatrix other) {
    DType type = values().get(Slice.to(0)).minus(other.values().get(Slice.to(0))).dtype();
    return plus(other.withValues(other.values().astype(type).unaryMinus()));
  }

  /** The product with a vector or a matrix, in the type that the two promote to. */
  public NdArray matmul(NdArray x) {
    requireRows("matmul", x);
    ScalarType type = Promotion.common(values().type(), x.type());
    if (count() == 0 || x.size() == 0) {
      return Creation.full(0, type, x.extents().with(0, height()));
    }
    if (renumbering != null) {
      return renumbering.outward(renumbering.matrix().matmul(renumbering.inward(x)));
    }
    ScalarType wide = type.isFloat() || type.bits() >= Integer.SIZE ? type : ScalarType.I32;
    return Elementwise.cast(arrangement.times(Elementwise.cast(x, wide)), type);
  }

  void requireRows(String name, NdArray x) {
    if (x.ndim() < 1 || x.ndim() > 2 || x.shape(0) != width()) {
      throw Errors.argument(
          name,
          "%s needs a vector or a matrix with %d rows, not shape %s"
              .formatted(this, width(), x.extents()));
    }
  }

  /**
   * The same matrix, with the layout and the numbering that suit many products. That takes about as
   * long as some tens of them. The numbering never shows.
   */
  public SparseMatrix prepared() {
    return remark != null ? this : Inspection.prepare(entries);
  }

  /** The same matrix in a layout of your choice. */
  public SparseMatrix prepared(Layout layout) {
    Arrangement chosen =
        Inspection.arranged(entries, Objects.requireNonNull(layout, "the layout is null"));
    return new SparseMatrix(entries, chosen, null, chosen.describe());
  }

  /** The numbering that {@link #prepared()} chose, or else the caller's own. */
  public Renumbering renumbering() {
    return renumbering != null ? renumbering : new Renumbering(requireSquare(), null, null);
  }

  private SparseMatrix requireSquare() {
    if (height() != width()) {
      throw Errors.argument("renumbering", this + " is not square");
    }
    return this;
  }

  /**
   * For many processors: the numbering in which stripes are the parts of a partition. Each part is
   * filled up to the longest with points that have no entries, and are 0 in a vector.
   *
   * @param parts each point's part, from 0
   */
  public Renumbering renumbering(NdArray parts) {
    return Renumbering.byParts(requireSquare(), parts);
  }

  /** Its layout and numbering, and why. */
  public String explain() {
    return this + ", as " + (remark != null ? remark : arrangement.describe() + ", not prepared");
  }

  @Override
  public String toString() {
    return "sparse %s [%d, %d] with %d entries"
        .formatted(values().type(), height(), width(), count());
  }
}

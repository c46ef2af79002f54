package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sum, over some axes, of the product of two arrays that broadcast together: Steele's cube.
 * Each axis is a batch, a row, a column or a depth by which of the two vary along it, and then this
 * is a matrix product.
 */
final class Contraction {
  /** With fewer multiplications in each matrix, vectors do better across the batch. */
  private static final long MIN_WORK = 512;

  /** Threads share out rows, so fewer than this change places with many columns. */
  private static final long FEW_ROWS = 24;

  /** A product with few results and a longer depth than twice this is a sum of shorter ones. */
  private static final long PART = 2048;

  private static final long FEW_RESULTS = 1 << 14;

  /** Fewer columns are padded to many times their size, which only so many rows of them may be. */
  private static final long FEW_COLUMNS = 4;

  private static final long MAX_PADDED = 1 << 20;

  private final NdArray a;
  private final NdArray b;
  private final Shape cube;
  private final List<Integer> batch = new ArrayList<>();
  private final List<Integer> rows = new ArrayList<>();
  private final List<Integer> columns = new ArrayList<>();
  private final List<Integer> depth;

  /** The two have one type and one rank. */
  Contraction(NdArray a, NdArray b, List<Integer> summed) {
    this.a = a;
    this.b = b;
    this.cube = Elementwise.broadcast("matmul", List.of(a, b));
    this.depth = summed;
    for (int axis : cube.axesOtherThan(summed)) {
      (a.shape(axis) == b.shape(axis) ? batch : b.shape(axis) == 1 ? rows : columns).add(axis);
    }
  }

  /**
   * The sum as a matrix product, if it is of a product that is not yet computed and worth it. It
   * keeps the type.
   */
  static @Nullable NdArray recognised(NdArray x, List<Integer> summed) {
    if (!(x.value().source()
            instanceof Value.Pending(Node.Map(Formula formula), List<Value> factors, int _))
        || factors.size() != 2
        || !(formula.asPrimitive() == Primitive.MUL
            || formula.equals(product(factors, x.type())))) {
      return null;
    }
    Contraction contraction =
        new Contraction(unspread(factors.get(0), x), unspread(factors.get(1), x), summed);
    return contraction.cube.equals(x.extents()) && contraction.isMatrixProduct()
        ? contraction.result()
        : null;
  }

  private static Formula product(List<Value> factors, ScalarType type) {
    return Formula.of(
        factors.stream().map(Value::type).toList(),
        x -> List.of(x.get(0).to(type).times(x.get(1).to(type))));
  }

  /**
   * A factor in the cube's type and rank, with one element along each axis where it only repeats.
   */
  private static NdArray unspread(Value factor, NdArray cube) {
    NdArray single = new NdArray(factor);
    if (factor.source() instanceof Value.Pending(Node.View(Affine affine), List<Value> _, int _)) {
      for (int axis = 0; axis < single.ndim(); axis++) {
        single =
            affine.moves().get(axis).distance() == 0 ? Views.along(single, axis, 0, 1, 1) : single;
      }
    }
    return Views.withRank(Elementwise.cast(single, cube.type()), cube.ndim());
  }

  private boolean isMatrixProduct() {
    long least = Math.min(extent(depth), Math.min(extent(rows), extent(columns)));
    boolean wastesMemory =
        extent(columns) < FEW_COLUMNS && extent(batch) * extent(depth) > MAX_PADDED;
    return least > 1
        && !wastesMemory
        && cube.size() > 0
        && cube.size() / extent(batch) >= MIN_WORK
        && depth.stream().allMatch(axis -> a.shape(axis) == b.shape(axis));
  }

  private long extent(List<Integer> axes) {
    return cube.select(axes).size();
  }

  /** Without the summed axes, and in the operands' type. Integers wrap, and a bool is "any". */
  NdArray result() {
    ScalarType type = a.type();
    if (!type.isFloat() && type.bits() < Integer.SIZE) {
      return Elementwise.cast(
          new Contraction(a.astype(DType.I32), b.astype(DType.I32), depth).result(), type);
    }
    if (!isMatrixProduct()) {
      NdArray terms = a.times(b);
      Axes axes = Axes.of(depth.stream().mapToInt(Integer::intValue).toArray());
      return depth.isEmpty()
          ? terms
          : new Reduction("matmul", terms, axes).by(Combination.of(Monoids.SUM, terms));
    }
    List<Integer> kept = joined(batch, rows, columns);
    NdArray product = product(matrices(a, rows, depth, columns), matrices(b, depth, columns, rows));
    return Views.permute(
        Views.reshape(product, cube.select(kept)),
        cube.axesOtherThan(depth).stream().map(kept::indexOf).toList());
  }

  private NdArray matrices(
      NdArray x, List<Integer> down, List<Integer> across, List<Integer> single) {
    return Views.permute(x, joined(batch, down, joined(across, single, List.of())))
        .reshape(extent(batch), extent(down), extent(across));
  }

  private static List<Integer> joined(
      List<Integer> first, List<Integer> second, List<Integer> third) {
    return Stream.of(first, second, third).flatMap(List::stream).toList();
  }

  /** For batches of matrices. */
  private static NdArray product(NdArray left, NdArray right) {
    long height = left.shape(1);
    long width = right.shape(2);
    long length = left.shape(2);
    if (length > 2 * PART && left.shape(0) == 1 && height * width <= FEW_RESULTS) {
      long whole = length / PART * PART;
      NdArray sum =
          node(
                  Views.along(left, 2, 0, 1, whole).reshape(height, -1, PART).transpose(1, 0, 2),
                  Views.along(right, 1, 0, 1, whole).reshape(-1, PART, width))
              .sum(Axes.of(0).keepdims())
              .astype(left.dtype());
      return whole == length
          ? sum
          : sum.plus(
              node(
                  Views.along(left, 2, whole, 1, length - whole),
                  Views.along(right, 1, whole, 1, length - whole)));
    }
    return height < FEW_ROWS && width > 4 * FEW_ROWS && left.shape(0) == 1
        ? node(right.transpose(0, 2, 1), left.transpose(0, 2, 1)).transpose(0, 2, 1)
        : node(left, right);
  }

  private static NdArray node(NdArray left, NdArray right) {
    return NdArray.of(
        new Node.Product(), left.extents().with(2, right.shape(2)), left.type(), left, right);
  }
}

package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An n-dimensional array with NumPy's semantics. It is immutable, lazy and safe to share between
 * threads: methods build an expression, which is fused and computed when its elements are read.
 * Errors of shape and type are thrown where the expression is built.
 *
 * <p>Constructors and math functions are in {@link Lockstep}.
 */
public final class NdArray {
  private final Value value;

  /** Whether it stands for a plain number, which takes the type of the array that it meets. */
  private final boolean weak;

  private final @Nullable Number number;

  NdArray(Value value) {
    this(value, false, null);
  }

  private NdArray(Value value, boolean weak, @Nullable Number number) {
    this.value = value;
    this.weak = weak;
    this.number = number;
  }

  /** A weak scalar, with its number if that is known already. */
  static NdArray weak(Value value, @Nullable Number number) {
    return new NdArray(value, true, number);
  }

  static NdArray stored(Shape shape, ScalarType type, Storage storage) {
    return new NdArray(Value.stored(shape, type, storage, type.range()));
  }

  /** Every operation ends here. An empty result needs no computing, so no engine meets one. */
  static NdArray of(Node node, Shape shape, ScalarType type, NdArray... operands) {
    if (shape.size() == 0) {
      return stored(shape, type, new HeapStorage(type.newArray(0)));
    }
    for (NdArray operand : operands) {
      if (Retention.isOverdue(operand.value)) {
        Evaluator.shorten(operand.value);
      }
    }
    return new NdArray(Value.pending(shape, type, node, values(Arrays.asList(operands))));
  }

  static List<Value> values(List<NdArray> arrays) {
    List<Value> values = new ArrayList<>(arrays.size());
    for (NdArray array : arrays) {
      values.add(array.value);
    }
    return values;
  }

  Value value() {
    return value;
  }

  ScalarType type() {
    return value.type();
  }

  Shape extents() {
    return value.shape();
  }

  boolean isWeak() {
    return weak;
  }

  @Nullable Number number() {
    return number;
  }

  public DType dtype() {
    return DType.of(type());
  }

  public long[] shape() {
    return extents().toArray();
  }

  /** The extent of one axis, counting from the end if negative. */
  public long shape(int axis) {
    return extents().extent(Axes.resolve("shape", axis, extents()));
  }

  public int ndim() {
    return extents().rank();
  }

  /** The number of elements. */
  public long size() {
    return extents().size();
  }

  // Evaluation

  /** Computes and keeps the elements, and returns this array. */
  public NdArray eval() {
    Evaluator.storage(value);
    return this;
  }

  /**
   * Computes the elements now, in row-major order, into a flat Java array or the remaining part of
   * an NIO buffer. The target must have this array's type and size. It is returned and not kept.
   */
  public <T> T into(T target) {
    JavaArrays.into(this, target);
    return target;
  }

  /**
   * The kernels that evaluation would run, what fused into them, and the choices behind them. Loops
   * and Fourier transforms show in the same plan, though they are computed first and kept.
   */
  public String explain() {
    return Evaluator.explain(value);
  }

  // Reading

  /** One element. An array of one element needs no index. */
  public double getDouble(long... index) {
    return JavaArrays.element(this, index).doubleValue();
  }

  /** One element, which must be a whole number. An array of one element needs no index. */
  public long getLong(long... index) {
    return Scalars.whole("getLong", JavaArrays.element(this, index), ScalarType.I64);
  }

  /** Whether one element is not zero. An array of one element needs no index. */
  public boolean getBoolean(long... index) {
    return getDouble(index) != 0;
  }

  /** A copy of the elements in row-major order. */
  public double[] toDoubleArray() {
    return JavaArrays.toFlat("toDoubleArray", this, double[].class);
  }

  /** A copy in row-major order, rounded to floats. */
  public float[] toFloatArray() {
    return JavaArrays.toFlat("toFloatArray", this, float[].class);
  }

  /** A copy in row-major order. A value that does not fit is an error. */
  public long[] toLongArray() {
    return JavaArrays.toFlat("toLongArray", this, long[].class);
  }

  /** A copy in row-major order. A value that does not fit is an error. */
  public int[] toIntArray() {
    return JavaArrays.toFlat("toIntArray", this, int[].class);
  }

  /** As {@link #toIntArray}; u16 elements give their bits. */
  public short[] toShortArray() {
    return JavaArrays.toFlat("toShortArray", this, short[].class);
  }

  /** As {@link #toIntArray}; u8 elements give their bits. */
  public byte[] toByteArray() {
    return JavaArrays.toFlat("toByteArray", this, byte[].class);
  }

  /** A copy in row-major order. A value other than 0 and 1 is an error. */
  public boolean[] toBooleanArray() {
    return JavaArrays.toFlat("toBooleanArray", this, boolean[].class);
  }

  /** A copy as nested Java arrays of the same rank, such as {@code double[][].class}. */
  public <T> T toNested(Class<T> type) {
    return JavaArrays.toNested(this, type);
  }

  // Operators. Both sides broadcast.

  /** Converts as Java's casts do. Anything but zero becomes true. */
  public NdArray astype(DType type) {
    return Elementwise.cast(this, type.scalar);
  }

  public NdArray plus(NdArray other) {
    return Operation.PLUS.of(this, other);
  }

  public NdArray plus(Number other) {
    return plus(Lockstep.scalar(other));
  }

  public NdArray minus(NdArray other) {
    return Operation.MINUS.of(this, other);
  }

  public NdArray minus(Number other) {
    return minus(Lockstep.scalar(other));
  }

  public NdArray times(NdArray other) {
    return Operation.TIMES.of(this, other);
  }

  public NdArray times(Number other) {
    return times(Lockstep.scalar(other));
  }

  /** True division: integers give f64. */
  public NdArray div(NdArray other) {
    return Elementwise.div(this, other);
  }

  public NdArray div(Number other) {
    return div(Lockstep.scalar(other));
  }

  /** The quotient rounded down. Integer division by zero is an error. */
  public NdArray floorDiv(NdArray other) {
    return Operation.FLOOR_DIV.of(this, other);
  }

  public NdArray floorDiv(Number other) {
    return floorDiv(Lockstep.scalar(other));
  }

  /** The remainder of {@link #floorDiv}, which has the divisor's sign. */
  public NdArray rem(NdArray other) {
    return Operation.REM.of(this, other);
  }

  public NdArray rem(Number other) {
    return rem(Lockstep.scalar(other));
  }

  /** An integer to a negative integer power is an error. */
  public NdArray pow(NdArray other) {
    return Elementwise.pow(this, other);
  }

  public NdArray pow(Number other) {
    return pow(Lockstep.scalar(other));
  }

  public NdArray eq(NdArray other) {
    return Operation.EQ.of(this, other);
  }

  public NdArray eq(Number other) {
    return eq(Lockstep.scalar(other));
  }

  public NdArray ne(NdArray other) {
    return Operation.NE.of(this, other);
  }

  public NdArray ne(Number other) {
    return ne(Lockstep.scalar(other));
  }

  public NdArray lt(NdArray other) {
    return Operation.LT.of(this, other);
  }

  public NdArray lt(Number other) {
    return lt(Lockstep.scalar(other));
  }

  public NdArray le(NdArray other) {
    return Operation.LE.of(this, other);
  }

  public NdArray le(Number other) {
    return le(Lockstep.scalar(other));
  }

  public NdArray gt(NdArray other) {
    return Operation.GT.of(this, other);
  }

  public NdArray gt(Number other) {
    return gt(Lockstep.scalar(other));
  }

  public NdArray ge(NdArray other) {
    return Operation.GE.of(this, other);
  }

  public NdArray ge(Number other) {
    return ge(Lockstep.scalar(other));
  }

  /**
   * Logical for bools, and bitwise for integers; so are {@code or}, {@code xor} and {@code not}.
   */
  public NdArray and(NdArray other) {
    return Operation.AND.of(this, other);
  }

  public NdArray and(Number other) {
    return and(Lockstep.scalar(other));
  }

  public NdArray or(NdArray other) {
    return Operation.OR.of(this, other);
  }

  public NdArray or(Number other) {
    return or(Lockstep.scalar(other));
  }

  public NdArray xor(NdArray other) {
    return Operation.XOR.of(this, other);
  }

  public NdArray xor(Number other) {
    return xor(Lockstep.scalar(other));
  }

  /** A count outside the type's width shifts every bit out. */
  public NdArray shl(NdArray other) {
    return Operation.SHL.of(this, other);
  }

  public NdArray shl(Number other) {
    return shl(Lockstep.scalar(other));
  }

  /** Keeps the sign of a signed type. */
  public NdArray shr(NdArray other) {
    return Operation.SHR.of(this, other);
  }

  public NdArray shr(Number other) {
    return shr(Lockstep.scalar(other));
  }

  public NdArray not() {
    return Operation.NOT.of(this);
  }

  public NdArray unaryMinus() {
    return Operation.NEGATIVE.of(this);
  }

  public NdArray unaryPlus() {
    return Operation.POSITIVE.of(this);
  }

  // Views

  /** The part that NumPy's notation selects, such as {@code "1:-1, ::2"} or {@code "..., None"}. */
  public NdArray get(String index) {
    return Views.get(this, Indexing.parse(index));
  }

  public NdArray get(Slice... index) {
    return Views.get(this, List.of(index));
  }

  /** The part at these indices of the leading axes. */
  public NdArray get(long... index) {
    return Views.get(this, Indexing.at(index));
  }

  /** A copy with one part replaced. The values broadcast to it and take this array's type. */
  public NdArray with(String index, NdArray values) {
    return with(Indexing.parse(index), values);
  }

  public NdArray with(String index, Number number) {
    return with(index, Lockstep.scalar(number));
  }

  public NdArray with(List<Slice> index, NdArray values) {
    return Assembly.update(this, index, values);
  }

  /** The same elements in the same order. One extent may be -1, for whatever is left. */
  public NdArray reshape(long... shape) {
    return Views.reshape(this, shape);
  }

  public NdArray flatten() {
    return Views.reshape(this, Shape.of(size()));
  }

  /** The axes in the given order; reversed if none is given. */
  public NdArray transpose(int... axes) {
    return Views.transpose(this, axes);
  }

  public NdArray moveaxis(int source, int destination) {
    return Views.moveaxis(this, source, destination);
  }

  public NdArray broadcastTo(long... shape) {
    return Views.broadcastTo("broadcastTo", this, Shape.of(shape));
  }

  public NdArray expandDims(int axis) {
    return Views.expandDims("expandDims", this, axis);
  }

  /** Drops the given axes of extent 1; all such if none is given. */
  public NdArray squeeze(int... axes) {
    return Views.squeeze(this, axes);
  }

  /** Reverses the given axes; all if none is given. */
  public NdArray flip(int... axes) {
    return Views.flip(this, axes);
  }

  /** Moves elements to higher indices along an axis. Those that fall off come round again. */
  public NdArray roll(long distance, int axis) {
    return Extension.shift("roll", this, distance, axis, Border.WRAP);
  }

  /** Rolls the elements in row-major order. */
  public NdArray roll(long distance) {
    return Views.reshape(flatten().roll(distance, 0), extents());
  }

  /** Moves elements to higher indices along an axis, and fills in from the border. */
  public NdArray shift(long distance, int axis, Border border) {
    return Extension.shift("shift", this, distance, axis, border);
  }

  /** Adds {@code width} elements to both ends of every axis. */
  public NdArray pad(long width, Border border) {
    long[] widths = new long[ndim()];
    Arrays.fill(widths, width);
    return pad(widths, widths, border);
  }

  /** Adds the given number of elements before and after each axis. */
  public NdArray pad(long[] before, long[] after, Border border) {
    return Extension.pad("pad", this, before, after, border);
  }

  /** Repeats the whole array along each of the last axes. */
  public NdArray tile(long... repeats) {
    return Views.tile(this, repeats);
  }

  /** Cuts an axis into equal sections. */
  public List<NdArray> split(int sections, int axis) {
    return Views.split(this, sections, axis);
  }

  /** Cuts an axis before each of the given indices. */
  public List<NdArray> split(long[] cuts, int axis) {
    return Views.split(this, cuts, axis);
  }

  /** The differences between neighbours along the last axis. */
  public NdArray diff() {
    return diff(1, -1);
  }

  /** Differences along an axis, taken {@code order} times over. */
  public NdArray diff(int order, int axis) {
    return Views.diff(this, order, axis);
  }

  /**
   * The matrix product, over the last two axes; the others broadcast. A vector is a row on the left
   * and a column on the right. Integers keep their type, and wrap.
   */
  public NdArray matmul(NdArray other) {
    return Products.matmul(this, other);
  }

  /** A sliding box with these extents on the leading axes, and extent 1 on any others. */
  public Window window(long... size) {
    return new Window(this, Placement.of("window", extents(), size));
  }

  // Reductions, over the given axes or else over all. The nan forms skip NaN.

  /** Integers and bools add up as i64. Floats add pairwise, in an order fixed by the shape. */
  public NdArray sum(int... axes) {
    return sum(Axes.of(axes));
  }

  public NdArray sum(Axes axes) {
    return new Reduction("sum", this, axes).sum(false);
  }

  public NdArray prod(int... axes) {
    return prod(Axes.of(axes));
  }

  public NdArray prod(Axes axes) {
    return new Reduction("prod", this, axes).prod(false);
  }

  public NdArray mean(int... axes) {
    return mean(Axes.of(axes));
  }

  public NdArray mean(Axes axes) {
    return new Reduction("mean", this, axes).mean(false);
  }

  /** NaN if any element is NaN; -0.0 is below 0.0. */
  public NdArray min(int... axes) {
    return min(Axes.of(axes));
  }

  public NdArray min(Axes axes) {
    return new Reduction("min", this, axes).extreme(Monoids.MIN, Monoids.MIN_OF_MANY);
  }

  public NdArray max(int... axes) {
    return max(Axes.of(axes));
  }

  public NdArray max(Axes axes) {
    return new Reduction("max", this, axes).extreme(Monoids.MAX, Monoids.MAX_OF_MANY);
  }

  /** The first position of the minimum, or of NaN, counted over the reduced axes. */
  public NdArray argmin(int... axes) {
    return argmin(Axes.of(axes));
  }

  public NdArray argmin(Axes axes) {
    return new Reduction("argmin", this, axes).position(Monoids.ARGMIN, Monoids.ARGMIN);
  }

  public NdArray argmax(int... axes) {
    return argmax(Axes.of(axes));
  }

  public NdArray argmax(Axes axes) {
    return new Reduction("argmax", this, axes).position(Monoids.ARGMAX, Monoids.ARGMAX);
  }

  /** The population variance. */
  public NdArray var(int... axes) {
    return var(Axes.of(axes));
  }

  public NdArray var(Axes axes) {
    return var(axes, 0);
  }

  /** Divides by the count less {@code ddof}; 1 gives the sample variance. */
  public NdArray var(Axes axes, int ddof) {
    return new Reduction("var", this, axes).variance(false, ddof);
  }

  public NdArray std(int... axes) {
    return std(Axes.of(axes));
  }

  public NdArray std(Axes axes) {
    return std(axes, 0);
  }

  public NdArray std(Axes axes, int ddof) {
    return Lockstep.sqrt(var(axes, ddof));
  }

  public NdArray any(int... axes) {
    return any(Axes.of(axes));
  }

  public NdArray any(Axes axes) {
    return new Reduction("any", this, axes).any();
  }

  public NdArray all(int... axes) {
    return all(Axes.of(axes));
  }

  public NdArray all(Axes axes) {
    return new Reduction("all", this, axes).all();
  }

  public NdArray nansum(int... axes) {
    return nansum(Axes.of(axes));
  }

  public NdArray nansum(Axes axes) {
    return new Reduction("nansum", this, axes).sum(true);
  }

  public NdArray nanprod(int... axes) {
    return nanprod(Axes.of(axes));
  }

  public NdArray nanprod(Axes axes) {
    return new Reduction("nanprod", this, axes).prod(true);
  }

  public NdArray nanmean(int... axes) {
    return nanmean(Axes.of(axes));
  }

  public NdArray nanmean(Axes axes) {
    return new Reduction("nanmean", this, axes).mean(true);
  }

  public NdArray nanmin(int... axes) {
    return nanmin(Axes.of(axes));
  }

  public NdArray nanmin(Axes axes) {
    return new Reduction("nanmin", this, axes).extreme(Monoids.MIN, Monoids.NANMIN);
  }

  public NdArray nanmax(int... axes) {
    return nanmax(Axes.of(axes));
  }

  public NdArray nanmax(Axes axes) {
    return new Reduction("nanmax", this, axes).extreme(Monoids.MAX, Monoids.NANMAX);
  }

  public NdArray nanargmin(int... axes) {
    return nanargmin(Axes.of(axes));
  }

  public NdArray nanargmin(Axes axes) {
    return new Reduction("nanargmin", this, axes).position(Monoids.ARGMIN, Monoids.NANARGMIN);
  }

  public NdArray nanargmax(int... axes) {
    return nanargmax(Axes.of(axes));
  }

  public NdArray nanargmax(Axes axes) {
    return new Reduction("nanargmax", this, axes).position(Monoids.ARGMAX, Monoids.NANARGMAX);
  }

  public NdArray nanvar(int... axes) {
    return nanvar(Axes.of(axes));
  }

  public NdArray nanvar(Axes axes) {
    return nanvar(axes, 0);
  }

  public NdArray nanvar(Axes axes, int ddof) {
    return new Reduction("nanvar", this, axes).variance(true, ddof);
  }

  public NdArray nanstd(int... axes) {
    return nanstd(Axes.of(axes));
  }

  public NdArray nanstd(Axes axes) {
    return nanstd(axes, 0);
  }

  public NdArray nanstd(Axes axes, int ddof) {
    return Lockstep.sqrt(nanvar(axes, ddof));
  }

  /** Short for {@code reduce(Combiner.of(identity, operator), axes)}. */
  public NdArray reduce(double identity, Lambda.Double2 operator, int... axes) {
    return reduce(Combiner.of(identity, operator), axes);
  }

  /** Combines the elements in row-major order. */
  public NdArray reduce(Combiner combiner, int... axes) {
    return reduce(combiner, Axes.of(axes));
  }

  public NdArray reduce(Combiner combiner, Axes axes) {
    return new Reduction("reduce", this, axes).by(combiner);
  }

  /** One result for each segment of an axis. An empty segment gives the identity. */
  public NdArray reduceSegments(Combiner combiner, Segments segments, int axis) {
    return segments.reduce("reduceSegments", this, combiner, axis);
  }

  /** The middle value, or the mean of the two; NaN if any element is. */
  public NdArray median(int... axes) {
    return median(Axes.of(axes));
  }

  public NdArray median(Axes axes) {
    return Quantiles.of("median", this, new double[] {0.5}, axes).squeeze(0);
  }

  /** The value at a fraction of the way through the sorted elements, interpolated linearly. */
  public NdArray quantile(double fraction, int... axes) {
    return quantile(fraction, Axes.of(axes));
  }

  public NdArray quantile(double fraction, Axes axes) {
    return quantile(new double[] {fraction}, axes).squeeze(0);
  }

  /** Several quantiles from one sort, along a new first axis. */
  public NdArray quantile(double[] fractions, Axes axes) {
    return Quantiles.of("quantile", this, fractions, axes);
  }

  // Scans

  /** The running combination along an axis. */
  public NdArray scan(Combiner combiner, Scan scan) {
    return scan.of("scan", combiner, List.of(this)).getFirst();
  }

  /** The running sum of the elements in row-major order. Integers and bools add up as i64. */
  public NdArray cumsum() {
    return flatten().cumsum(0);
  }

  public NdArray cumsum(int axis) {
    return Scan.along(axis).of("cumsum", Combiner.SUM, List.of(this)).getFirst();
  }

  public NdArray cumprod() {
    return flatten().cumprod(0);
  }

  public NdArray cumprod(int axis) {
    return Scan.along(axis).of("cumprod", Combiner.PROD, List.of(this)).getFirst();
  }

  /** The running minimum, which stays NaN once it meets one. */
  public NdArray cummin() {
    return flatten().cummin(0);
  }

  public NdArray cummin(int axis) {
    return Scan.along(axis).of("cummin", Combiner.MIN, List.of(this)).getFirst();
  }

  public NdArray cummax() {
    return flatten().cummax(0);
  }

  public NdArray cummax(int axis) {
    return Scan.along(axis).of("cummax", Combiner.MAX, List.of(this)).getFirst();
  }

  /**
   * Steele's copy-scan: each element that is not valid takes the last valid one before it, if any.
   */
  public NdArray fillForward(NdArray valid, int axis) {
    int own = Axes.resolve("fillForward", axis, extents());
    NdArray flags = Segments.ofFlags(valid).starts("fillForward", extents(), own);
    return Scan.along(own)
        .of("fillForward", Combination.of(Monoids.LAST_FLAGGED, this, flags), false)
        .getFirst();
  }

  // Selection. Without a capacity, these compute their count when they are called.

  /** With bools, the elements or slices where they hold; with integers, {@code take(index, 0)}. */
  public NdArray get(NdArray index) {
    return index.type() == ScalarType.BOOL
        ? Packing.select("get", this, index, Capacity.EXACT).values()
        : Gathering.take("get", this, index, 0);
  }

  /** Selects by a mask, and fills up to the capacity with zeros. Going over it is an error. */
  public Counted get(NdArray mask, long capacity) {
    if (mask.type() != ScalarType.BOOL) {
      throw Errors.argument("get", "a capacity goes with a mask of bools, not " + mask.dtype());
    }
    return Packing.select("get", this, mask, Capacity.of("get", capacity));
  }

  /** The slices along an axis for which a vector of bools holds. */
  public NdArray compress(NdArray mask, int axis) {
    return Packing.along("compress", this, mask, axis);
  }

  /** For each axis, the i64 indices of the elements that are not zero. */
  public List<NdArray> nonzero() {
    return Packing.nonzero(this);
  }

  /** Their positions in row-major order. */
  public NdArray flatnonzero() {
    return Packing.flatnonzero("flatnonzero", this, Capacity.EXACT).values();
  }

  public Counted flatnonzero(long capacity) {
    return Packing.flatnonzero("flatnonzero", this, Capacity.of("flatnonzero", capacity));
  }

  /**
   * Moves the elements where the mask holds to the front of an axis, and counts them. Both parts
   * keep their order. The mask is a vector along the axis, or has this shape and then a count for
   * each line.
   */
  public Counted partitionBy(NdArray mask, int axis) {
    return Packing.partition(this, mask, axis);
  }

  /** Each slice along an axis, so many times in a row. */
  public NdArray repeat(long times, int axis) {
    return Packing.repeat(this, times, axis);
  }

  /** The same with a count for each slice. */
  public NdArray repeat(NdArray counts, int axis) {
    return Packing.repeat(this, counts, axis, Capacity.EXACT).values();
  }

  public Counted repeat(NdArray counts, int axis, long capacity) {
    return Packing.repeat(this, counts, axis, Capacity.of("repeat", capacity));
  }

  /** The distinct elements in rising order, with one NaN at most. */
  public NdArray unique() {
    return Grouping.unique(this, Capacity.EXACT).values();
  }

  public Counted unique(long capacity) {
    return Grouping.unique(this, Capacity.of("unique", capacity));
  }

  /** The distinct elements, and how often each occurs. */
  public Groups uniqueCounts() {
    return Grouping.uniqueCounts(this);
  }

  // Permutations. A negative index counts from the end, and one out of range is an error.

  /** The elements at these positions in row-major order. */
  public NdArray take(NdArray indices) {
    return flatten().take(indices, 0);
  }

  /** The slices at these indices, whose axes take the place of the given one. */
  public NdArray take(NdArray indices, int axis) {
    return Gathering.take("take", this, indices, axis);
  }

  /** Each line along the axis has indices of its own, as from {@link #argsort}. */
  public NdArray takeAlongAxis(NdArray indices, int axis) {
    return Gathering.takeAlongAxis("takeAlongAxis", this, indices, axis);
  }

  /**
   * A copy with values combined in at these positions in row-major order. Where an index repeats,
   * its values come in order. {@link Combiner#LAST} and {@link Combiner#FIRST} assign one of them.
   */
  public NdArray scatter(NdArray indices, NdArray values, Combiner combiner) {
    return Views.reshape(flatten().scatter(indices, values, combiner, 0), extents());
  }

  /** The same for the slices that {@link #take(NdArray, int)} would read. */
  public NdArray scatter(NdArray indices, NdArray values, Combiner combiner, int axis) {
    return Scattering.slices(this, indices, values, combiner, axis);
  }

  /** The same for the elements that {@link #takeAlongAxis} would read. */
  public NdArray scatterAlongAxis(NdArray indices, NdArray values, Combiner combiner, int axis) {
    return Scattering.alongAxis(this, indices, values, combiner, axis);
  }

  /**
   * Exchanges index {@code i} with {@code i ^ distance}, where both exist. The distance is a power
   * of two, and 1 gives the odd-even swap.
   */
  public NdArray swap(long distance, int axis) {
    return Scattering.swap(this, distance, axis);
  }

  /** For a permutation along the last axis, the one that undoes it. */
  public NdArray inversePermutation() {
    return Scattering.inversePermutation(this);
  }

  // Sorting, along the last axis unless one is given. NaN is the greatest value.

  public NdArray sort() {
    return sort(-1);
  }

  public NdArray sort(int axis) {
    return Sorting.sort(this, Axes.resolve("sort", axis, extents()));
  }

  /**
   * The i64 indices that sort the array. Equal elements, such as the two zeros, keep their order.
   */
  public NdArray argsort() {
    return argsort(-1);
  }

  public NdArray argsort(int axis) {
    return Sorting.argsort(this, Axes.resolve("argsort", axis, extents()));
  }

  /** The {@code k} greatest, from the greatest down. */
  public NdArray topK(long k, int axis) {
    return takeAlongAxis(Sorting.argTopK("topK", this, k, axis), axis);
  }

  /** Their indices. Of equal elements, the earlier comes first. */
  public NdArray argTopK(long k, int axis) {
    return Sorting.argTopK("argTopK", this, k, axis);
  }

  /** In this sorted vector, the first place where each value could be put. */
  public NdArray searchsorted(NdArray values) {
    return Searching.countBefore("searchsorted", this, values, false).astype(DType.I64);
  }

  /** The last such place. */
  public NdArray searchsortedRight(NdArray values) {
    return Searching.countBefore("searchsortedRight", this, values, true).astype(DType.I64);
  }

  /**
   * Whether the other is an array of the same type, shape and elements, which computes both. As in
   * {@link Arrays#equals(double[], double[])}, NaN equals NaN and 0.0 differs from -0.0.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof NdArray that && Comparison.same(this, that));
  }

  /** From the type and shape alone, so it computes nothing. */
  @Override
  public int hashCode() {
    return 31 * type().name().hashCode() + extents().hashCode();
  }

  /** The elements as NumPy prints them, with the middle of a large array left out. */
  @Override
  public String toString() {
    return Printer.print(this);
  }
}

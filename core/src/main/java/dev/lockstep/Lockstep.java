package dev.lockstep;

import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Shape;
import dev.lockstep.math.MathFunction;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Constructors and functions of {@link NdArray}, meant to be imported statically.
 *
 * <p>Functions broadcast their operands. Those that need floats turn integers of up to 16 bits into
 * f32 and wider ones into f64. They are within 2 ulp, with the special cases of IEEE 754.
 */
public final class Lockstep {
  private Lockstep() {}

  // Constructors

  /**
   * A copy of a primitive Java array, flat or nested, or of an NIO buffer's remaining elements.
   * Bytes and shorts are signed: {@code astype(DType.U8)} reads them as unsigned.
   */
  public static NdArray array(Object data) {
    return JavaArrays.copyOf(data);
  }

  /** A vector of the values, even if there is only one. {@link #full} makes a 0-d array. */
  public static NdArray array(double... values) {
    return JavaArrays.copyOf(values);
  }

  public static NdArray array(float... values) {
    return JavaArrays.copyOf(values);
  }

  public static NdArray array(long... values) {
    return JavaArrays.copyOf(values);
  }

  public static NdArray array(int... values) {
    return JavaArrays.copyOf(values);
  }

  public static NdArray array(boolean... values) {
    return JavaArrays.copyOf(values);
  }

  /** Takes over a flat Java array without copying. The caller must not change it afterwards. */
  public static NdArray wrap(Object data) {
    return JavaArrays.wrap(data, JavaArrays.elementType("wrap", data.getClass()));
  }

  /** The same with a stated type, for unsigned bytes and shorts. */
  public static NdArray wrap(Object data, DType type) {
    return JavaArrays.wrap(data, type.scalar);
  }

  /**
   * A number as an operand, which takes the type of the array it meets: {@code scalar(1).minus(x)}.
   */
  public static NdArray scalar(Number number) {
    return NdArray.weak(Scalars.value(number, Scalars.typeOf(number)), number);
  }

  public static NdArray zeros(long... shape) {
    return zeros(DType.F64, shape);
  }

  public static NdArray zeros(DType type, long... shape) {
    return full(type, 0, shape);
  }

  public static NdArray ones(long... shape) {
    return ones(DType.F64, shape);
  }

  public static NdArray ones(DType type, long... shape) {
    return full(type, 1, shape);
  }

  /** An i64 array for a whole-number type of value, and otherwise f64. */
  public static NdArray full(Number value, long... shape) {
    return Creation.full(value, Scalars.typeOf(value), Shape.of(shape));
  }

  public static NdArray full(DType type, Number value, long... shape) {
    return Creation.full(value, type.scalar, Shape.of(shape));
  }

  /** The i64 values from 0 up to, but without, {@code stop}. */
  public static NdArray arange(long stop) {
    return arange(0, stop);
  }

  public static NdArray arange(long start, long stop) {
    return arange(start, stop, 1);
  }

  public static NdArray arange(long start, long stop, long step) {
    return Creation.arange(start, stop, step);
  }

  public static NdArray arange(double start, double stop, double step) {
    return Creation.arange(start, stop, step);
  }

  /** Evenly spaced f64 values that include both ends. */
  public static NdArray linspace(double start, double stop, long count) {
    return Creation.linspace(start, stop, count);
  }

  /** The f64 identity matrix. */
  public static NdArray eye(long size) {
    return eye(size, size, 0);
  }

  /** Ones on the diagonal that lies {@code diagonal} above the main one. */
  public static NdArray eye(long rows, long columns, long diagonal) {
    return Creation.eye(rows, columns, diagonal);
  }

  public static RandomArrays rng(long seed) {
    return new RandomArrays(seed);
  }

  /** Coordinate grids, with the first vector along the columns and the second down the rows. */
  public static List<NdArray> meshgrid(NdArray... vectors) {
    return Views.meshgrid(List.of(vectors));
  }

  /** Joins arrays along an axis that they have. */
  public static NdArray concatenate(List<NdArray> arrays, int axis) {
    return Assembly.concatenate("concatenate", arrays, axis);
  }

  public static NdArray concatenate(NdArray... arrays) {
    return concatenate(List.of(arrays), 0);
  }

  /** Joins arrays of one shape along a new axis. */
  public static NdArray stack(List<NdArray> arrays, int axis) {
    return Assembly.stack(arrays, axis);
  }

  public static NdArray stack(NdArray... arrays) {
    return stack(List.of(arrays), 0);
  }

  // Lambdas

  /**
   * Applies a lambda to each element, with Java's meaning. Its bytecode is lifted into the same
   * vector kernels that array operations become. One that cannot be lifted is called for each
   * element, and {@link NdArray#explain} says why. It must have no side effects.
   *
   * <p>Several arrays broadcast together, and their elements widen as Java's arguments do.
   */
  public static NdArray map(NdArray a, Lambda.Double1 f) {
    return Mapping.map("map", DType.F64, Lambda.Double1.class, f, a);
  }

  public static NdArray map(NdArray a, NdArray b, Lambda.Double2 f) {
    return Mapping.map("map", DType.F64, Lambda.Double2.class, f, a, b);
  }

  public static NdArray map(NdArray a, NdArray b, NdArray c, Lambda.Double3 f) {
    return Mapping.map("map", DType.F64, Lambda.Double3.class, f, a, b, c);
  }

  public static NdArray map(NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Double4 f) {
    return Mapping.map("map", DType.F64, Lambda.Double4.class, f, a, b, c, d);
  }

  /** With the result's type named, the lambda may return any primitive. */
  public static NdArray map(DType result, NdArray a, Lambda.Double1ToAny f) {
    return Mapping.map("map", result, Lambda.Double1ToAny.class, f, a);
  }

  public static NdArray map(DType result, NdArray a, NdArray b, Lambda.Double2ToAny f) {
    return Mapping.map("map", result, Lambda.Double2ToAny.class, f, a, b);
  }

  public static NdArray map(DType result, NdArray a, NdArray b, NdArray c, Lambda.Double3ToAny f) {
    return Mapping.map("map", result, Lambda.Double3ToAny.class, f, a, b, c);
  }

  public static NdArray map(
      DType result, NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Double4ToAny f) {
    return Mapping.map("map", result, Lambda.Double4ToAny.class, f, a, b, c, d);
  }

  /** As {@link #map(NdArray, Lambda.Double1)}, on floats. */
  public static NdArray mapFloat(NdArray a, Lambda.Float1 f) {
    return Mapping.map("mapFloat", DType.F32, Lambda.Float1.class, f, a);
  }

  public static NdArray mapFloat(NdArray a, NdArray b, Lambda.Float2 f) {
    return Mapping.map("mapFloat", DType.F32, Lambda.Float2.class, f, a, b);
  }

  public static NdArray mapFloat(NdArray a, NdArray b, NdArray c, Lambda.Float3 f) {
    return Mapping.map("mapFloat", DType.F32, Lambda.Float3.class, f, a, b, c);
  }

  public static NdArray mapFloat(NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Float4 f) {
    return Mapping.map("mapFloat", DType.F32, Lambda.Float4.class, f, a, b, c, d);
  }

  /** With the result's type named, the lambda may return any primitive. */
  public static NdArray mapFloat(DType result, NdArray a, Lambda.Float1ToAny f) {
    return Mapping.map("mapFloat", result, Lambda.Float1ToAny.class, f, a);
  }

  public static NdArray mapFloat(DType result, NdArray a, NdArray b, Lambda.Float2ToAny f) {
    return Mapping.map("mapFloat", result, Lambda.Float2ToAny.class, f, a, b);
  }

  public static NdArray mapFloat(
      DType result, NdArray a, NdArray b, NdArray c, Lambda.Float3ToAny f) {
    return Mapping.map("mapFloat", result, Lambda.Float3ToAny.class, f, a, b, c);
  }

  public static NdArray mapFloat(
      DType result, NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Float4ToAny f) {
    return Mapping.map("mapFloat", result, Lambda.Float4ToAny.class, f, a, b, c, d);
  }

  /** As {@link #map(NdArray, Lambda.Double1)}, on ints. */
  public static NdArray mapInt(NdArray a, Lambda.Int1 f) {
    return Mapping.map("mapInt", DType.I32, Lambda.Int1.class, f, a);
  }

  public static NdArray mapInt(NdArray a, NdArray b, Lambda.Int2 f) {
    return Mapping.map("mapInt", DType.I32, Lambda.Int2.class, f, a, b);
  }

  public static NdArray mapInt(NdArray a, NdArray b, NdArray c, Lambda.Int3 f) {
    return Mapping.map("mapInt", DType.I32, Lambda.Int3.class, f, a, b, c);
  }

  public static NdArray mapInt(NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Int4 f) {
    return Mapping.map("mapInt", DType.I32, Lambda.Int4.class, f, a, b, c, d);
  }

  /** With the result's type named, the lambda may return any primitive. */
  public static NdArray mapInt(DType result, NdArray a, Lambda.Int1ToAny f) {
    return Mapping.map("mapInt", result, Lambda.Int1ToAny.class, f, a);
  }

  public static NdArray mapInt(DType result, NdArray a, NdArray b, Lambda.Int2ToAny f) {
    return Mapping.map("mapInt", result, Lambda.Int2ToAny.class, f, a, b);
  }

  public static NdArray mapInt(DType result, NdArray a, NdArray b, NdArray c, Lambda.Int3ToAny f) {
    return Mapping.map("mapInt", result, Lambda.Int3ToAny.class, f, a, b, c);
  }

  public static NdArray mapInt(
      DType result, NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Int4ToAny f) {
    return Mapping.map("mapInt", result, Lambda.Int4ToAny.class, f, a, b, c, d);
  }

  /** As {@link #map(NdArray, Lambda.Double1)}, on longs. */
  public static NdArray mapLong(NdArray a, Lambda.Long1 f) {
    return Mapping.map("mapLong", DType.I64, Lambda.Long1.class, f, a);
  }

  public static NdArray mapLong(NdArray a, NdArray b, Lambda.Long2 f) {
    return Mapping.map("mapLong", DType.I64, Lambda.Long2.class, f, a, b);
  }

  public static NdArray mapLong(NdArray a, NdArray b, NdArray c, Lambda.Long3 f) {
    return Mapping.map("mapLong", DType.I64, Lambda.Long3.class, f, a, b, c);
  }

  public static NdArray mapLong(NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Long4 f) {
    return Mapping.map("mapLong", DType.I64, Lambda.Long4.class, f, a, b, c, d);
  }

  /** With the result's type named, the lambda may return any primitive. */
  public static NdArray mapLong(DType result, NdArray a, Lambda.Long1ToAny f) {
    return Mapping.map("mapLong", result, Lambda.Long1ToAny.class, f, a);
  }

  public static NdArray mapLong(DType result, NdArray a, NdArray b, Lambda.Long2ToAny f) {
    return Mapping.map("mapLong", result, Lambda.Long2ToAny.class, f, a, b);
  }

  public static NdArray mapLong(
      DType result, NdArray a, NdArray b, NdArray c, Lambda.Long3ToAny f) {
    return Mapping.map("mapLong", result, Lambda.Long3ToAny.class, f, a, b, c);
  }

  public static NdArray mapLong(
      DType result, NdArray a, NdArray b, NdArray c, NdArray d, Lambda.Long4ToAny f) {
    return Mapping.map("mapLong", result, Lambda.Long4ToAny.class, f, a, b, c, d);
  }

  /**
   * Maps several arrays of any types to several. Each gives one component of the lambda's argument,
   * and a component that is a Java array takes its last axes.
   *
   * @param blank any result, to show its type and the lengths of its arrays
   * @return an array for each component of the result
   */
  public static <A extends Record, R extends Record> List<NdArray> mapRecords(
      Class<A> type, List<NdArray> arrays, R blank, Lambda.RecordToRecord<A, R> f) {
    return RecordMapping.map(type, arrays, blank, f);
  }

  /** The f64 array whose element at each index is the lambda's value there. */
  public static NdArray tabulate(long[] shape, Lambda.Index1 f) {
    return Mapping.tabulate(DType.F64, shape, Lambda.Index1.class, f);
  }

  public static NdArray tabulate(long[] shape, Lambda.Index2 f) {
    return Mapping.tabulate(DType.F64, shape, Lambda.Index2.class, f);
  }

  public static NdArray tabulate(long[] shape, Lambda.Index3 f) {
    return Mapping.tabulate(DType.F64, shape, Lambda.Index3.class, f);
  }

  public static NdArray tabulate(long[] shape, Lambda.Index4 f) {
    return Mapping.tabulate(DType.F64, shape, Lambda.Index4.class, f);
  }

  /** The same with the result's type named. */
  public static NdArray tabulate(DType result, long[] shape, Lambda.Int1ToAny f) {
    return Mapping.tabulate(result, shape, Lambda.Int1ToAny.class, f);
  }

  public static NdArray tabulate(DType result, long[] shape, Lambda.Int2ToAny f) {
    return Mapping.tabulate(result, shape, Lambda.Int2ToAny.class, f);
  }

  public static NdArray tabulate(DType result, long[] shape, Lambda.Int3ToAny f) {
    return Mapping.tabulate(result, shape, Lambda.Int3ToAny.class, f);
  }

  public static NdArray tabulate(DType result, long[] shape, Lambda.Int4ToAny f) {
    return Mapping.tabulate(result, shape, Lambda.Int4ToAny.class, f);
  }

  // Building blocks

  /** A scan of tuples, with one array for each part of a {@link Combiner#ofRecords} record. */
  public static List<NdArray> scan(List<NdArray> parts, Combiner combiner, Scan scan) {
    return scan.of("scan", combiner, parts);
  }

  /** Combines the values of each distinct key, in row-major order. */
  public static Groups reduceByKey(NdArray keys, NdArray values, Combiner combiner) {
    return Grouping.reduceByKey(keys, values, combiner, Capacity.EXACT);
  }

  public static Groups reduceByKey(NdArray keys, NdArray values, Combiner combiner, long capacity) {
    return Grouping.reduceByKey(keys, values, combiner, Capacity.of("reduceByKey", capacity));
  }

  /** How often each integer from 0 to the greatest occurs, as i64. */
  public static NdArray bincount(NdArray x) {
    return bincount(x, 0);
  }

  /** With at least this many bins; exactly this many for integers that are being traced. */
  public static NdArray bincount(NdArray x, long minlength) {
    return Counting.bincount(x, null, minlength);
  }

  /** The f64 sum of each integer's weights. */
  public static NdArray bincount(NdArray x, NdArray weights) {
    return bincount(x, weights, 0);
  }

  public static NdArray bincount(NdArray x, NdArray weights, long minlength) {
    return Counting.bincount(x, weights, minlength);
  }

  /** The i64 count of elements in each bin. */
  public static Histogram histogram(NdArray x, Bins bins) {
    return bins.of(x, null);
  }

  /** The f64 sum of each bin's weights. */
  public static Histogram histogram(NdArray x, Bins bins, NdArray weights) {
    return bins.of(x, weights);
  }

  /** Straight lines between values at rising points, and level beyond the ends; as f64. */
  public static NdArray interp(NdArray x, NdArray points, NdArray values) {
    return Searching.interp(x, points, values);
  }

  /** A loop in the graph, from this first state. */
  public static Iteration iterate(NdArray... state) {
    return new Iteration(List.of(state));
  }

  // Evaluation

  /** Computes several arrays in one plan, so that they share their common work. */
  public static void eval(NdArray... arrays) {
    Evaluator.evaluate(NdArray.values(List.of(arrays)));
  }

  /** Prepares a function for many calls on data that changes. */
  public static Compiled compile(UnaryOperator<NdArray> function) {
    return new Compiled(1, x -> List.of(function.apply(x.get(0))));
  }

  public static Compiled compile(BinaryOperator<NdArray> function) {
    return new Compiled(2, x -> List.of(function.apply(x.get(0), x.get(1))));
  }

  public static Compiled compile(Compiled.Ternary function) {
    return new Compiled(3, x -> List.of(function.apply(x.get(0), x.get(1), x.get(2))));
  }

  /** The same for any number of arguments and results. */
  public static Compiled compileAll(UnaryOperator<List<NdArray>> function) {
    return new Compiled(-1, function);
  }

  /** Limits the threads, this one included, for whatever {@code work} evaluates. */
  public static <T> T withThreads(int threads, Supplier<T> work) {
    return Settings.withThreads(threads, work);
  }

  /** The thread limit in force. */
  public static int threads() {
    return Settings.threads();
  }

  /** Chooses the engine, by name, for whatever {@code work} evaluates. */
  public static <T> T withEngine(String engine, Supplier<T> work) {
    return Settings.withEngine(Settings.find(engine), work);
  }

  // Choosing and comparing

  /** {@code yes} where the condition is true or not zero, and {@code no} elsewhere. */
  public static NdArray where(NdArray condition, NdArray yes, NdArray no) {
    return Elementwise.where(condition, yes, no);
  }

  public static NdArray where(NdArray condition, NdArray yes, Number no) {
    return where(condition, yes, scalar(no));
  }

  public static NdArray where(NdArray condition, Number yes, NdArray no) {
    return where(condition, scalar(yes), no);
  }

  public static NdArray where(NdArray condition, Number yes, Number no) {
    return where(condition, scalar(yes), scalar(no));
  }

  public static NdArray clip(NdArray x, NdArray low, NdArray high) {
    return Elementwise.clip(x, low, high);
  }

  public static NdArray clip(NdArray x, Number low, Number high) {
    return clip(x, scalar(low), scalar(high));
  }

  /** NaN if either is NaN. */
  public static NdArray minimum(NdArray x, NdArray y) {
    return Operation.MINIMUM.of(x, y);
  }

  public static NdArray minimum(NdArray x, Number y) {
    return minimum(x, scalar(y));
  }

  /** NaN if either is NaN. */
  public static NdArray maximum(NdArray x, NdArray y) {
    return Operation.MAXIMUM.of(x, y);
  }

  public static NdArray maximum(NdArray x, Number y) {
    return maximum(x, scalar(y));
  }

  /**
   * Where {@code |a - b| <= absolute + relative * |b|}, or the two are equal. NaN is never close.
   */
  public static NdArray isclose(NdArray a, NdArray b, double relative, double absolute) {
    return Comparison.close(a, b, relative, absolute);
  }

  /** Whether {@link #isclose} holds everywhere. */
  public static boolean allclose(NdArray a, NdArray b, double relative, double absolute) {
    return isclose(a, b, relative, absolute).all().getBoolean();
  }

  /** With NumPy's tolerances: 1e-5 relative and 1e-8 absolute. */
  public static boolean allclose(NdArray a, NdArray b) {
    return allclose(a, b, 1e-5, 1e-8);
  }

  /** Takes anything but zero as true. */
  public static NdArray logicalAnd(NdArray x, NdArray y) {
    return x.astype(DType.BOOL).and(y.astype(DType.BOOL));
  }

  public static NdArray logicalOr(NdArray x, NdArray y) {
    return x.astype(DType.BOOL).or(y.astype(DType.BOOL));
  }

  public static NdArray logicalXor(NdArray x, NdArray y) {
    return x.astype(DType.BOOL).xor(y.astype(DType.BOOL));
  }

  public static NdArray logicalNot(NdArray x) {
    return x.astype(DType.BOOL).not();
  }

  // Math

  public static NdArray isnan(NdArray x) {
    return Operation.ISNAN.of(x);
  }

  public static NdArray isinf(NdArray x) {
    return Operation.ISINF.of(x);
  }

  public static NdArray isfinite(NdArray x) {
    return Operation.ISFINITE.of(x);
  }

  public static NdArray signbit(NdArray x) {
    return Operation.SIGNBIT.of(x);
  }

  public static NdArray abs(NdArray x) {
    return Operation.ABS.of(x);
  }

  public static NdArray sign(NdArray x) {
    return Operation.SIGN.of(x);
  }

  public static NdArray square(NdArray x) {
    return Operation.SQUARE.of(x);
  }

  public static NdArray sqrt(NdArray x) {
    return Operation.SQRT.of(x);
  }

  /** To the nearest whole number, with ties to even. The type stays. */
  public static NdArray round(NdArray x) {
    return Operation.ROUND.of(x);
  }

  public static NdArray floor(NdArray x) {
    return Operation.FLOOR.of(x);
  }

  public static NdArray ceil(NdArray x) {
    return Operation.CEIL.of(x);
  }

  public static NdArray trunc(NdArray x) {
    return Operation.TRUNC.of(x);
  }

  /** {@code 1 / x}, as floats. */
  public static NdArray reciprocal(NdArray x) {
    return scalar(1).div(x);
  }

  public static NdArray exp(NdArray x) {
    return Elementwise.apply(MathFunction.EXP, x);
  }

  public static NdArray expm1(NdArray x) {
    return Elementwise.apply(MathFunction.EXPM1, x);
  }

  public static NdArray log(NdArray x) {
    return Elementwise.apply(MathFunction.LOG, x);
  }

  public static NdArray log1p(NdArray x) {
    return Elementwise.apply(MathFunction.LOG1P, x);
  }

  public static NdArray log2(NdArray x) {
    return Elementwise.apply(MathFunction.LOG2, x);
  }

  public static NdArray log10(NdArray x) {
    return Elementwise.apply(MathFunction.LOG10, x);
  }

  public static NdArray sin(NdArray x) {
    return Elementwise.apply(MathFunction.SIN, x);
  }

  public static NdArray cos(NdArray x) {
    return Elementwise.apply(MathFunction.COS, x);
  }

  public static NdArray tan(NdArray x) {
    return Elementwise.apply(MathFunction.TAN, x);
  }

  public static NdArray asin(NdArray x) {
    return Elementwise.apply(MathFunction.ASIN, x);
  }

  public static NdArray acos(NdArray x) {
    return Elementwise.apply(MathFunction.ACOS, x);
  }

  public static NdArray atan(NdArray x) {
    return Elementwise.apply(MathFunction.ATAN, x);
  }

  public static NdArray sinh(NdArray x) {
    return Elementwise.apply(MathFunction.SINH, x);
  }

  public static NdArray cosh(NdArray x) {
    return Elementwise.apply(MathFunction.COSH, x);
  }

  public static NdArray tanh(NdArray x) {
    return Elementwise.apply(MathFunction.TANH, x);
  }

  public static NdArray asinh(NdArray x) {
    return Elementwise.apply(MathFunction.ASINH, x);
  }

  public static NdArray acosh(NdArray x) {
    return Elementwise.apply(MathFunction.ACOSH, x);
  }

  public static NdArray atanh(NdArray x) {
    return Elementwise.apply(MathFunction.ATANH, x);
  }

  /** The angle of the point (x, y). */
  public static NdArray atan2(NdArray y, NdArray x) {
    return Elementwise.apply(MathFunction.ATAN2, y, x);
  }

  public static NdArray hypot(NdArray x, NdArray y) {
    return Elementwise.apply(MathFunction.HYPOT, x, y);
  }

  public static NdArray nextafter(NdArray x, NdArray towards) {
    return Elementwise.apply(MathFunction.NEXTAFTER, x, towards);
  }

  public static NdArray copysign(NdArray magnitude, NdArray sign) {
    return Operation.COPYSIGN.of(magnitude, sign);
  }

  /**
   * {@code log(exp(x) + exp(y))} without overflow. Its error is absolute where the result nears 0.
   */
  public static NdArray logaddexp(NdArray x, NdArray y) {
    return Operation.LOGADDEXP.of(x, y);
  }

  // Fourier transforms of any length, along the last axis unless another is given, scaled as
  // NumPy's.

  /** F64 for integers. */
  public static Complex fft(NdArray x) {
    return fft(Complex.of(x), -1);
  }

  public static Complex fft(NdArray x, int axis) {
    return fft(Complex.of(x), axis);
  }

  public static Complex fft(Complex x) {
    return fft(x, -1);
  }

  public static Complex fft(Complex x, int axis) {
    return Fourier.together(Fourier.forward("fft", x, axis));
  }

  public static Complex ifft(Complex x) {
    return ifft(x, -1);
  }

  public static Complex ifft(Complex x, int axis) {
    return Fourier.together(Fourier.inverse("ifft", x, axis));
  }

  /** The dot product along the last axis. The others broadcast. */
  public static NdArray vecdot(NdArray a, NdArray b) {
    return Products.vecdot(a, b);
  }

  /** Each element of one times each of the other, with a row for each of the first. */
  public static NdArray outer(NdArray a, NdArray b) {
    return Products.outer(a, b);
  }

  /** A sum of products in NumPy's notation, such as {@code "bij,bjk->bik"} or {@code "...ii"}. */
  public static NdArray einsum(String subscripts, NdArray... operands) {
    return Einsum.of(subscripts, List.of(operands));
  }

  /** The root of the sum of squares, over the given axes or else over all. F64 for integers. */
  public static NdArray norm(NdArray x, int... axes) {
    return Norms.of(x, 2, Axes.of(axes));
  }

  /** The norm of an order from 1 to infinity, of the elements along those axes as one vector. */
  public static NdArray norm(NdArray x, Axes axes, double order) {
    return Norms.of(x, order, axes);
  }
}

package dev.lockstep;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A seeded source of random arrays. Each element is a function of the seed and its own number in
 * the stream (SplitMix64), so values do not depend on threads or engine, and they fuse like any
 * other expression. Each call takes the next part of the stream. It is not for cryptography.
 */
public final class RandomArrays {
  private static final long GAMMA = 0x9E3779B97F4A7C15L;

  private final AtomicLong state;

  RandomArrays(long seed) {
    this.state = new AtomicLong(seed);
  }

  /** F64 values from 0 up to, but without, 1. */
  public NdArray random(long... shape) {
    return random(DType.F64, shape);
  }

  /** F32 or F64 values from 0 up to, but without, 1. */
  public NdArray random(DType type, long... shape) {
    if (!type.isFloat()) {
      throw Errors.argument("random", "the type must be f32 or f64, not " + type);
    }
    int precision = type.scalar.fractionBits() + 1;
    return Elementwise.map(
        "random",
        List.of(bits(shape)),
        x -> {
          Expr top = x.getFirst().ushr(Long.SIZE - precision).and((1L << precision) - 1);
          return top.to(type.scalar).times(Math.scalb(1.0, -precision));
        });
  }

  /** F64 values with mean 0 and standard deviation 1, by the Box-Muller transform. */
  public NdArray standardNormal(long... shape) {
    NdArray radius = Lockstep.sqrt(Lockstep.log(Lockstep.scalar(1).minus(random(shape))).times(-2));
    return radius.times(Lockstep.cos(random(shape).times(2 * Math.PI)));
  }

  /** F64 values from {@code low} to {@code high}. */
  public NdArray uniform(double low, double high, long... shape) {
    return random(shape).times(high - low).plus(low);
  }

  /** F64 values with the given mean and standard deviation. */
  public NdArray normal(double mean, double deviation, long... shape) {
    if (deviation < 0) {
      throw Errors.argument("normal", "the deviation " + deviation + " is negative");
    }
    return standardNormal(shape).times(deviation).plus(mean);
  }

  /** I64 values from {@code low} up to, but without, {@code high}. */
  public NdArray integers(long low, long high, long... shape) {
    if (low >= high) {
      throw Errors.argument("integers", "low " + low + " must be below high " + high);
    }
    // Scales a 128-bit fraction, so that no value is favoured by more than 2^-64.
    NdArray count = Scalars.exactly("integers", high - low, ScalarType.I64);
    return Elementwise.map(
            "integers",
            List.of(bits(shape), bits(shape), count),
            x -> {
              Expr n = x.get(2);
              Expr middle = x.get(0).times(n);
              Expr sum = middle.plus(highProduct(x.get(1), n));
              Expr carry = sum.xor(n.lowest()).lt(middle.xor(n.lowest()));
              return highProduct(x.get(0), n).plus(carry.to(n.type()));
            })
        .plus(low);
  }

  /** The i64 values from 0 up to, but without, {@code length}, in a random order. */
  public NdArray permutation(long length) {
    return bits(length).argsort();
  }

  /** The slices along an axis, in a random order. */
  public NdArray shuffle(NdArray x, int axis) {
    int own = Axes.resolve("shuffle", axis, x.extents());
    return Gathering.takeValid(x, permutation(x.shape(own)).astype(DType.I32), own);
  }

  private NdArray bits(long... extents) {
    Shape shape = Shape.of(extents);
    NdArray first =
        Scalars.exactly("random", state.getAndAdd(shape.size() * GAMMA) + GAMMA, ScalarType.I64);
    return Elementwise.map(
        "random",
        List.of(Creation.positions(shape), first),
        x -> {
          Expr z = x.get(0).times(x.get(0).constant(GAMMA)).plus(x.get(1));
          z = z.xor(z.ushr(30)).times(z.constant(0xBF58476D1CE4E5B9L));
          z = z.xor(z.ushr(27)).times(z.constant(0x94D049BB133111EBL));
          return z.xor(z.ushr(31));
        });
  }

  /** The upper half of the unsigned 128-bit product. */
  private static Expr highProduct(Expr a, Expr b) {
    long half = 0xFFFF_FFFFL;
    Expr first = a.ushr(32).times(b.and(half)).plus(a.and(half).times(b.and(half)).ushr(32));
    Expr second = a.and(half).times(b.ushr(32)).plus(first.and(half));
    return a.ushr(32).times(b.ushr(32)).plus(first.ushr(32)).plus(second.ushr(32));
  }
}

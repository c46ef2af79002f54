package dev.lockstep.bench;

import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.rng;

import dev.lockstep.Compiled;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Lockstep's side of {@code bench/sweep}: for each case on standard input, its seconds and those of
 * copying as many bytes on all cores; or zeros if it is refused.
 */
public final class Sweep {
  /** Long enough for the JIT to compile a new vector loop. */
  private static final double WARM_UP_SECONDS = 0.7;

  private Sweep() {}

  public static void main(String[] args) {
    for (String line = IO.readln(); line != null; line = IO.readln()) {
      String[] words = line.split(" ", -1);
      long inner = Long.parseLong(words[3]);
      try {
        IO.println(
            seconds(
                words[0],
                DType.valueOf(words[1].toUpperCase(Locale.ROOT)),
                words[2],
                Math.max(1, Long.parseLong(words[4]) / inner),
                inner,
                words[5].equals("True")));
      } catch (IllegalArgumentException | ArithmeticException refused) {
        IO.println("0 0");
      }
    }
  }

  private static String seconds(
      String operation, DType type, String layout, long rows, long inner, boolean isBinary) {
    long[] shape =
        switch (layout) {
          case "strided" -> new long[] {rows, 2 * inner};
          case "transposed" -> new long[] {inner, rows};
          default -> new long[] {rows, inner};
        };
    UnaryOperator<NdArray> view =
        x ->
            layout.equals("strided")
                ? x.get(":, ::2")
                : layout.equals("transposed") ? x.transpose() : x;
    Compiled function = compile((a, b) -> apply(operation, view.apply(a), view.apply(b)));
    NdArray a = values(0, type, shape).eval();
    NdArray b = values(1, type, layout.equals("broadcast") ? new long[] {inner} : shape).eval();
    NdArray first = function.apply(a, b);
    Object out = Array.newInstance(first.dtype().primitive(), (int) first.size());

    double moved = bytes(a) + (isBinary ? bytes(b) : 0) + bytes(first);
    return Timing.median(() -> function.into(out, a, b), WARM_UP_SECONDS)
        + " "
        + copySeconds((int) (moved / 2 / Long.BYTES));
  }

  private static double bytes(NdArray x) {
    return (double) x.size()
        * (x.dtype() == DType.BOOL
            ? 1
            : Integer.parseInt(x.dtype().name().substring(1)) / Byte.SIZE);
  }

  private static double copySeconds(int words) {
    Compiled copy = compile(x -> x);
    long[] source = new long[Math.max(1, words)];
    long[] target = source.clone();
    return Timing.median(() -> copy.into(target, source), 0.1);
  }

  private static NdArray values(int seed, DType type, long[] shape) {
    NdArray whole = rng(seed).integers(1, 100, shape);
    return type == DType.F32 || type == DType.F64
        ? rng(seed).random(shape).astype(type)
        : type == DType.BOOL ? whole.lt(50) : whole.astype(type);
  }

  /** Calls the public method of that name, with the axis that follows a colon. */
  private static NdArray apply(String operation, NdArray a, NdArray b) {
    String[] parts = operation.split(":", -1);
    List<Object[]> ways =
        parts.length == 1
            ? List.of(new Object[] {a}, new Object[] {a, b})
            : List.of(
                new Object[] {a, Integer.valueOf(parts[1])},
                new Object[] {a, new int[] {Integer.parseInt(parts[1])}});
    for (Object[] arguments : ways) {
      MethodType type =
          MethodType.methodType(
                  NdArray.class, Stream.of(arguments).<Class<?>>map(Object::getClass).toList())
              .unwrap();
      for (Method method :
          Stream.of(Lockstep.class.getMethods(), NdArray.class.getMethods())
              .flatMap(Stream::of)
              .filter(each -> each.getName().equals(parts[0]))
              .toList()) {
        try {
          MethodHandle handle = MethodHandles.publicLookup().unreflect(method).asFixedArity();
          if (handle.type().equals(type)) {
            return (NdArray) handle.invokeWithArguments(arguments);
          }
        } catch (IllegalArgumentException refused) {
          throw refused;
        } catch (Throwable e) {
          throw new IllegalStateException(e);
        }
      }
    }
    throw new IllegalStateException("no operation is named " + operation);
  }
}

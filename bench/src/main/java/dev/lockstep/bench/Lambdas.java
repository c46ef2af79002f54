package dev.lockstep.bench;

import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.map;
import static dev.lockstep.Lockstep.mapLong;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.wrap;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Lambdas against the same work as a method chain, and as a parallel stream. */
public final class Lambdas {
  private static final List<Double> BOXED = List.of(1.0);

  private static final List<Contest> CONTESTS = new ArrayList<>();

  private Lambdas() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int size = args.length > 0 ? Integer.parseInt(args[0]) : 4_000_000;
    againstChains(size);
    againstStreams(size);
    Contest.printAll(CONTESTS, Lambdas.class, args);
  }

  private static void add(String name, Runnable lambda, Runnable other) {
    CONTESTS.add(new Contest(name, () -> new Contest.Pair(lambda, other)));
  }

  private static void againstChains(int size) {
    NdArray x = rng(1).random(size).eval();
    NdArray y = rng(2).random(size).eval();
    double[] out = new double[size];
    double k = Math.sqrt(size % 7 + 5);
    add(
        "a * k + b * b",
        () -> map(x, y, (a, b) -> a * k + b * b).into(out),
        () -> x.times(k).plus(y.times(y)).into(out));
    add(
        "a > b ? exp(a) : a * b",
        () -> map(x, y, (a, b) -> a > b ? Math.exp(a) : a * b).into(out),
        () -> where(x.gt(y), exp(x), x.times(y)).into(out));
    add("pow(a, b)", () -> map(x, y, Math::pow).into(out), () -> x.pow(y).into(out));
    add("reduce with a + b", () -> x.reduce(0, Double::sum).eval(), () -> x.sum().eval());
  }

  private static void againstStreams(int size) {
    double[] reals = rng(1).random(size).toDoubleArray();
    long[] counts = rng(2).integers(1, 1_000_000, size).toLongArray();
    double[] table = new Random(3).doubles(1000).sorted().toArray();
    double[] coefficients = Arrays.copyOf(table, 100);
    NdArray x = wrap(reals);
    NdArray n = wrap(counts);
    double[] out = new double[size];
    add(
        "Collatz steps",
        () -> mapLong(DType.F64, n, Lambdas::collatz).into(out),
        () -> Arrays.parallelSetAll(out, i -> collatz(counts[i])));
    add(
        "Newton's root",
        () -> map(x, Lambdas::root).into(out),
        () -> Arrays.parallelSetAll(out, i -> root(reals[i])));
    add(
        "bisection of a table",
        () -> map(x, a -> search(table, a)).into(out),
        () -> Arrays.parallelSetAll(out, i -> search(table, reals[i])));
    add(
        "100 captured coefficients",
        () -> map(x, a -> horner(coefficients, a)).into(out),
        () -> Arrays.parallelSetAll(out, i -> horner(coefficients, reals[i])));
    add(
        "reduce that keeps order",
        () -> x.reduce(0, Lambdas::lastLarge).eval(),
        () -> out[0] = Arrays.stream(reals).parallel().reduce(0, Lambdas::lastLarge));
    add(
        "not lifted, summed",
        () -> map(x, Lambdas::opaque).sum().eval(),
        () -> out[0] = Arrays.stream(reals).parallel().map(Lambdas::opaque).sum());
    add(
        "not lifted, to a new array",
        () -> map(x, Lambdas::opaque).eval(),
        () -> out[0] = Arrays.stream(reals).parallel().map(Lambdas::opaque).toArray()[0]);
    add(
        "not lifted, into an array",
        () -> map(x, Lambdas::opaque).into(out),
        () -> Arrays.parallelSetAll(out, i -> opaque(reals[i])));
  }

  private static int collatz(long start) {
    int steps = 0;
    for (long n = start; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
      steps++;
    }
    return steps;
  }

  private static double root(double a) {
    double x = a + 1;
    while (Math.abs(x * x - a) > 1e-12 * a) {
      x = 0.5 * (x + a / x);
    }
    return x;
  }

  private static int search(double[] sorted, double key) {
    int low = 0;
    for (int high = sorted.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static double horner(double[] coefficients, double x) {
    double sum = 0;
    for (double coefficient : coefficients) {
      sum = sum * x + coefficient;
    }
    return sum;
  }

  private static double lastLarge(double a, double b) {
    return b > 0.5 ? b : a;
  }

  /** About as cheap as a lambda can be without being lifted, so that overheads show. */
  private static double opaque(double a) {
    return a * BOXED.getFirst();
  }
}

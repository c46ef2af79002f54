package dev.lockstep.conformance;

import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.fft;
import static dev.lockstep.Lockstep.ifft;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.minimum;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.where;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.Complex;
import dev.lockstep.Connectivity;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Similarity;
import dev.lockstep.Slice;
import dev.lockstep.TemplateMatch;
import dev.lockstep.Window;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What every engine must do with windows, stencils, transforms and regions. */
public abstract class GridConformance extends Suite {
  private static final int FIRST_SEED = Integer.getInteger("grids.seed", 0);
  private static final int CASES = Integer.getInteger("grids.count", 20);

  /** The most elements that this engine handles in reasonable time. */
  protected abstract int largest();

  private Stream<DynamicTest> cases(int share, Consumer<Grid> check) {
    return seeds(FIRST_SEED, share * CASES / 2, seed -> check.accept(new Grid(seed, largest())));
  }

  @TestFactory
  Stream<DynamicTest> reductions() {
    return cases(
        6,
        g -> {
          WindowFold fold = g.any(WindowFold.values());
          Window.Method method = g.random.nextInt(3) == 0 ? null : g.any(Window.Method.values());
          boolean slow =
              fold == WindowFold.MEDIAN
                  || method == Window.Method.SEQUENTIAL
                  || method == Window.Method.COMMUTATIVE;
          for (int axis = 0; axis < g.size.length; axis++) {
            g.size[axis] =
                slow
                    ? Math.min(g.size[axis], g.values.length > 10_000 || axis > 1 ? 3 : 11)
                    : g.size[axis];
            g.size[axis] =
                method == Window.Method.PREFIX ? Long.highestOneBit(g.size[axis]) : g.size[axis];
            g.before[axis] = g.random.nextLong(g.size[axis]);
          }
          Window window = g.array().window(g.size).offset(g.before);
          window = method == null ? window : window.method(method);
          boolean keeps =
              g.random.nextInt(4) == 0
                  && fold != WindowFold.LAST_ABOVE
                  && fold != WindowFold.ANY
                  && fold != WindowFold.ALL;
          g.check(
              fold + " by " + method,
              fold.actual.apply(keeps ? window.keepEdges() : window.border(g.border)),
              g.type == DType.F32 ? 2e-6 : 1e-13,
              site ->
                  keeps && !g.fits(site)
                      ? g.window(site)[tapOfSite(g)]
                      : fold.expected.applyAsDouble(g.window(site)));
        });
  }

  private static int tapOfSite(Grid g) {
    long tap = 0;
    for (int axis = 0; axis < g.size.length; axis++) {
      tap = tap * g.size[axis] + g.before[axis];
    }
    return (int) tap;
  }

  @TestFactory
  Stream<DynamicTest> wideRanksAlongOneAxis() {
    return cases(
        1,
        g -> {
          int axis = g.random.nextInt(g.size.length);
          Arrays.setAll(g.size, i -> i == axis ? g.any(82, 200) : 1);
          Arrays.setAll(g.before, i -> g.size[i] / 2);
          int place = g.random.nextInt(82);
          g.check(
              "rank",
              g.array().window(g.size).border(g.border).rank(place),
              0,
              site -> Arrays.stream(g.window(site)).sorted().toArray()[place]);
        });
  }

  @TestFactory
  Stream<DynamicTest> weightedSums() {
    return cases(
        2,
        g -> {
          boolean separable = g.random.nextBoolean();
          double zeros = g.any(0.0, 0.3, 0.9);
          double[][] lines =
              Arrays.stream(g.size)
                  .mapToObj(n -> g.random.ints(n, -3, 4).asDoubleStream().toArray())
                  .toArray(double[][]::new);
          double[] weights = new double[Plain.size(g.size)];
          Arrays.setAll(
              weights,
              tap -> {
                long[] at = Plain.index(tap, g.size);
                return separable
                    ? IntStream.range(0, at.length)
                        .mapToDouble(axis -> lines[axis][(int) at[axis]])
                        .reduce(1, (a, b) -> a * b)
                    : g.random.nextDouble() < zeros ? 0 : g.random.nextInt(-5, 6);
              });
          NdArray given = Grid.array(weights, g.size, g.any(DType.I32, DType.F64));
          boolean convolves = g.random.nextBoolean();
          BinaryOperator<NdArray> filter =
              (x, w) ->
                  convolves
                      ? Images.convolve(x, w.flip(), g.border)
                      : Images.correlate(x, w, g.border);
          Arrays.setAll(g.before, axis -> (g.size[axis] - (convolves ? 1 : 0)) / 2);
          g.check(
              "correlate",
              g.random.nextInt(4) == 0
                  ? compile(filter).apply(g.array(), given)
                  : filter.apply(g.array(), given),
              g.type == DType.F32 ? 1e-2 : 1e-9,
              site -> {
                double[] window = g.window(site);
                return IntStream.range(0, window.length)
                    .filter(tap -> weights[tap] != 0)
                    .mapToDouble(tap -> window[tap] * weights[tap])
                    .sum();
              });
        });
  }

  @TestFactory
  Stream<DynamicTest> lambdas() {
    return cases(
        1,
        g -> {
          Arrays.setAll(g.size, axis -> Math.min(g.size[axis], 4));
          Arrays.setAll(g.before, axis -> g.random.nextLong(g.size[axis]));
          int first = (int) -g.before[0];
          int stride = (int) (Plain.size(g.size) / g.size[0]);
          NdArray result =
              g.array()
                  .window(g.size)
                  .offset(g.before)
                  .border(g.border)
                  .map(n -> {
                    double total = n.at(first);
                    for (double value : n.values()) {
                      total = total / 2 + value;
                    }
                    return total;
                  });
          g.check(
              "lambda",
              result,
              0,
              site -> {
                double[] window = g.window(site);
                return Arrays.stream(window)
                    .reduce(window[tapOfSite(g) % stride], (total, value) -> total / 2 + value);
              });
        });
  }

  @TestFactory
  Stream<DynamicTest> erosionsByFootprints() {
    return cases(
        1,
        g -> {
          double[] footprint =
              g.random.doubles(Plain.size(g.size)).map(v -> v < 0.8 ? 1 : 0).toArray();
          footprint[tapOfSite(g)] = 1;
          NdArray x = g.array();
          NdArray mask = Grid.array(footprint, g.size, DType.BOOL);
          g.check(
              "erode",
              Images.erode(x, mask),
              0,
              site -> {
                double[] window = g.window(site);
                return IntStream.range(0, window.length)
                    .filter(tap -> footprint[tap] == 1 && isInside(g, site, tap))
                    .mapToDouble(tap -> window[tap])
                    .min()
                    .orElseThrow();
              });
          NdArray opened = Images.opening(x, mask).eval();
          assertThat(opened.gt(x).any().getBoolean()).isFalse();
          assertThat(Images.closing(x, mask).lt(x).any().getBoolean()).isFalse();
        });
  }

  private static boolean isInside(Grid g, long[] site, int tap) {
    long[] at = Plain.index(tap, g.size);
    return IntStream.range(0, at.length)
        .allMatch(axis ->
            site[axis] + at[axis] >= g.before[axis]
                && site[axis] + at[axis] - g.before[axis] < g.shape[axis]);
  }

  private static UnaryOperator<NdArray> anyStencil(Grid g) {
    long[] size = Arrays.stream(g.shape).map(_ -> g.any(1, 2, 3, 3, 3, 5)).toArray();
    Border border = Grid.BORDERS.get(g.random.nextInt(Grid.BORDERS.size()));
    int axis = g.random.nextInt(g.shape.length);
    int distance = g.random.nextInt(-2, 3);
    return switch (g.random.nextInt(6)) {
      case 0 -> x -> x.window(size).border(border).mean();
      case 1 -> x -> x.window(size).keepEdges().max().minus(x.times(0.25));
      case 2 -> x -> x.roll(distance, axis).plus(x.shift(1, 0, border)).times(0.5);
      case 3 -> x -> x.plus(Images.laplace(x, border).times(0.1));
      case 4 -> x -> Images.gaussian(x, 1.1, border, axis);
      default -> x -> x.window(g.size).border(border).min().plus(x).div(3);
    };
  }

  @TestFactory
  Stream<DynamicTest> fusedChainsGiveTheBitsOfSeparateSteps() {
    return cases(
        2,
        g -> {
          NdArray fused = g.array().astype(DType.F32);
          NdArray apart = fused.plus(0).eval();
          for (int step = 0; step < 4; step++) {
            UnaryOperator<NdArray> stencil = anyStencil(g);
            fused = stencil.apply(fused);
            apart = stencil.apply(apart).eval();
          }
          assertThat(Arrays.mismatch(fused.toFloatArray(), apart.toFloatArray()))
              .as("%s", g)
              .isNegative();
        });
  }

  private static void assertLoop(Grid g, List<NdArray> first, UnaryOperator<List<NdArray>> step) {
    int turns = g.any(1, 2, 7, 12);
    List<NdArray> looped = iterate(first.toArray(new NdArray[0])).times(turns).applyAll(step);
    List<NdArray> stepped = first;
    for (int turn = 0; turn < turns; turn++) {
      stepped = step.apply(stepped).stream().map(NdArray::eval).toList();
    }
    for (int part = 0; part < first.size(); part++) {
      assertThat(
              Arrays.mismatch(
                  looped.get(part).astype(DType.F64).toDoubleArray(),
                  stepped.get(part).astype(DType.F64).toDoubleArray()))
          .as("%s", g)
          .isNegative();
    }
  }

  @TestFactory
  Stream<DynamicTest> loopsOfStencils() {
    return cases(
        2,
        g -> {
          NdArray x = g.array().astype(DType.F64);
          NdArray start = where(isnan(x), 0, x).eval();
          UnaryOperator<NdArray> first = anyStencil(g);
          UnaryOperator<NdArray> second = anyStencil(g);
          if (g.random.nextBoolean()) {
            assertLoop(
                g, List.of(start), state -> List.of(first.apply(state.getFirst()).plus(start)));
          } else {
            assertLoop(
                g,
                List.of(start, start.flip()),
                state -> {
                  NdArray next = first.apply(state.get(0)).minus(state.get(1));
                  return List.of(next, second.apply(state.get(1)).plus(next).div(2));
                });
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> automata() {
    return cases(
        2,
        g -> {
          long[] size = Arrays.stream(g.shape).map(_ -> g.any(1, 2, 3, 3, 3, 5)).toArray();
          int half = Plain.size(size) / 2;
          NdArray start = rng(g.random.nextLong()).random(g.shape).lt(0.5).eval();
          NdArray fixed = start.roll(1).eval();
          int rule = g.random.nextInt(4);
          assertLoop(
              g,
              List.of(start, fixed),
              state -> {
                NdArray own = state.get(0);
                Window window =
                    g.size[0] % 4 == 0
                        ? own.window(size).keepEdges()
                        : own.window(size).border(g.border);
                NdArray count = window.sum();
                NdArray next =
                    switch (rule) {
                      case 0 -> count.eq(half).or(count.eq(half + 1).and(own));
                      case 1 -> count.minus(own).gt(half).xor(state.get(1));
                      case 2 -> window.any().ne(window.all()).and(fixed).xor(own);
                      default ->
                          minimum(count.times(2).minus(state.get(1).roll(-1, 0)), 9).and(2).le(own);
                    };
                return List.of(next, own.xor(state.get(1)));
              });
        });
  }

  @TestFactory
  Stream<DynamicTest> regions() {
    return cases(
        3,
        g -> {
          Connectivity connectivity = g.any(Connectivity.values());
          DType type = g.any(DType.BOOL, DType.BOOL, DType.U8, DType.I16, DType.I32, DType.I64);
          double filled = g.any(0.1, 0.45, 0.6, 0.97);
          int colours = type == DType.BOOL ? 1 : g.any(1, 2, 3);
          double[] values =
              g.random
                  .doubles(g.values.length)
                  .map(v -> v < filled ? 1 + g.random.nextInt(colours) : 0)
                  .toArray();
          NdArray labels = Images.label(Grid.array(values, g.shape, type), connectivity);
          assertThat(labels.dtype()).isEqualTo(DType.I32);
          assertThat(Arrays.mismatch(labels.toIntArray(), flooded(values, g.shape, connectivity)))
              .as("%s %s", g, connectivity)
              .isNegative();
        });
  }

  private static int[] flooded(double[] values, long[] shape, Connectivity connectivity) {
    long[] box = Arrays.stream(shape).map(_ -> 3).toArray();
    long[][] steps =
        IntStream.range(0, Plain.size(box))
            .mapToObj(i -> Plain.index(i, box))
            .toArray(long[][]::new);
    int[] labels = new int[values.length];
    int count = 0;
    for (int seed = 0; seed < values.length; seed++) {
      if (values[seed] == 0 || labels[seed] != 0) {
        continue;
      }
      labels[seed] = ++count;
      Deque<Integer> open = new ArrayDeque<>(List.of(seed));
      while (!open.isEmpty()) {
        long[] at = Plain.index(open.pop(), shape);
        for (long[] step : steps) {
          long next = 0;
          long moved = 0;
          for (int axis = 0; axis < at.length && next >= 0; axis++) {
            long index = at[axis] + step[axis] - 1;
            moved += Math.abs(step[axis] - 1);
            next = index < 0 || index >= shape[axis] ? -1 : next * shape[axis] + index;
          }
          if (next >= 0
              && (moved == 1 || connectivity == Connectivity.FULL)
              && labels[(int) next] == 0
              && values[(int) next] == values[seed]) {
            labels[(int) next] = count;
            open.push((int) next);
          }
        }
      }
    }
    return labels;
  }

  @TestFactory
  Stream<DynamicTest> transforms() {
    return cases(
        2,
        g -> {
          long[] shape = g.shape.clone();
          int axis = g.random.nextInt(shape.length);
          shape[axis] =
              g.random.nextBoolean()
                  ? shape[axis]
                  : Math.min(4 * shape[axis], g.any(2, 16, 35, 60, 256, 945, 4096, 65_536));
          DType type = g.any(DType.F32, DType.F64);
          NdArray re = rng(1).normal(0, 1, shape).astype(type).eval();
          NdArray im = rng(2).normal(0, 1, shape).astype(type).eval();
          Complex spectrum = fft(new Complex(re, im), axis).eval();
          int length = (int) shape[axis];
          double tolerance = type == DType.F32 ? 5e-6 : 2e-14;
          for (int sample = 0; sample < 12; sample++) {
            long[] at = Plain.index(g.random.nextLong(re.size()), shape);
            Slice[] line =
                IntStream.range(0, at.length)
                    .mapToObj(i -> i == axis ? Slice.all() : Slice.at(at[i]))
                    .toArray(Slice[]::new);
            double[] a = re.get(line).astype(DType.F64).toDoubleArray();
            double[] b = im.get(line).astype(DType.F64).toDoubleArray();
            IntToDoubleFunction angle =
                i -> -2 * Math.PI * (double) (i * at[axis] % length) / length;
            double real =
                IntStream.range(0, length)
                    .mapToDouble(i ->
                        a[i] * Math.cos(angle.applyAsDouble(i))
                            - b[i] * Math.sin(angle.applyAsDouble(i)))
                    .sum();
            double imaginary =
                IntStream.range(0, length)
                    .mapToDouble(i ->
                        a[i] * Math.sin(angle.applyAsDouble(i))
                            + b[i] * Math.cos(angle.applyAsDouble(i)))
                    .sum();
            assertThat(
                    Math.hypot(
                        spectrum.re().getDouble(at) - real,
                        spectrum.im().getDouble(at) - imaginary))
                .as("%s along %d", Arrays.toString(shape), axis)
                .isLessThan(tolerance * Math.sqrt(length));
          }
          assertThat(ifft(spectrum, axis).minus(new Complex(re, im)).abs().max().getDouble())
              .isLessThan(2 * tolerance);
        });
  }

  @TestFactory
  Stream<DynamicTest> matches() {
    return cases(
        2,
        g -> {
          Arrays.setAll(g.size, axis -> Math.min(g.size[axis], g.shape[axis]));
          Arrays.fill(g.before, 0);
          // A flat part, a faint one and a huge value, among the NaNs.
          for (int i = 0; i < g.values.length / 4 && g.type.isFloat(); i++) {
            g.values[i] = i < g.values.length / 8 ? 7 : 7 + g.random.nextInt(3) / 4096.0;
          }
          g.values[g.values.length / 2] = g.type.isFloat() && g.random.nextBoolean() ? 0x1p40 : 1;
          double[] template =
              Arrays.stream(g.window(new long[g.shape.length]))
                  .map(_ -> g.random.nextInt(2))
                  .toArray();
          Similarity similarity = g.any(Similarity.values());
          TemplateMatch.Method method =
              g.random.nextInt(4) == 0 ? TemplateMatch.Method.DIRECT : TemplateMatch.Method.FFT;
          NdArray scores =
              Images.match(g.array(), Grid.array(template, g.size, g.type))
                  .method(method)
                  .scores(similarity);
          double bound = scores.dtype() == DType.F32 ? 1e-4 : 1e-10;
          double[] actual = scores.astype(DType.F64).toDoubleArray();
          for (int sample = 0; sample < 600; sample++) {
            int place = g.random.nextInt(actual.length);
            double[] window = g.window(Plain.index(place, scores.shape()));
            double expected = score(similarity, window, template);
            double scale =
                switch (similarity) {
                  case CORRELATION -> Math.sqrt(dot(window, window) * dot(template, template));
                  case SQUARED_DIFFERENCE -> expected;
                  default -> 1;
                };
            assertThat(
                    Double.isNaN(expected)
                        ? Double.isNaN(actual[place])
                        : Math.abs(actual[place] - expected) <= bound * scale)
                .as(
                    "%s by %s of %s: %s at %d, expected %s",
                    similarity, method, g, actual[place], place, expected)
                .isTrue();
          }
        });
  }

  private static double score(Similarity similarity, double[] window, double[] template) {
    double[] gaps =
        IntStream.range(0, window.length).mapToDouble(i -> window[i] - template[i]).toArray();
    double[] a = centred(window);
    double[] b = centred(template);
    double scale = Math.sqrt(dot(a, a) * dot(b, b));
    double coefficient = scale == 0 ? 0 : dot(a, b) / scale;
    return switch (similarity) {
      case CORRELATION -> dot(window, template);
      case SQUARED_DIFFERENCE -> dot(gaps, gaps);
      case COEFFICIENT -> coefficient;
      case SQUARED_COEFFICIENT -> coefficient * coefficient;
    };
  }

  private static double[] centred(double[] values) {
    double mean = Arrays.stream(values).map(v -> v - values[0]).average().orElseThrow();
    return Arrays.stream(values).map(v -> v - values[0] - mean).toArray();
  }

  private static double dot(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
  }
}

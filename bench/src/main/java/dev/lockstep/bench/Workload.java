package dev.lockstep.bench;

import static dev.lockstep.Lockstep.asin;
import static dev.lockstep.Lockstep.bincount;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.compileAll;
import static dev.lockstep.Lockstep.cos;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.map;
import static dev.lockstep.Lockstep.mapFloat;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.sin;
import static dev.lockstep.Lockstep.sqrt;
import static dev.lockstep.Lockstep.square;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.where;

import dev.lockstep.Axes;
import dev.lockstep.Border;
import dev.lockstep.Combiner;
import dev.lockstep.Compiled;
import dev.lockstep.Complex;
import dev.lockstep.Connectivity;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Pointers;
import dev.lockstep.Scan;
import dev.lockstep.Segments;
import dev.lockstep.Similarity;
import dev.lockstep.SparseMatrix;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.sparse.Solver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the yardstick's jobs as a user would write it, and the names of its inputs. */
record Workload(List<String> inputs, Job job) {
  /** The three ways in which a job is used. */
  interface Job {
    /** What the protocol leaves untimed. */
    default void prepare(Object[] inputs) {}

    NdArray apply(Object[] inputs);

    void into(Object target, Object[] inputs);

    String explain(Object[] inputs);
  }

  Object[] read(Path folder) throws IOException {
    Object[] arrays = new Object[inputs.size()];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = ArrayFiles.read(folder.resolve(inputs.get(i) + ".npy"));
    }
    return arrays;
  }

  private static Workload of(Compiled function, String... inputs) {
    return new Workload(
        List.of(inputs),
        new Job() {
          @Override
          public NdArray apply(Object[] arrays) {
            return function.apply(arrays);
          }

          @Override
          public void into(Object target, Object[] arrays) {
            function.into(target, arrays);
          }

          @Override
          public String explain(Object[] arrays) {
            return function.explain(arrays);
          }
        });
  }

  /**
   * For a program that is built anew for each run, as it must be if its shapes depend on the data.
   */
  static Workload eager(Function<List<NdArray>, NdArray> function, String... inputs) {
    return new Workload(
        List.of(inputs),
        new Job() {
          @Override
          public NdArray apply(Object[] arrays) {
            return function.apply(Stream.of(arrays).map(NdArray.class::cast).toList());
          }

          @Override
          public void into(Object target, Object[] arrays) {
            apply(arrays).into(target);
          }

          @Override
          public String explain(Object[] arrays) {
            return apply(arrays).explain();
          }
        });
  }

  /**
   * For a square matrix that arrives in compressed rows and is prepared once, and one more input.
   */
  private static Workload sparse(Function<SparseMatrix, Workload> use, String input) {
    return new Workload(
        List.of("offsets", "columns", "values", input),
        new Job() {
          private @Nullable Job prepared;

          @Override
          public void prepare(Object[] arrays) {
            on(arrays);
          }

          private Job on(Object[] arrays) {
            if (prepared == null) {
              NdArray offsets = (NdArray) arrays[0];
              prepared =
                  use.apply(
                          SparseMatrix.ofCsr(
                                  offsets.size() - 1,
                                  offsets,
                                  (NdArray) arrays[1],
                                  (NdArray) arrays[2])
                              .prepared())
                      .job();
            }
            return prepared;
          }

          @Override
          public NdArray apply(Object[] arrays) {
            return on(arrays).apply(new Object[] {arrays[3]});
          }

          @Override
          public void into(Object target, Object[] arrays) {
            on(arrays).into(target, new Object[] {arrays[3]});
          }

          @Override
          public String explain(Object[] arrays) {
            return on(arrays).explain(new Object[] {arrays[3]});
          }
        });
  }

  static Workload named(String name) {
    return switch (name) {
      case "masked_add" -> of(compile((a, b) -> where(a.gt(b), a.plus(b), 0)), "a", "b");
      case "haversine" -> of(compile(Workload::haversine), "lat", "lon");
      case "softmax" -> of(compile(Workload::softmax), "x");
      case "summary" -> of(compile(x -> stack(x.min(), x.max(), x.mean(), x.std())), "x");
      case "standardize" -> of(compile(x -> x.minus(x.mean(0)).div(x.std(0))), "x");
      case "nearest_centre" ->
          of(
              compile((p, c) -> square(p.expandDims(1).minus(c)).sum(2).argmin(1)),
              "points",
              "centres");
      case "transpose" -> of(compile(x -> x.transpose()), "x");
      case "smooth" ->
          of(
              compile(x -> round(x.window(3, 3).border(Border.NEAREST).mean()).astype(DType.U8)),
              "image");
      case "small_call" -> of(compile((a, b) -> a.times(2.5).plus(b.times(b))), "a", "b");
      case "mandelbrot" ->
          of(compile((re, im) -> mapFloat(DType.I32, re, im, Workload::escapeSteps)), "re", "im");
      case "tone_curve" -> of(compile(x -> map(x, Workload::shade)), "x");
      case "heat" -> of(compile(Workload::heat), "u");
      case "life" -> of(compile(Workload::life), "world");
      case "window_sum" -> of(compile(x -> x.window(25, 25).border(Border.ZERO).sum()), "x");
      case "window_max" -> of(compile(x -> x.window(25, 25).border(Border.NEAREST).max()), "x");
      case "rolling_min" -> of(compile(x -> x.window(1000).min()), "x");
      case "label" -> of(compile(mask -> Images.label(mask, Connectivity.FULL)), "mask");
      case "match_template" ->
          of(
              compile((image, template) ->
                  Images.match(image, template).scores(Similarity.COEFFICIENT)),
              "image",
              "template");
      case "matmul" -> of(compile((a, b) -> a.matmul(b)), "a", "b");
      case "quadratic_forms" ->
          of(
              compileAll(x ->
                  List.of(
                      new Complex(x.get(0), x.get(1))
                          .quadraticForms(new Complex(x.get(2), x.get(3)))
                          .re())),
              "s_re",
              "s_im",
              "m_re",
              "m_im");
      case "spmv_regular", "spmv_irregular" -> sparse(a -> of(compile(x -> a.matmul(x)), "x"), "x");
      case "mesh_solve" ->
          sparse(
              a -> {
                Solver solver = Solver.of(a).unpreconditioned().tolerance(0).limit(30);
                return eager(b -> solver.conjugateGradients(b.getFirst()).lastIterate(), "b");
              },
              "b");
      case "prefix_sum" -> of(compile(x -> x.cumsum()), "x");
      case "segmented_scan" ->
          of(
              compile((x, starts) ->
                  x.scan(
                      Combiner.ofInts(0, Integer::sum),
                      Scan.along(0).within(Segments.ofFlags(starts)))),
              "x",
              "starts");
      case "pack" -> eager(x -> x.getFirst().get(x.getFirst().gt(0.5)), "x");
      case "histogram" -> of(compile(image -> bincount(image, 256)), "image");
      case "sort" -> of(compile(x -> x.sort()), "x");
      case "argsort" -> of(compile(keys -> keys.argsort()), "keys");
      case "list_rank" -> of(compile(Pointers::rank), "successor");
      default -> Programs.named(name);
    };
  }

  private static NdArray haversine(NdArray lat, NdArray lon) {
    NdArray northward = square(sin(lat.minus(0.7).div(2)));
    NdArray eastward = cos(lat).times(Math.cos(0.7)).times(square(sin(lon.plus(1.3).div(2))));
    return asin(sqrt(northward.plus(eastward))).times(12742);
  }

  static int escapeSteps(float re, float im) {
    float x = 0;
    float y = 0;
    int steps = 0;
    while (steps < 200 && x * x + y * y <= 4) {
      float next = x * x - y * y + re;
      y = 2 * x * y + im;
      x = next;
      steps++;
    }
    return steps;
  }

  static double shade(double x) {
    double linear = x <= 0.04045 ? x / 12.92 : Math.pow((x + 0.055) / 1.055, 2.4);
    return linear > 0.5 ? 1 - 0.5 * Math.exp(1 - 2 * linear) : linear;
  }

  private static NdArray heat(NdArray start) {
    return iterate(start)
        .times(50)
        .apply(u ->
            u.window(3, 3)
                .keepEdges()
                .mapFloat(n -> (n.at(-1, 0) + n.at(1, 0) + n.at(0, -1) + n.at(0, 1)) * 0.25f));
  }

  private static NdArray life(NdArray start) {
    return iterate(start.gt(0))
        .times(50)
        .apply(alive -> {
          NdArray count = alive.window(3, 3).border(Border.ZERO).sum();
          return count.eq(3).or(count.eq(4).and(alive));
        })
        .astype(DType.U8);
  }

  static NdArray softmax(NdArray x) {
    Axes rows = Axes.of(1).keepdims();
    NdArray e = exp(x.minus(x.max(rows)));
    return e.div(e.sum(rows));
  }
}

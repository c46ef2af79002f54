package dev.lockstep.bench;

import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.tabulate;

import dev.lockstep.Border;
import dev.lockstep.Connectivity;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Window;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Each grid operation in an ordinary case, against another size, shape, type or pattern. */
public final class Grids {
  private final int side;
  private final List<Contest> contests = new ArrayList<>();

  private Grids(int side) {
    this.side = side;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Grids cases = new Grids(args.length > 0 ? Integer.parseInt(args[0]) : 4096);
    cases.widths();
    cases.images();
    cases.patterns();
    Contest.printAll(cases.contests, Grids.class, args);
  }

  private void add(String name, Supplier<Runnable> ordinary, Supplier<Runnable> other) {
    contests.add(new Contest(name, () -> new Contest.Pair(ordinary.get(), other.get())));
  }

  private static Runnable job(UnaryOperator<NdArray> operation, NdArray input) {
    return Awkward.job(operation, input.eval());
  }

  private NdArray noise(DType type, long... shape) {
    return rng(1).random(shape).times(type.isFloat() ? 1 : 1 << (8 * type.bytes())).astype(type);
  }

  private void widths() {
    Map<String, Function<Window, NdArray>> folds =
        new TreeMap<>(Map.of("sum", Window::sum, "max", Window::max, "var", Window::var));
    folds.forEach((name, fold) -> {
      LongFunction<Runnable> square =
          width ->
              job(
                  x -> fold.apply(x.window(width, width).border(Border.NEAREST)),
                  noise(DType.F32, side, side));
      LongFunction<Runnable> line =
          width -> job(x -> fold.apply(x.window(width)), noise(DType.F64, (long) side * side / 2));
      add(name + ", 25 and 301 square", () -> square.apply(25), () -> square.apply(301));
      add(name + ", 25 and 301 along a vector", () -> line.apply(25), () -> line.apply(301));
    });
  }

  /** Each has about as many elements as the F32 image. */
  private void images() {
    Map<String, UnaryOperator<NdArray>> filters = new LinkedHashMap<>();
    filters.put("max of 9", x -> Images.dilate(x, sizes(x, 9)));
    filters.put(
        "gaussian of 2",
        x -> Images.gaussian(x, 2, IntStream.range(0, sizes(x, 1).length).toArray()));
    filters.put("median of 3", x -> Images.medianFilter(x, sizes(x, 3)));
    long edge = Math.round(Math.cbrt((double) side * side));
    filters.forEach((name, filter) -> {
      Supplier<Runnable> plain = () -> job(filter, noise(DType.F32, side, side));
      add(name + ", f32 volume", plain, () -> job(filter, noise(DType.F32, edge, edge, edge)));
      add(name + ", u8 colour", plain, () -> job(filter, noise(DType.U8, side, side / 3, 3)));
      add(name + ", u16", plain, () -> job(filter, noise(DType.U16, side, side)));
    });
  }

  private static long[] sizes(NdArray x, long width) {
    return LongStream.of(x.shape()).filter(extent -> extent > 3).map(_ -> width).toArray();
  }

  /** Sixteen times the elements should take sixteen times as long. */
  private void patterns() {
    Map<String, IntFunction<NdArray>> masks = new LinkedHashMap<>();
    masks.put(
        "spiral", n -> tabulate(DType.BOOL, new long[] {n, n}, (i, j) -> isOnSpiral(i, j, n)));
    masks.put(
        "checkerboard", n -> tabulate(DType.BOOL, new long[] {n, n}, (i, j) -> (i + j) % 2 == 0));
    masks.put("noise", n -> rng(1).random(n, n).lt(0.59));
    masks.put("noise in a volume", n -> rng(1).random(n / 16, 16, n).lt(0.31));
    UnaryOperator<NdArray> label = mask -> Images.label(mask, Connectivity.FACES);
    masks.forEach((name, mask) ->
        add(
            "label, " + name + ", a sixteenth and all",
            () -> job(label, mask.apply(side / 4)),
            () -> job(label, mask.apply(side))));
  }

  /** Every other ring, each cut below its top left corner and joined to the next one in. */
  private static boolean isOnSpiral(int i, int j, int side) {
    int ring = Math.min(Math.min(i, j), side - 1 - Math.max(i, j));
    return (ring % 2 == 0) != (i == ring + 1 && j == ring);
  }
}

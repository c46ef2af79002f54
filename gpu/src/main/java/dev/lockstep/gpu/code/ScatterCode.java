package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Scatters and histograms. Atomic operations serve only where their order cannot matter. Anything
 * else, a sum of floats too, is sorted by index and scanned, and so is the same on every run.
 */
final class ScatterCode {
  private static final Set<Primitive> ATOMIC =
      EnumSet.of(
          Primitive.ADD, Primitive.MIN, Primitive.MAX, Primitive.AND, Primitive.OR, Primitive.XOR);
  private static final int MAX_LOCAL_BINS = 2048;

  /**
   * A group takes this many elements for each of its bins, so that adding the bins up costs little.
   */
  private static final int DENSITY = 8;

  private final Code code;
  private final Kernel.Scatter kernel;
  private final Buffer target;
  private final Fused body;
  private final long length;

  private ScatterCode(Code code, Kernel.Scatter kernel) {
    this.code = code;
    this.kernel = kernel;
    this.target = kernel.results().getFirst();
    this.body = kernel.body();
    this.length = body.shape().size();
  }

  static void add(Code code, Kernel.Scatter kernel) {
    MapCode.add(code, kernel.start());
    code.notes().clear();
    ScatterCode scatter = new ScatterCode(code, kernel);
    Formula merge = kernel.monoid().merge();
    Primitive op = merge.asPrimitive();
    ScalarType type = scatter.target.type();
    long bins = scatter.target.shape().size();
    if (op != null && ATOMIC.contains(op) && (type == ScalarType.I32 || type == ScalarType.I64)) {
      if (op == Primitive.ADD && bins <= MAX_LOCAL_BINS && scatter.length >= DENSITY * bins) {
        scatter.histogram();
      } else {
        scatter.atomics(op);
      }
    } else if (kernel.monoid().equals(Monoids.REPLACE.over(type))
        && scatter.length <= Integer.MAX_VALUE) {
      scatter.winners();
    } else {
      scatter.sorted();
    }
  }

  /** The index, the value and the parameters. */
  private List<String> element(Source source, String position) {
    return Site.origin(source).at(body, Site.axes(body.shape()), position).evaluate(body);
  }

  /** An index that failed its check may be anything. */
  private void forValid(Source source, String position, Consumer<List<String>> use) {
    List<String> x = element(source, position);
    source.when(
        "(uint) %s < %s".formatted(x.get(0), source.number(target.shape().size())),
        () -> use.accept(x));
  }

  private void combine(Source source, Primitive op, String index, String value) {
    if (target.type() == ScalarType.I64) {
      source.include("atomics");
    }
    String array = source.writing(target);
    // Reading first spares most of the waiting where many elements have one index.
    String matters =
        switch (op) {
          case MIN -> "%s < %s[%s]".formatted(value, array, index);
          case MAX -> "%s > %s[%s]".formatted(value, array, index);
          case AND -> "true";
          default -> value + " != 0";
        };
    source.line(
        "if (%s) %s_%s(%s + %s, %s);",
        matters,
        target.type() == ScalarType.I64 ? "atom" : "atomic",
        op.name().toLowerCase(Locale.ROOT),
        array,
        index,
        value);
  }

  private void atomics(Primitive op) {
    code.forEach(
        length,
        (source, position) ->
            forValid(source, position, x -> combine(source, op, x.get(0), x.get(1))));
    code.note("by atomic operations");
  }

  /** Local memory adds only 32 bits at a time quickly, so a long's carry goes to a second array. */
  private void histogram() {
    Source source = code.source();
    long bins = target.shape().size();
    boolean isLong = target.type() == ScalarType.I64;
    List<String> halves =
        source.locals(
            List.of(ScalarType.I32, ScalarType.I32),
            Math.max(THREADS, Long.highestOneBit(2 * bins - 1)));
    String low = halves.get(0);
    String high = halves.get(1);
    source.loop(
        "t",
        source.number(bins),
        THREADS,
        bin -> source.line("%1$s[%3$s] = %2$s[%3$s] = 0;", low, high, bin));
    source.barrier();
    long groups = Math.clamp(length / (DENSITY * Math.max(bins, THREADS)), 1, Code.FULL_GRID / 2);
    source.line("#pragma unroll 4");
    source.loop(
        "g * THREADS + t",
        source.number(length),
        source.number(groups * THREADS),
        position ->
            forValid(
                source,
                position,
                x -> {
                  String before =
                      source.declare(
                          "uint",
                          "atomic_add(%s + %s, (int) %s)".formatted(low, x.get(0), x.get(1)));
                  if (isLong) {
                    String carry =
                        source.declare(
                            "int", "((ulong) %s + (ulong) %s) >> 32".formatted(before, x.get(1)));
                    source.line(
                        "if (%1$s != 0) atomic_add(%2$s + %3$s, %1$s);", carry, high, x.get(0));
                  }
                }));
    source.barrier();
    source.loop(
        "t",
        source.number(bins),
        THREADS,
        bin ->
            combine(
                source,
                Primitive.ADD,
                bin,
                source.declare(
                    Types.name(target.type()),
                    "upsample(%1$s[%3$s], (uint) %2$s[%3$s])".formatted(high, low, bin))));
    code.launch(source, groups);
    code.note("by %s histograms in local memory", groups);
  }

  /** For each index, finds the last element that has it; then fetches that one's value. */
  private void winners() {
    Buffer winners = code.newScratch(ScalarType.I32, target.shape());
    MapCode.fill(code, winners, Fused.zeros(target.shape(), List.of(ScalarType.I32)));
    code.notes().clear();
    code.forEach(
        length,
        (source, position) ->
            forValid(
                source,
                position,
                x ->
                    source.line(
                        "atomic_max(%s + %s, (int) %s + 1);",
                        source.writing(winners), x.get(0), position)));
    code.forEach(
        target.shape().size(),
        (source, index) -> {
          String winner = source.index("%s[%s] - 1", source.reading(winners), index);
          source.when(
              winner + " >= 0",
              () ->
                  source.line(
                      "%s[%s] = %s;",
                      source.writing(target), index, element(source, winner).get(1)));
        });
    code.note("the last element for each index is found by atomic operations");
  }

  private void sorted() {
    Buffer indices = code.newScratch(ScalarType.I32, Shape.of(1, length));
    MapCode.fill(code, indices, body.apart().getFirst());
    code.notes().clear();
    SortCode.Sorted sorted =
        kernel.isSorted() ? null : SortCode.addPairs(code, indices, target.shape().size() - 1);
    ScanCode.add(
        code,
        new SegmentTotals(
            kernel,
            sorted == null ? indices : sorted.keys(),
            sorted == null ? null : sorted.order()),
        ScanCode.line(length));
  }
}

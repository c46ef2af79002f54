package dev.lockstep.bench;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.bincount;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.zeros;

import dev.lockstep.Combiner;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.Scan;
import dev.lockstep.Segments;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Each building block on ordinary input, against the same on awkward input of the same size. */
public final class Awkward {
  private final int size;
  private final List<Contest> contests = new ArrayList<>();

  private Awkward(int size) {
    this.size = size;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Awkward cases = new Awkward(args.length > 0 ? Integer.parseInt(args[0]) : 8_000_000);
    cases.keys();
    cases.segments();
    cases.columns();
    Contest.printAll(cases.contests, Awkward.class, args);
  }

  private void add(
      String name,
      UnaryOperator<NdArray> operation,
      Supplier<NdArray> ordinary,
      Supplier<NdArray> awkward) {
    contests.add(
        new Contest(
            name,
            () ->
                new Contest.Pair(
                    job(operation, ordinary.get().eval()), job(operation, awkward.get().eval()))));
  }

  static Runnable job(UnaryOperator<NdArray> operation, NdArray input) {
    NdArray first = operation.apply(input);
    Object out = Array.newInstance(first.dtype().primitive(), (int) first.size());
    return () -> operation.apply(input).into(out);
  }

  private NdArray uniform() {
    return rng(1).random(size);
  }

  private void keys() {
    Map<String, UnaryOperator<NdArray>> kinds =
        new TreeMap<>(
            Map.of(
                "sorted",
                NdArray::sort,
                "constant",
                u -> u.times(0),
                "skewed",
                u -> exp(u.minus(1).times(21))));
    kinds.forEach((kind, spread) -> {
      LongFunction<Supplier<NdArray>> ordinary =
          bound -> () -> uniform().times(bound).astype(DType.I32);
      LongFunction<Supplier<NdArray>> awkward =
          bound -> () -> spread.apply(uniform()).times(bound).astype(DType.I32);
      add("sort, " + kind, NdArray::sort, ordinary.apply(1 << 30), awkward.apply(1 << 30));
      add("argsort, " + kind, NdArray::argsort, ordinary.apply(1 << 30), awkward.apply(1 << 30));
      add("bincount, " + kind, x -> bincount(x, 1000), ordinary.apply(1000), awkward.apply(1000));
      add(
          "bincount of u8, " + kind,
          x -> bincount(x, 256),
          () -> ordinary.apply(256).get().astype(DType.U8),
          () -> awkward.apply(256).get().astype(DType.U8));
      add(
          "scatter of sums, " + kind,
          x -> zeros(size).scatter(x, scalar(0.5), Combiner.SUM),
          ordinary.apply(size),
          awkward.apply(size));
    });
  }

  private void segments() {
    NdArray x = uniform();
    for (int share = 0; share <= 1; share++) {
      double starts = share;
      String kind = share == 0 ? "one segment" : "segments of 1";
      add(
          "segmented sum, " + kind,
          flags -> x.eval().scan(Combiner.SUM, Scan.along(0).within(Segments.ofFlags(flags))),
          () -> uniform().lt(0.1),
          () -> uniform().lt(starts));
      add(
          "reduceSegments, " + kind,
          offsets -> x.eval().reduceSegments(Combiner.SUM, Segments.ofOffsets(offsets), 0),
          () -> offsets(0.1),
          () -> offsets(starts));
    }
  }

  private NdArray offsets(double starts) {
    return concatenate(uniform().lt(starts).with("0", 1).flatnonzero(), array((long) size));
  }

  private void columns() {
    for (int width : new int[] {2, 10, 50, 1000, 100_000}) {
      add(
          "cumsum down " + width + " columns",
          x -> x.cumsum(0),
          this::uniform,
          () -> rng(1).random(size / width, width));
    }
  }
}

package dev.lockstep.conformance;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.reduceByKey;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.Axes;
import dev.lockstep.Combiner;
import dev.lockstep.Counted;
import dev.lockstep.DType;
import dev.lockstep.Groups;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Pointers;
import dev.lockstep.Scan;
import dev.lockstep.Segments;
import dev.lockstep.engine.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What every engine must do with scans, packing, permutations and sorting. */
public abstract class BlockConformance extends Suite {
  private static final int FIRST_SEED = Integer.getInteger("blocks.seed", 0);
  private static final int CASES = Integer.getInteger("blocks.count", 30);

  /** The most elements that this engine handles in reasonable time. */
  protected abstract int largest();

  private Stream<DynamicTest> cases(Consumer<Case> check) {
    return seeds(FIRST_SEED, CASES, seed -> check.accept(new Case(seed, largest())));
  }

  @TestFactory
  Stream<DynamicTest> scans() {
    return cases(c -> {
      Rule rule = c.any(Rule.values());
      Plain x = rule.suited(c.x);
      boolean reverse = c.random.nextBoolean();
      boolean exclusive = c.random.nextBoolean();
      Plain flags = c.random.nextBoolean() ? c.flags(x.shape()) : null;
      Scan scan = Scan.along(c.axis);
      scan = reverse ? scan.reverse() : scan;
      scan = exclusive ? scan.exclusive() : scan;
      scan = flags == null ? scan : scan.within(Segments.ofFlags(c.lazy(flags)));
      Number identity = rule.identity(x.type());
      c.check(
          rule + " " + reverse + " " + exclusive + " " + (flags != null),
          c.lazy(x).scan(rule.combiner, scan),
          c.byLines(
              rule.resultType(x.type()),
              c.length,
              at -> {
                List<Number> line = c.line(x, at);
                List<Number> starts =
                    flags == null ? Collections.nCopies(c.length, 0) : c.line(flags, at);
                Number total = null;
                for (int step = 0; step < c.length; step++) {
                  int i = reverse ? c.length - 1 - step : step;
                  Number before =
                      step == 0 || starts.get(reverse ? i + 1 : i).intValue() != 0 ? null : total;
                  total = rule.combine(before, line.get(i));
                  line.set(i, !exclusive ? total : before == null ? identity : before);
                }
                return line;
              }));
    });
  }

  @TestFactory
  Stream<DynamicTest> reductionsByCombiners() {
    return cases(c -> {
      Rule rule = c.any(Rule.values());
      Plain x = rule.suited(c.x);
      c.check(
          rule + " reduced",
          c.lazy(x).reduce(rule.combiner, Axes.of(c.axis).keepdims()),
          c.byLines(
              rule.resultType(x.type()), 1, at -> List.of(rule.fold(c.line(x, at), x.type()))));
    });
  }

  private record Line(long slope, long offset) {}

  @Test
  void tuplesThatDoNotCommuteKeepTheirOrder() {
    long[] slopes = new Random(1).longs(2900).map(any -> any | 1).toArray();
    long[] expected = new long[slopes.length];
    Arrays.setAll(expected, i -> slopes[i] * (i == 0 ? 0 : expected[i - 1]) + i);
    Combiner composed =
        Combiner.ofRecords(
            new Line(1, 0),
            (a, b) -> new Line(a.slope() * b.slope(), a.offset() * b.slope() + b.offset()));
    NdArray offsets =
        Lockstep.scan(List.of(array(slopes), arange(slopes.length)), composed, Scan.along(0))
            .getLast();
    assertThat(Settings.withEngine(engine(), offsets::toLongArray)).isEqualTo(expected);
  }

  @Test
  void scansDownAFewColumnsOfEveryType() {
    int seed = 0;
    for (DType type : DType.values()) {
      for (int width : new int[] {4, 8, 12}) {
        NdArray x = rng(width).integers(0, 3, 70, width).astype(type).eval();
        Scan scan = Scan.along(0).within(Segments.ofFlags(x.eq(2).eval()));
        for (Combiner combiner : List.of(Combiner.SUM, Combiner.MAX, Combiner.FIRST)) {
          for (Scan each : List.of(scan, scan.reverse())) {
            if (!takes(seed++)) {
              continue;
            }
            assertThat(Settings.withEngine(engine(), x.scan(combiner, each)::eval))
                .isEqualTo(x.scan(combiner, each));
          }
        }
      }
    }
  }

  @TestFactory
  Stream<DynamicTest> segmentsWithEmptyOnes() {
    return cases(c -> {
      Rule rule = c.any(Rule.values());
      Plain x = rule.suited(c.x);
      int[] offsets =
          IntStream.concat(
                  IntStream.of(0, c.length), c.random.ints(c.any(0, 3, c.length), 0, c.length + 1))
              .sorted()
              .toArray();
      Function<int[], Plain> expected =
          cuts ->
              c.byLines(
                  rule.resultType(x.type()),
                  cuts.length - 1,
                  at -> {
                    List<Number> line = c.line(x, at);
                    return IntStream.range(1, cuts.length)
                        .mapToObj(i -> rule.fold(line.subList(cuts[i - 1], cuts[i]), x.type()))
                        .toList();
                  });
      c.check(
          rule + " by offsets",
          c.lazy(x).reduceSegments(rule.combiner, Segments.ofOffsets(array(offsets)), c.axis),
          expected.apply(offsets));
      boolean[] flags = new boolean[c.length];
      Arrays.stream(offsets)
          .filter(offset -> offset > 0 && offset < c.length)
          .forEach(offset -> flags[offset] = true);
      c.check(
          rule + " by flags",
          c.lazy(x).reduceSegments(rule.combiner, Segments.ofFlags(array(flags)), c.axis),
          expected.apply(Arrays.stream(offsets).distinct().toArray()));
    });
  }

  @TestFactory
  Stream<DynamicTest> selections() {
    return cases(c -> {
      Plain mask = c.flags(c.x.shape());
      List<Integer> kept =
          IntStream.range(0, mask.elements().length)
              .filter(i -> mask.elements()[i].intValue() != 0)
              .boxed()
              .toList();
      c.check(
          "mask",
          c.lazy(c.x).get(c.lazy(mask)),
          Case.vector(c.x.type(), kept.stream().map(i -> c.x.elements()[i]).toList()));
      c.check(
          "nonzero",
          c.lazy(mask).nonzero().get(c.axis),
          Case.vector(
              DType.I64, kept.stream().map(i -> Plain.index(i, mask.shape())[c.axis]).toList()));
      Counted padded = c.lazy(mask).flatnonzero(kept.size() + 3L);
      c.check(
          "capacity",
          padded.values(),
          Case.vector(DType.I64, Stream.concat(kept.stream(), Stream.of(0, 0, 0)).toList()));
      assertThat(padded.count().getLong()).isEqualTo(kept.size());

      c.check(
          "partition",
          c.lazy(c.x).partitionBy(c.lazy(mask), c.axis).values(),
          c.byLines(
              c.x.type(),
              c.length,
              at -> {
                List<Number> flags = c.line(mask, at);
                return IntStream.range(0, c.length)
                    .boxed()
                    .sorted(Comparator.comparingInt(i -> -flags.get(i).intValue()))
                    .map(c.line(c.x, at)::get)
                    .toList();
              }));
      int[] counts = c.random.ints(c.length, 0, c.any(1, 2, 4)).toArray();
      List<Integer> sources =
          IntStream.range(0, c.length)
              .boxed()
              .flatMap(i -> Collections.nCopies(counts[i], i).stream())
              .toList();
      c.check("repeat", c.lazy(c.x).repeat(array(counts), c.axis), taken(c, sources));
      c.check(
          "compress",
          c.lazy(c.x).compress(array(counts), c.axis),
          taken(c, sources.stream().distinct().toList()));
    });
  }

  private static Plain taken(Case c, List<Integer> indices) {
    return c.byLines(
        c.x.type(), indices.size(), at -> indices.stream().map(c.line(c.x, at)::get).toList());
  }

  @TestFactory
  Stream<DynamicTest> permutations() {
    return cases(c -> {
      int distance = 1 << c.random.nextInt(6);
      c.check(
          "swap",
          c.lazy(c.x).swap(distance, c.axis),
          taken(
              c,
              IntStream.range(0, c.length)
                  .mapToObj(i -> (i ^ distance) < c.length ? i ^ distance : i)
                  .toList()));
      int count =
          c.length == 0
              ? 0
              : c.any(0, 1, c.length, c.x.elements().length < 100 ? largest() / 30 : 2);
      Plain slices = c.indices(count);
      c.check(
          "take",
          c.lazy(c.x).take(c.lazy(slices), c.axis),
          taken(
              c,
              Stream.of(slices.elements())
                  .map(i -> Math.floorMod(i.intValue(), c.length))
                  .toList()));
      Plain indices = c.indices(c.shapeWith(count));
      c.check(
          "takeAlongAxis",
          c.lazy(c.x).takeAlongAxis(c.lazy(indices), c.axis),
          c.byLines(
              c.x.type(),
              count,
              at ->
                  c.line(indices, at).stream()
                      .map(i -> Math.floorMod(i.intValue(), c.length))
                      .map(c.line(c.x, at)::get)
                      .toList()));
    });
  }

  @TestFactory
  Stream<DynamicTest> scatters() {
    return cases(c -> {
      Rule rule = c.any(Rule.values());
      Plain x = rule.suited(c.x);
      int count =
          x.elements().length == 0
              ? 0
              : c.any(0, 1, c.length, largest() / (x.elements().length / c.length));
      Plain indices = c.indices(c.shapeWith(count));
      Plain values = rule.suited(Samples.of(c.random, x.type(), indices.shape(), 0.001));
      c.check(
          rule + " scatter",
          c.lazy(x).scatterAlongAxis(c.lazy(indices), c.lazy(values), rule.combiner, c.axis),
          c.byLines(
              x.type(),
              c.length,
              at -> {
                List<Number> line = c.line(x, at);
                List<Number> places = c.line(indices, at);
                List<Number> terms = c.line(values, at);
                Map<Integer, Number> totals = new HashMap<>();
                for (int i = 0; i < count; i++) {
                  totals.merge(
                      Math.floorMod(places.get(i).intValue(), c.length),
                      terms.get(i),
                      rule::combine);
                }
                totals.forEach((place, total) ->
                    line.set(
                        place, rule == Rule.FIRST ? total : rule.combine(line.get(place), total)));
                return line;
              }));
    });
  }

  @TestFactory
  Stream<DynamicTest> sorts() {
    return cases(c -> {
      Function<Comparator<Number>, Function<long[], List<Integer>>> order =
          by ->
              at ->
                  IntStream.range(0, c.length)
                      .boxed()
                      .sorted(Comparator.comparing(c.line(c.x, at)::get, by))
                      .toList();
      c.check(
          "argsort",
          c.lazy(c.x).argsort(c.axis),
          c.byLines(DType.I64, c.length, order.apply(Case::compare)::apply));
      Comparator<Number> total =
          c.x.type().isFloat() ? Comparator.comparingDouble(Number::doubleValue) : Case::compare;
      c.check(
          "sort",
          c.lazy(c.x).sort(c.axis),
          c.byLines(c.x.type(), c.length, at -> c.line(c.x, at).stream().sorted(total).toList()));
      int k = Math.min(c.length, c.any(0, 1, 10, c.length / 2));
      c.check(
          "argTopK",
          c.lazy(c.x).argTopK(k, c.axis),
          c.byLines(DType.I64, k, order.apply((a, b) -> Case.compare(b, a))::apply));
    });
  }

  @TestFactory
  Stream<DynamicTest> groupsAndSearches() {
    return cases(c -> {
      Rule rule = c.any(Rule.values());
      Plain values = rule.suited(Samples.of(c.random, DType.I32, c.x.shape(), 0.1));
      TreeMap<Number, Number> totals = new TreeMap<>(Case::compare);
      for (int i = 0; i < c.x.elements().length; i++) {
        totals.merge(c.x.elements()[i], values.elements()[i], rule::combine);
      }
      Groups groups = reduceByKey(c.lazy(c.x), c.lazy(values), rule.combiner);
      List<Number> keys = List.copyOf(totals.keySet());
      c.check("keys", groups.keys(), Case.vector(c.x.type(), keys));
      c.check(
          rule + " by key",
          groups.values(),
          Case.vector(rule.resultType(values.type()), List.copyOf(totals.values())));
      NdArray unique = c.lazy(c.x).unique();
      assertThat(unique.size()).isEqualTo(keys.size());
      Plain sought = Samples.of(c.random, c.x.type(), new long[] {300}, 0.3);
      Function<long[], Integer> found =
          at -> Collections.binarySearch(keys, sought.at(at), Case::compare);
      c.check(
          "searchsorted",
          unique.searchsorted(sought.toArray()),
          Plain.tabulate(DType.I64, sought.shape(), found.andThen(i -> i < 0 ? ~i : i)::apply));
      c.check(
          "searchsortedRight",
          unique.searchsortedRight(sought.toArray()),
          Plain.tabulate(DType.I64, sought.shape(), found.andThen(i -> i < 0 ? ~i : i + 1)::apply));
    });
  }

  @TestFactory
  Stream<DynamicTest> linkedLists() {
    return cases(c -> {
      int size = c.x.elements().length;
      Rule rule = c.any(Rule.values());
      Plain values = rule.suited(Samples.of(c.random, DType.I32, new long[] {size}, 0.1));
      List<Integer> nodes = new ArrayList<>(IntStream.range(0, size).boxed().toList());
      Collections.shuffle(nodes.subList(0, c.any(0, size, size)), c.random);
      int[] next = new int[size];
      int[] around = new int[size];
      Number[][] expected = new Number[6][size];
      int longest = c.any(1, 4, 300, 10 * size + 1);
      for (int from = 0, to; from < size; from = to) {
        to = Math.min(size, from + 1 + c.random.nextInt(longest));
        List<Integer> list = nodes.subList(from, to);
        List<Integer> turned = new ArrayList<>(list);
        Collections.rotate(turned, -list.indexOf(Collections.min(list)));
        Number whole =
            rule.fold(list.stream().map(i -> values.elements()[i]).toList(), values.type());
        Number ring =
            rule.fold(turned.stream().map(i -> values.elements()[i]).toList(), values.type());
        Number total = null;
        for (int rank = 0; rank < list.size(); rank++) {
          int node = list.get(rank);
          around[node] = list.get((rank + 1) % list.size());
          next[node] = rank + 1 < list.size() ? around[node] : -1;
          total = rule.combine(total, values.elements()[node]);
          List<Number> facts =
              List.of(rank, list.size() - 1 - rank, list.getLast(), total, whole, ring);
          Arrays.setAll(
              expected,
              fact -> {
                expected[fact][node] = facts.get(fact);
                return expected[fact];
              });
        }
      }
      NdArray successors = array(next).astype(c.any(DType.I32, DType.I64));
      List<NdArray> results =
          List.of(
              Pointers.rank(successors),
              Pointers.depths(successors),
              Pointers.roots(successors),
              Pointers.scan(successors, values.toArray(), rule.combiner),
              Pointers.reduce(successors, values.toArray(), rule.combiner),
              Pointers.reduceCycles(array(around), values.toArray(), rule.combiner));
      for (int fact = 0; fact < results.size(); fact++) {
        c.check(
            "list fact " + fact,
            results.get(fact),
            Case.vector(
                fact < 3 ? DType.I32 : rule.resultType(values.type()), List.of(expected[fact])));
      }
    });
  }

  @Test
  void badPointersAreErrorsAndNeverHang() {
    int[] ring = IntStream.range(0, 3000).map(i -> i < 10 ? -1 : i == 2999 ? 10 : i + 1).toArray();
    BiConsumer<NdArray, String> fails =
        (result, message) ->
            assertThatThrownBy(() -> Settings.withEngine(engine(), result::eval))
                .hasMessageContaining(message);
    fails.accept(Pointers.rank(array(ring)), "cycle where a list or tree must end at element 10 ");
    fails.accept(Pointers.roots(array(ring)), "cycle where a list or tree must end at element 10 ");
    fails.accept(Pointers.rank(array(-1, 1)), "cycle");
    fails.accept(Pointers.depths(array(1, 0)), "cycle");
    fails.accept(Pointers.rank(array(2, 2, -1)), "two nodes point to the node at element 2");
    fails.accept(Pointers.rank(array(1, 7, -1)), "7 is no node among 3 at element 1");
    fails.accept(Pointers.roots(array(1L << 32, 0L)), "4294967296 is no node among 2");
    fails.accept(Pointers.cycles(array(1, -1)), "-1 is no node");
  }

  @Test
  void loopsCarrySeveralArrays() {
    List<NdArray> last =
        iterate(arange(1, 2001), zeros(DType.I32, 2000))
            .until(state -> state.getFirst().eq(1).all())
            .applyAll(state -> {
              NdArray n = state.get(0);
              return List.of(
                  where(n.eq(1), n, where(n.rem(2).eq(0), n.floorDiv(2), n.times(3).plus(1))),
                  state.get(1).plus(n.ne(1)));
            });
    Settings.withEngine(engine(), last.get(1)::eval);
    assertThat(last.get(1).getLong(26)).isEqualTo(111);
    assertThat(last.get(0)).isEqualTo(ones(DType.I64, 2000));
  }
}

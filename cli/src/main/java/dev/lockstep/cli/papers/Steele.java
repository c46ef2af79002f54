package dev.lockstep.cli.papers;

import dev.lockstep.Combiner;
import dev.lockstep.Connectivity;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.cluster.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The examples of Steele's lecture. */
final class Steele {
  private static final int[] REGIONS = {
    0, 0, 2, 2, 2, 5, 5, 5, 8, 0, 0, 2, 2, 2, 2, 5, 8, 8, 0, 19, 2, 2, 2, 23, 8, 8, 19, 19, 19, 19,
        23, 23,
    8, 19, 19, 19, 19, 19, 23, 23, 8, 19, 19, 19, 19, 23, 23, 23, 8, 49, 49, 19, 19, 23, 23, 23, 49,
        49, 49, 49, 60, 60, 60, 60
  };

  private final List<Figure> figures = new ArrayList<>();

  private Steele() {}

  static List<Figure> figures() {
    Steele steele = new Steele();
    steele.basics();
    steele.products();
    steele.regions();
    return steele.figures;
  }

  private void values(String name, NdArray printed, String machine, Supplier<NdArray> program) {
    figures.add(
        Figure.ofData(name, printed, Simulation.of(machine).run(() -> program.get().eval())));
  }

  private void basics() {
    NdArray a = Lockstep.array(3, 1, 4, 5, 2, 1, 3, 2);
    NdArray b = Lockstep.array(6, 2, 1, 3, 0, 1, 1, 5);
    values("masked add: mask", Lockstep.array(0, 0, 1, 1, 1, 0, 1, 0), "ring:8", () -> a.gt(b));
    values(
        "masked add: C",
        Lockstep.array(0, 0, 5, 8, 2, 0, 4, 0),
        "ring:8",
        () -> Lockstep.where(a.gt(b), a.plus(b), 0));
    NdArray row = Lockstep.array(3, 6, 2, 5, 3, 4, 9, 2);
    NdArray first =
        Lockstep.concatenate(List.of(row.expandDims(0), Lockstep.zeros(DType.I32, 7, 8)), 0).eval();
    Function<String, Trial> spread =
        way -> Trial.on("mesh:64,layout=8x8,route=" + way, first.plus(first.get(0)));
    figures.add(
        Figure.of("spread by neighbours: steps", 7, spread.apply("chain"), Events::messages));
    figures.add(Figure.of("spread by copy-scan: steps", 3, spread.apply("tree"), Events::messages));
    // Each word that arrives is added to the receiver's own.
    Function<Events, Object> additions = events -> events.total().words();
    Trial sum = Trial.on("hypercube:8,reduce=doubling", a.sum());
    figures.add(Figure.of("sum of 8: steps", 3, sum, Events::messages));
    figures.add(Figure.of("sum of 8: additions", 7, sum, additions));
    Trial prefix = Trial.on("hypercube:8,reduce=doubling", a.cumsum());
    figures.add(Figure.of("sum-prefix of 8: steps", 3, prefix, Events::messages));
    figures.add(
        Figure.of("sum-prefix of 8: additions", 17, prefix, additions)
            .printedAs(16, "the print is one short"));
    NdArray last = Lockstep.array(1, 2, 3, 4, 5, 6, 7, 7);
    NdArray ends =
        Lockstep.iterate(last)
            .until(state -> state.getFirst().eq(7).all())
            .apply(next -> next.take(next));
    figures.add(
        Figure.of(
            "pointer doubling, 8 nodes: steps",
            3,
            Trial.on("hypercube:8,lookup=get", ends),
            events -> events.only("get").collectives()));
  }

  private void products() {
    Supplier<NdArray> product =
        () -> Trial.data(DType.I64, 4, 4).matmul(Trial.data(DType.I64, 4, 4));
    Trial cube =
        Trial.on(
            "hypercube:64,product=cube,route=tree,reduce=doubling,embedding=binary", product.get());
    figures.add(
        Figure.of(
            "cube product, n=4: steps of the spreads",
            4,
            cube,
            events -> events.only("multicast").messages()));
    figures.add(
        Figure.of(
            "cube product: multiplies", 1, cube, events -> events.calls("product").operations()));
    figures.add(
        Figure.of(
            "cube product: steps of the reduction",
            2,
            cube,
            events -> events.only("reduce").messages()));
    Trial cannon = Trial.on("torus:16,product=cannon", product.get());
    // Boxes of the left matrix and the right arrive in turn, and the depth is the last axis of the
    // left.
    Function<Events, List<String>> met =
        events -> {
          List<String> boxes = events.only("shift").all().getFirst().arrivals();
          return IntStream.range(0, boxes.size() / 2)
              .mapToObj(turn -> boxes.get(2 * turn).replaceAll(".*:(\\d+)]", "$1"))
              .toList();
        };
    figures.add(Figure.of("Cannon, n=4: steps", 4, cannon, events -> met.apply(events).size()));
    figures.add(
        Figure.of(
            "Cannon: the top left meets",
            "2 3 4 1",
            cannon,
            events -> String.join(" ", met.apply(events))));
  }

  private void regions() {
    NdArray printed = Lockstep.array(REGIONS).reshape(8, 8);
    NdArray colours = Lockstep.where(printed.eq(19), 5, printed).plus(1).eval();
    NdArray labels =
        Simulation.of("ring:8")
            .run(() -> Images.label(colours, Connectivity.FACES).flatten().minus(1).eval());
    NdArray least =
        Lockstep.full(DType.I64, REGIONS.length, 8)
            .scatter(labels, Lockstep.arange(REGIONS.length), Combiner.MIN);
    values("regions: labels", Lockstep.array(0, 2, 5, 8, 19, 23, 49, 60), "ring:8", () -> least);
    values(
        "regions: sizes",
        Lockstep.array(5, 10, 4, 8, 16, 11, 6, 4),
        "ring:8",
        () -> Lockstep.bincount(labels));
    figures.add(
        Figure.ofData(
                "regions: pixels as in the figure",
                64,
                least.take(labels).eq(printed.flatten()).sum())
            .noting("with one misprinted label mended"));
    NdArray inside = Lockstep.array(3, 7, 12, 16, 24, 27, 31, 34, 35, 36, 39, 43, 46, 47, 57, 58);
    NdArray found =
        Simulation.of("mesh:64")
            .run(() -> Images.boundaries(colours, Connectivity.FACES).not().flatnonzero().eval());
    figures.add(
        Figure.ofData(
            "regions: inner pixels as in the figure",
            inside.size(),
            found.size() == inside.size() ? found.eq(inside).sum() : "other ones"));
  }
}

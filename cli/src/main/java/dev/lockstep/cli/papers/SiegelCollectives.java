package dev.lockstep.cli.papers;

import dev.lockstep.Combiner;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Siegel's sections 5, 6, 7.2 and 8, on a network that takes one step for any permutation. */
final class SiegelCollectives {
  private final List<Figure> figures = new ArrayList<>();

  private SiegelCollectives() {}

  static List<Figure> figures() {
    SiegelCollectives siegel = new SiegelCollectives();
    siegel.doubling();
    siegel.matrices();
    siegel.processorCounts();
    siegel.quadraticForms();
    return siegel.figures;
  }

  private static NdArray data(long... shape) {
    return Trial.data(DType.I64, shape);
  }

  private void transfers(String name, int printed, String machine, NdArray... results) {
    figures.add(
        Figure.of(name, printed, Trial.on("crossbar:" + machine, results), Events::transfers));
  }

  private void doubling() {
    NdArray eight = data(8);
    transfers("5.2 sum, 8 PEs: transfers", 3, "8,reduce=doubling", eight.sum());
    transfers("5.2 sum to all: transfers", 3, "8,reduce=doubling", eight.minus(eight.sum()));
    transfers("5.6 prefix: transfers", 3, "8,reduce=doubling", eight.cumsum());
    NdArray sixteen = data(16);
    transfers(
        "5.3 min and max apart: transfers", 6, "8,reduce=doubling", sixteen.min(), sixteen.max());
    transfers(
        "5.3 min and max together: transfers", 3, "8,reduce=halving", sixteen.min(), sixteen.max());
    histogram(16, 4, "doubling", 16);
    histogram(16, 4, "halving", 5);
    histogram(1024, 256, "doubling", 2560);
    figures.add(figures.removeLast().derived());
    histogram(1024, 256, "halving", 257);
    figures.add(figures.removeLast().derived());
    transfers(
        "5.5 p-recursive doubling, K=6: transfers",
        5,
        "4,reduce=halving,layout=stripes",
        data(1024, 6).sum(0));
  }

  private void histogram(int processors, int bins, String way, int printed) {
    NdArray counts =
        Lockstep.zeros(DType.I64, bins)
            .scatter(data(4L * processors).rem(bins), Lockstep.scalar(1L), Combiner.SUM);
    transfers(
        "5.4 %d bins, %d PEs, %s: transfers"
            .formatted(bins, processors, way.equals("halving") ? "overlapped" : "one by one"),
        printed,
        processors + ",reduce=" + way,
        counts);
  }

  private void matrices() {
    Trial transpose = Trial.on("crossbar:4,layout=stripes,route=rotations", data(4, 4).transpose());
    figures.add(Figure.of("6.2 transpose, M=4: steps", 3, transpose, Events::messages));
    figures.add(
        Figure.of("6.2 transpose, M=4: elements", 12, transpose, events -> events.total().words()));
    Trial product =
        Trial.on(
            "crossbar:16,layout=squares,product=broadcast,route=direct",
            data(64, 64).matmul(data(64, 64)));
    figures.add(
        Figure.of("6.3 product, M=64, N=16: transfers", 1536, product, Events::transfers)
            .noting("2(sqrt N - 1) M^2 / N"));
    figures.add(
        Figure.of("6.3 product: multiply-adds", 16_384, product, Events::operations)
            .noting("M^3 / N"));
    NdArray terms = data(16, 16).times(data(16));
    figures.add(
        Figure.of(
            "6.4 matrix-vector, M=N=16: multiplies",
            16,
            Trial.on("crossbar:16,layout=stripes", terms),
            Events::operations));
    figures.add(
        Figure.of(
            "6.4 matrix-vector: adds",
            15,
            Trial.on("crossbar:16,layout=stripes", terms.sum(1)),
            Events::operations));
  }

  private void processorCounts() {
    // A step of recursive doubling, with its addition, takes ten additions' time.
    String costs = ",reduce=doubling,costs=0/0/0/9/0/1";
    NdArray values = data(1 << 14);
    int[] printed = {198, 144, 122, 116, 118, 124, 132, 141};
    for (int i = 0; i < printed.length; i++) {
      int processors = 128 << i;
      // The paper starts each local sum from zero, which is one addition more.
      Figure time =
          Figure.of(
              "7.2 Fig. 18, %d PEs: time".formatted(processors),
              printed[i],
              Trial.on("crossbar:" + processors + costs, values.sum()),
              events -> events.total().nanos() + 1);
      figures.add(i == 0 ? time.printedAs(148, "the print is wrong: 128 + 70") : time);
    }
    Trial free = Trial.on("crossbar:16384,processors=best" + costs, values.sum());
    figures.add(
        Figure.of("7.2 the best number of PEs", 1024, free, events -> events.total().words() + 1));
  }

  private void quadraticForms() {
    int vectors = 80;
    int processors = 64;
    Function<String, Trial> forms =
        machine -> {
          NdArray s = Trial.data(DType.F64, vectors, 16);
          return Trial.on(machine, Lockstep.vecdot(s.matmul(Trial.data(DType.F64, 16, 16)), s));
        };
    Trial serial = forms.apply("hypercube:1");
    Trial hybrid = forms.apply("hypercube:" + processors + ",forms=hybrid");
    figures.add(
        Figure.of(
            "8 hybrid forms: uncoupled + coupled",
            "64+16",
            side -> {
              double each =
                  vectors
                      * side.apply(hybrid).calls("product").operations()
                      / side.apply(serial).calls("product").operations();
              return ((long) each) * processors + "+" + Math.round(each % 1 * processors);
            }));
  }
}

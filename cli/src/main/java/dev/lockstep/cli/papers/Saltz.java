package dev.lockstep.cli.papers;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.SparseMatrix;
import dev.lockstep.sparse.Meshes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Saltz's router cycles, where a processor here is a node of 32 there. Each count is of fetches by
 * indices that are data, and its prediction is for the same pattern written as shifts.
 */
final class Saltz {
  private static final int PER_NODE = 32;

  private final List<Figure> figures = new ArrayList<>();

  private Saltz() {}

  static List<Figure> figures() {
    Saltz saltz = new Saltz();
    saltz.fetches();
    saltz.mesh("2-D", 128, 128, "16x32,embedding=gray2d", 4);
    saltz.mesh("2-D", 128, 256, "16x32,embedding=gray2d", 4);
    saltz.mesh("2-D", 256, 256, "16x32,embedding=gray2d", 8);
    saltz.mesh("2-D", 256, 512, "16x32,embedding=gray2d", 8);
    saltz.printedAs(58, "the authors suspect their compiler");
    saltz.mesh("1-D", 128, 128, "128x4,embedding=gray", 33);
    saltz.mesh("1-D", 128, 256, "128x4,embedding=gray", 65);
    saltz.printedAs(67, "the paper does not say how ties are broken");
    saltz.mesh("1-D", 256, 256, "256x2,embedding=gray", 129);
    saltz.printedAs(133, "likewise");
    saltz.storage();
    return saltz.figures;
  }

  private void printedAs(int value, String why) {
    figures.add(figures.removeLast().printedAs(value, why));
  }

  /** The shifts go side by side. */
  private void cycles(
      String name, int printed, String machine, List<NdArray> byShifts, NdArray byIndices) {
    Events counted =
        Trial.on(machine + ",lookup=compiled-get", byIndices).counted().only("compiled-get");
    Events predicted =
        byShifts.stream()
            .map(each -> Trial.on(machine + ",route=direct", each).predicted())
            .max(Comparator.comparingLong(events -> events.total().cycles()))
            .orElseThrow();
    figures.add(
        Figure.of(
            name + ": cycles",
            printed,
            new Trial(predicted, counted),
            events -> events.total().cycles()));
  }

  private void fetches() {
    int size = 1 << 16;
    NdArray x = Trial.data(DType.I32, size);
    for (int k = 0; k < 16; k++) {
      int fetcher = (1 << k) - 1;
      int[] sources = IntStream.range(0, size).map(own -> own == fetcher ? 0 : own).toArray();
      NdArray moved =
          Lockstep.concatenate(
              List.of(x.get(Slice.to(fetcher)), x.get(Slice.to(1)), x.get(Slice.from(fetcher + 1))),
              0);
      cycles(
          "Table 1, %d fetches from 0".formatted(fetcher),
          Math.max(0, k - 5),
          "hypercube:" + size / PER_NODE + ",embedding=binary",
          List.of(moved),
          x.take(Lockstep.wrap(sources)));
    }
  }

  /** Each point reads its four neighbours, or itself at an edge. */
  private void mesh(String mapping, int rows, int columns, String layout, int cycles) {
    NdArray x = Trial.data(DType.I32, rows, columns);
    NdArray points = Lockstep.arange(x.size()).astype(DType.I32).reshape(rows, columns);
    NdArray sources =
        Lockstep.concatenate(List.of(neighbours(points, 0), neighbours(points, 1)), 2).eval();
    // Flattening a stored array would store it in a line, and not in the grid's blocks.
    NdArray fetched = x.plus(1).flatten().take(sources);
    // In 2-D each axis has links of its own, and a halo for both would carry corners too.
    List<NdArray> axes = List.of(neighbours(x, 0), neighbours(x, 1));
    cycles(
        "Tables 2 and 6, %s, %dx%d".formatted(mapping, rows, columns),
        cycles,
        "hypercube:512,layout=" + layout,
        mapping.equals("2-D") ? axes : List.of(Lockstep.concatenate(axes, 2)),
        fetched);
  }

  private static NdArray neighbours(NdArray x, int axis) {
    return Lockstep.stack(
        List.of(x.shift(-1, axis, Border.NEAREST), x.shift(1, axis, Border.NEAREST)), 2);
  }

  private void storage() {
    SparseMatrix small =
        SparseMatrix.ofDense(
            Lockstep.array(1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1).reshape(4, 4));
    figures.add(Figure.ofData("Fig. 2: ja", "1 3 2 4 2 3 1 4", small.columns().plus(1)));
    NdArray product =
        Meshes.rewired(64, 4, 0, 0)
            .prepared(SparseMatrix.Layout.REDUCTION)
            .matmul(Trial.data(DType.F64, 64 * 64));
    figures.add(
        Figure.of(
            "6.4 rows on a node, 64x64",
            8,
            Trial.on("hypercube:512,layout=stripes", product),
            events -> events.calls("map").elements()));
  }
}

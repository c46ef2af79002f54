package dev.lockstep.bench;

import static dev.lockstep.Lockstep.*;

import dev.lockstep.Border;
import dev.lockstep.Combiner;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Window;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Everyday programs, as a newcomer writes them from the manual. {@code programs.py} has their
 * peers.
 */
final class Programs {
  private static final int[] EAST = {0, 1, 0, -1, 0, 1, -1, -1, 1};
  private static final int[] NORTH = {0, 0, 1, 0, -1, 1, 1, -1, -1};

  private Programs() {}

  static Workload named(String name) {
    return switch (name) {
      case "k_means" -> Workload.eager(x -> kMeans(x.get(0), x.get(1)), "points", "start");
      case "asian_option" -> Workload.eager(x -> asianOption(x.get(0)), "normals");
      case "n_body" -> Workload.eager(x -> accelerations(x.get(0), x.get(1)), "places", "masses");
      case "page_rank" -> Workload.eager(x -> pageRank(x.get(0), x.get(1)), "sources", "targets");
      case "lattice_boltzmann" ->
          Workload.eager(x -> iterate(x.get(0)).times(10).apply(Programs::flow), "start");
      case "colour_edges" -> Workload.eager(x -> edges(x.get(0)), "photo");
      case "rolling_scores" -> Workload.eager(x -> scores(x.get(0)), "table");
      case "diffusion_3d" ->
          Workload.eager(
              x ->
                  iterate(x.get(0))
                      .times(10)
                      .apply(u -> u.plus(Images.laplace(u, Border.NEAREST).times(0.1))),
              "start");
      case "network" -> Workload.eager(Programs::network, "x", "first", "second", "third");
      case "group_by" -> Workload.eager(x -> meansByKey(x.get(0), x.get(1)), "keys", "values");
      default -> throw new IllegalArgumentException("Lockstep has no workload named " + name);
    };
  }

  private static NdArray kMeans(NdArray points, NdArray start) {
    return iterate(start)
        .times(10)
        .apply(centres -> {
          NdArray nearest = square(points.expandDims(1).minus(centres)).sum(2).argmin(1);
          NdArray sums = zeros(centres.shape()).scatter(nearest, points, Combiner.SUM, 0);
          return sums.div(bincount(nearest, centres.shape(0)).expandDims(1));
        });
  }

  private static NdArray asianOption(NdArray normals) {
    NdArray prices = exp(normals.times(0.02).plus(0.0003).cumsum(1)).times(100);
    return maximum(prices.mean(1).minus(100), scalar(0)).mean().reshape(1);
  }

  private static NdArray accelerations(NdArray places, NdArray masses) {
    NdArray apart = places.minus(places.expandDims(1));
    NdArray squares = square(apart).sum(2).plus(0.01);
    return apart.times(masses.div(squares.times(sqrt(squares))).expandDims(2)).sum(1);
  }

  /** There are ten links for each page. */
  private static NdArray pageRank(NdArray sources, NdArray targets) {
    long pages = sources.size() / 10;
    NdArray degrees = maximum(bincount(sources, pages), scalar(1));
    return iterate(full(1.0 / pages, pages))
        .times(10)
        .apply(ranks ->
            bincount(targets, ranks.div(degrees).take(sources), pages)
                .times(0.85)
                .plus(0.15 / pages));
  }

  private static NdArray flow(NdArray f) {
    NdArray cx = array(EAST).reshape(9, 1, 1);
    NdArray cy = array(NORTH).reshape(9, 1, 1);
    NdArray weights = array(16, 4, 4, 4, 4, 1, 1, 1, 1).div(36).reshape(9, 1, 1);
    NdArray density = f.sum(0);
    NdArray u = f.times(cx).sum(0).div(density);
    NdArray v = f.times(cy).sum(0).div(density);
    NdArray along = u.times(cx).plus(v.times(cy)).times(3);
    NdArray settled =
        density
            .times(weights)
            .times(
                along
                    .plus(1)
                    .plus(square(along).div(2))
                    .minus(square(u).plus(square(v)).times(1.5)));
    NdArray collided = f.plus(settled.minus(f).times(1.2));
    return stack(
        IntStream.range(0, 9)
            .mapToObj(i -> collided.get(Integer.toString(i)).roll(NORTH[i], 0).roll(EAST[i], 1))
            .toArray(NdArray[]::new));
  }

  private static NdArray edges(NdArray photo) {
    NdArray grey = photo.astype(DType.F32).times(array(0.299f, 0.587f, 0.114f)).sum(2);
    NdArray strength =
        hypot(Images.sobel(grey, 0, Border.NEAREST), Images.sobel(grey, 1, Border.NEAREST));
    return where(strength.gt(300), 255, 0).astype(DType.U8);
  }

  private static NdArray scores(NdArray table) {
    Window recent = table.window(50, 1);
    return table.get("49:").minus(recent.mean()).div(recent.std());
  }

  private static NdArray network(List<NdArray> x) {
    NdArray hidden = maximum(x.get(0).matmul(x.get(1)), scalar(0));
    return Workload.softmax(tanh(hidden.matmul(x.get(2))).matmul(x.get(3)));
  }

  private static NdArray meansByKey(NdArray keys, NdArray values) {
    return reduceByKey(keys, values, Combiner.SUM).values().div(keys.uniqueCounts().values());
  }
}

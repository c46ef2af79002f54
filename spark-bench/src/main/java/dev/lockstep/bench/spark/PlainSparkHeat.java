package dev.lockstep.bench.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import scala.Tuple2;

/**
 * Heat steps as a Spark user would write them: a block of rows for each core, and a halo exchange
 * for each step.
 */
final class PlainSparkHeat {
  private PlainSparkHeat() {}

  /** Gives the last state, which is cached. Beyond an edge is the edge's own value. */
  static JavaPairRDD<Integer, float[]> run(
      JavaPairRDD<Integer, float[]> first, int width, int steps) {
    int blocks = first.getNumPartitions();
    JavaPairRDD<Integer, float[]> state = first;
    for (int step = 0; step < steps; step++) {
      JavaPairRDD<Integer, Tuple2<Integer, float[]>> edges =
          state
              .flatMapToPair(block -> edges(block._1(), block._2(), width, blocks))
              .partitionBy(new HashPartitioner(blocks));
      JavaPairRDD<Integer, float[]> next =
          JavaPairRDD.fromJavaRDD(
              state.zipPartitions(edges, (own, halo) -> stepped(own, halo, width)));
      next.rdd().localCheckpoint();
      var _ = next.count();
      if (step > 0) {
        state.unpersist(false);
      }
      state = next;
    }
    return state;
  }

  private static Iterator<Tuple2<Integer, Tuple2<Integer, float[]>>> edges(
      int block, float[] cells, int width, int blocks) {
    List<Tuple2<Integer, Tuple2<Integer, float[]>>> edges = new ArrayList<>();
    if (block > 0) {
      edges.add(new Tuple2<>(block - 1, new Tuple2<>(block, Arrays.copyOf(cells, width))));
    }
    if (block < blocks - 1) {
      edges.add(
          new Tuple2<>(
              block + 1,
              new Tuple2<>(block, Arrays.copyOfRange(cells, cells.length - width, cells.length))));
    }
    return edges.iterator();
  }

  private static Iterator<Tuple2<Integer, float[]>> stepped(
      Iterator<Tuple2<Integer, float[]>> own,
      Iterator<Tuple2<Integer, Tuple2<Integer, float[]>>> halo,
      int width) {
    Map<Integer, float[]> rows = new HashMap<>();
    halo.forEachRemaining(edge -> rows.put(edge._2()._1(), edge._2()._2()));
    List<Tuple2<Integer, float[]>> result = new ArrayList<>();
    own.forEachRemaining(block -> {
      float[] u = block._2();
      float[] next = new float[u.length];
      for (int at = 0; at < u.length; at += width) {
        float[] above = at > 0 ? u : rows.getOrDefault(block._1() - 1, u);
        boolean isLast = at + width == u.length;
        float[] below = isLast ? rows.get(block._1() + 1) : null;
        row(
            u,
            at,
            above,
            Math.max(0, at - width),
            below == null ? u : below,
            below != null ? 0 : isLast ? at : at + width,
            next,
            width);
      }
      result.add(new Tuple2<>(block._1(), next));
    });
    return result.iterator();
  }

  private static void row(
      float[] u, int at, float[] above, int up, float[] below, int down, float[] next, int width) {
    for (int x = 1; x < width - 1; x++) {
      next[at + x] =
          u[at + x]
              + 0.2f
                  * (above[up + x]
                      + below[down + x]
                      + u[at + x - 1]
                      + u[at + x + 1]
                      - 4 * u[at + x]);
    }
    for (int x : new int[] {0, width - 1}) {
      next[at + x] =
          u[at + x]
              + 0.2f
                  * (above[up + x]
                      + below[down + x]
                      + u[at + Math.max(0, x - 1)]
                      + u[at + Math.min(width - 1, x + 1)]
                      - 4 * u[at + x]);
    }
  }
}

package dev.lockstep.sparse;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A graph's points, divided into parts of nearly equal work, none of them empty. The graph is a
 * square matrix, in which an entry joins two points both ways; its values and its diagonal do not
 * count. A point's work is its number of neighbours, as in Saltz's paper, unless a vector gives it.
 * If there is no work at all, the points count equally. The same input gives the same parts.
 */
public final class Partition {
  private final NdArray parts;
  private final int count;
  private final long cut;
  private final double balance;

  private Partition(Adjacency graph, Work work, List<int[]> pieces) {
    int[] labels = new int[graph.size()];
    for (int part = 0; part < pieces.size(); part++) {
      for (int point : pieces.get(part)) {
        labels[point] = part;
      }
    }
    DoubleSummaryStatistics loads = pieces.stream().mapToDouble(work::sum).summaryStatistics();
    this.parts = Lockstep.wrap(labels);
    this.count = pieces.size();
    this.cut = graph.cut(labels);
    this.balance = loads.getMax() / loads.getAverage();
  }

  /**
   * Saltz's jagged partitioning: strips along the first coordinate, each cut into chunks along the
   * second. A part's number is {@code strip * chunks + chunk}.
   *
   * @param coordinates a row for each point
   */
  public static Partition jagged(SparseMatrix graph, NdArray coordinates, int strips, int chunks) {
    Adjacency links = Adjacency.of(graph);
    return byStrips(links, coordinates, strips, chunks, Work.ofNeighbours(links));
  }

  public static Partition jagged(
      SparseMatrix graph, NdArray coordinates, int strips, int chunks, NdArray work) {
    Adjacency links = Adjacency.of(graph);
    return byStrips(links, coordinates, strips, chunks, Work.of(work, links.size()));
  }

  /**
   * Binary dissection, which cuts each piece across its longest side.
   *
   * @param coordinates a row for each point, with any number of columns
   */
  public static Partition dissection(SparseMatrix graph, NdArray coordinates, int parts) {
    Adjacency links = Adjacency.of(graph);
    return byDissection(links, coordinates, parts, Work.ofNeighbours(links));
  }

  public static Partition dissection(
      SparseMatrix graph, NdArray coordinates, int parts, NdArray work) {
    Adjacency links = Adjacency.of(graph);
    return byDissection(links, coordinates, parts, Work.of(work, links.size()));
  }

  /**
   * From the edges alone, by recursive bisection between breadth-first levels. It gives up a little
   * balance for a smaller cut.
   */
  public static Partition ofGraph(SparseMatrix graph, int parts) {
    Adjacency links = Adjacency.of(graph);
    return byLevels(links, parts, Work.ofNeighbours(links));
  }

  public static Partition ofGraph(SparseMatrix graph, int parts, NdArray work) {
    Adjacency links = Adjacency.of(graph);
    return byLevels(links, parts, Work.of(work, links.size()));
  }

  private static Partition byStrips(
      Adjacency graph, NdArray coordinates, int strips, int chunks, Work work) {
    if (strips < 1 || chunks < 1) {
      throw new IllegalArgumentException(
          "partition: the strips and the chunks must be 1 or more, not %d and %d"
              .formatted(strips, chunks));
    }
    requireParts(graph, (long) strips * chunks);
    return new Partition(
        graph, work, new Geometry(coordinates, graph.size()).jagged(work, strips, chunks));
  }

  private static Partition byDissection(
      Adjacency graph, NdArray coordinates, int parts, Work work) {
    requireParts(graph, parts);
    return new Partition(
        graph, work, new Geometry(coordinates, graph.size()).dissection(work, parts));
  }

  private static Partition byLevels(Adjacency graph, int parts, Work work) {
    requireParts(graph, parts);
    int[] points = IntStream.range(0, graph.size()).toArray();
    return new Partition(graph, work, new LevelBisector(graph, work).divide(points, parts));
  }

  private static void requireParts(Adjacency graph, long parts) {
    if (parts < 1 || parts > graph.size()) {
      throw new IllegalArgumentException(
          "partition: the parts must number from 1 to the %d points, not %d"
              .formatted(graph.size(), parts));
    }
  }

  /** Each point's part, from 0, as I32. */
  public NdArray parts() {
    return parts;
  }

  /** How many parts there are. */
  public int count() {
    return count;
  }

  /** How many pairs of neighbours are in different parts. */
  public long cut() {
    return cut;
  }

  /** The heaviest part's work over the mean, so 1 at best. */
  public double balance() {
    return balance;
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%d parts, cut %d, balance %.3f", count, cut, balance);
  }
}

package dev.lockstep.cluster.cost;

import dev.lockstep.cluster.layout.Grid;
import java.io.Serializable;

/** How the nodes of a machine are linked. */
public sealed interface Network extends Serializable {
  int MOST_NODES = 1 << 16;

  /** From a name and a count, which for a mesh or a torus may be rows and columns. */
  static Network of(String name, String size) {
    Grid given = Grid.parse(size);
    long count = given != null ? given.size() : size.matches("\\d{1,9}") ? Long.parseLong(size) : 0;
    if (count < 1 || count > MOST_NODES) {
      throw new IllegalArgumentException(
          "a machine has 1 to %d processors, not '%s'".formatted(MOST_NODES, size));
    }
    if (given != null && !name.equals("mesh") && !name.equals("torus")) {
      throw new IllegalArgumentException(
          "only a mesh or a torus has rows and columns, and not a " + name);
    }
    int nodes = (int) count;
    if (name.equals("hypercube") && Integer.bitCount(nodes) != 1) {
      throw new IllegalArgumentException(
          "a hypercube's processors are a power of two, and not " + size);
    }
    return switch (name) {
      case "ring" -> new Mesh(new Grid(1, nodes), true);
      case "mesh", "torus" ->
          new Mesh(given != null ? given : Grid.squarest(nodes), name.equals("torus"));
      case "hypercube" -> new Hypercube(nodes);
      case "crossbar" -> new Crossbar(nodes);
      default ->
          throw new IllegalArgumentException(
              "a network is a ring, mesh, torus, hypercube or crossbar, not '%s'".formatted(name));
    };
  }

  int nodes();

  /** In links. */
  int distance(int from, int to);

  /** A bit for each of a node's ports that leads nearer. */
  int ports(int from, int to);

  /** The node at the other end of a port. */
  int across(int from, int port, int to);

  /** All its nodes send in one direction at a time. A ring is a torus of one row. */
  record Mesh(Grid grid, boolean wraps) implements Network {
    @Override
    public int nodes() {
      return (int) grid.size();
    }

    int down(int from, int to) {
      return offset(from / grid.columns(), to / grid.columns(), grid.rows());
    }

    int right(int from, int to) {
      return offset(from % grid.columns(), to % grid.columns(), grid.columns());
    }

    private int offset(int from, int to, int extent) {
      int forwards = Math.floorMod(to - from, extent);
      return !wraps ? to - from : 2 * forwards <= extent ? forwards : forwards - extent;
    }

    @Override
    public int distance(int from, int to) {
      return Math.abs(down(from, to)) + Math.abs(right(from, to));
    }

    @Override
    public int ports(int from, int to) {
      int down = down(from, to);
      int right = right(from, to);
      return (right > 0 ? 1 : right < 0 ? 2 : 0) | (down > 0 ? 4 : down < 0 ? 8 : 0);
    }

    @Override
    public int across(int from, int port, int to) {
      int step = port % 2 == 0 ? 1 : -1;
      int row = Math.floorMod(from / grid.columns() + (port < 2 ? 0 : step), grid.rows());
      return row * grid.columns()
          + Math.floorMod(from % grid.columns() + (port < 2 ? step : 0), grid.columns());
    }

    @Override
    public String toString() {
      return wraps && grid.rows() == 1
          ? "ring of " + nodes()
          : (wraps ? "torus of " : "mesh of ") + grid;
    }
  }

  record Hypercube(int nodes) implements Network {
    @Override
    public int distance(int from, int to) {
      return Integer.bitCount(from ^ to);
    }

    @Override
    public int ports(int from, int to) {
      return from ^ to;
    }

    @Override
    public int across(int from, int port, int to) {
      return from ^ (1 << port);
    }

    @Override
    public String toString() {
      return "hypercube of " + nodes;
    }
  }

  /** Any permutation takes one step, as Siegel assumes where he names no network. */
  record Crossbar(int nodes) implements Network {
    @Override
    public int distance(int from, int to) {
      return from == to ? 0 : 1;
    }

    @Override
    public int ports(int from, int to) {
      return distance(from, to);
    }

    @Override
    public int across(int from, int port, int to) {
      return to;
    }

    @Override
    public String toString() {
      return "crossbar of " + nodes;
    }
  }
}

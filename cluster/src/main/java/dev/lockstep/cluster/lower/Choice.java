package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.layout.Grid;
import java.util.List;
import java.util.Locale;

/**
 * Something that the cost model chooses, unless a user forces it. The first value is the usual one.
 */
public enum Choice {
  /** Or rows and columns, as in {@code 4x16}. */
  LAYOUT(
      "squares",
      "stripes",
      "rectangles",
      "partitioned",
      "hybrid",
      "cyclic",
      "columns",
      "replicated"),
  WINDOW("halo", "split", "intersect", "prefix", "commutative", "sequential"),
  /** How many turns of a loop one exchange serves. Any count up to 64 can be forced. */
  HALO("1", "2", "4", "8", "16"),
  PRODUCT("broadcast", "cannon", "cube", "depth"),
  LOOKUP("replicate", "compiled-gather", "compiled-get", "get"),
  EMBEDDING("binary", "gray", "gray2d"),
  /** This and the next are chosen anew for each collective. */
  ROUTE("direct", "forward", "tree", "chain", "rotations"),
  REDUCE("doubling", "halving", "direct", "exchange");

  final List<String> values;

  Choice(String... values) {
    this.values = List.of(values);
  }

  boolean allows(String value) {
    return values.contains(value)
        || (this == LAYOUT && Grid.parse(value) != null)
        || (this == HALO && value.matches("[1-9]|[1-5]\\d|6[0-4]"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

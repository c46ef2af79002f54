package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Routine;
import dev.lockstep.scalar.ScalarType;

/**
 * Linked structures in a vector of integers, in which each node holds the index of the next and -1
 * marks an end. A vector may hold any number of lists, trees or cycles. A cycle where an end is
 * needed is an error, and so are two nodes with one successor outside a tree.
 */
public final class Pointers {
  private Pointers() {}

  /**
   * The root of each node's tree, or the end of its list, as i32. A root may also point to itself.
   */
  public static NdArray roots(NdArray parents) {
    return toRoots("roots", parents).nodes();
  }

  /** How many links each node is from its root, or from the end of its list, as i32. */
  public static NdArray depths(NdArray parents) {
    return toRoots("depths", parents).distances();
  }

  /** Each node's distance from the head of its list, as i32. */
  public static NdArray rank(NdArray successors) {
    return places("rank", successors).astype(DType.I32);
  }

  /** For each node, the combination of the values from the head of its list up to its own. */
  public static NdArray scan(NdArray successors, NdArray values, Combiner combiner) {
    Rows rows = Rows.of(places("scan", successors));
    return rows.scanned("scan", values, combiner, rows.own());
  }

  /** For each node, the combination of all its list's values, from the head on. */
  public static NdArray reduce(NdArray successors, NdArray values, Combiner combiner) {
    Rows rows = Rows.of(places("reduce", successors));
    return rows.scanned("reduce", values, combiner, rows.last());
  }

  /** Where every node is on a cycle: the least node of each one's cycle, as i32. */
  public static NdArray cycles(NdArray successors) {
    NdArray own = asInts("cycles", successors, 0);
    return Routines.call(
        Routine.Name.LABEL_CYCLES, own, own.extents(), ScalarType.I32, Doubling::labelCycles);
  }

  /** For each node, the combination of the values around its cycle, from the least node on. */
  public static NdArray reduceCycles(NdArray successors, NdArray values, Combiner combiner) {
    NdArray next = asInts("reduceCycles", successors, 0);
    return reduce(Lockstep.where(next.eq(cycles(successors)), -1, next), values, combiner);
  }

  private static Doubling.Ends toRoots(String name, NdArray parents) {
    NdArray valid = Doubling.checked(asInts(name, parents, -1), -1);
    return Doubling.toEnds(Lockstep.where(valid.lt(0), Doubling.nodes(valid), valid));
  }

  private static NdArray places(String name, NdArray successors) {
    NdArray own = asInts(name, successors, -1);
    return Routines.call(
        Routine.Name.RANK_LISTS, own, own.extents(), ScalarType.I64, Doubling::rankLists);
  }

  private static NdArray asInts(String name, NdArray pointers, int least) {
    Gathering.requireIntegers(name, pointers);
    if (pointers.ndim() != 1) {
      throw Errors.argument(name, "the pointers must be a vector, not " + pointers.extents());
    }
    HeapStorage.length(pointers.extents());
    return pointers.type() == ScalarType.I64
        ? Doubling.checked(pointers, least)
        : pointers.astype(DType.I32);
  }

  /**
   * The lists laid end to end, each in its own order, so that a segmented scan serves them all.
   *
   * @param own each node's place there
   * @param last the place of the last node of its list
   */
  private record Rows(NdArray own, NdArray last, NdArray isHead) {
    static Rows of(NdArray places) {
      NdArray heads = places.shr(Integer.SIZE).astype(DType.I32);
      NdArray ranks = places.astype(DType.I32);
      NdArray lengths =
          Scattering.at(
              Lockstep.zeros(DType.I32, places.size()),
              heads,
              Lockstep.scalar(1),
              Combiner.SUM,
              "pointers");
      NdArray ends = Gathering.lookup(lengths.cumsum().astype(DType.I32), heads);
      return new Rows(
          ends.minus(Gathering.lookup(lengths, heads)).plus(ranks), ends.minus(1), ranks.eq(0));
    }

    NdArray scanned(String name, NdArray values, Combiner combiner, NdArray wanted) {
      NdArray inOrder =
          laidOut(Views.broadcastTo(name, new NdArray(values.value()), own.extents()));
      return Gathering.lookup(
          inOrder.scan(combiner, Scan.along(0).within(Segments.ofFlags(laidOut(isHead)))), wanted);
    }

    private NdArray laidOut(NdArray values) {
      return Scattering.at(
          Lockstep.zeros(values.dtype(), own.size()), own, values, Combiner.LAST, "pointers");
    }
  }
}

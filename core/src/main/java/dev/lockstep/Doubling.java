package dev.lockstep;

import dev.lockstep.graph.Routine;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/**
 * Steele's pointer doubling. Each node replaces its pointer by its target's, and so sees twice as
 * far after every turn. Pointers here are valid I32 indices, and an end points to itself.
 */
final class Doubling {
  private Doubling() {}

  /** Where each node's chain ends, and how many links away. A cycle is an error. */
  record Ends(NdArray nodes, NdArray distances) {}

  static NdArray nodes(NdArray pointers) {
    return Creation.positions(pointers.extents(), ScalarType.I32);
  }

  /** After this many turns a pointer has passed every node, so no cycle can make a loop hang. */
  private static Iteration upToAllNodes(NdArray pointers, NdArray carried) {
    return Lockstep.iterate(pointers, carried)
        .times(Long.SIZE - Long.numberOfLeadingZeros(pointers.size()));
  }

  static Ends toEnds(NdArray pointers) {
    NdArray isEnd = pointers.eq(nodes(pointers));
    // With the distance above the pointer in one long, a turn costs each node one cache miss.
    NdArray first = isEnd.not().astype(DType.I64).shl(Integer.SIZE).plus(pointers);
    NdArray last =
        upToAllNodes(first, Lockstep.zeros(DType.BOOL))
            .until(state -> state.get(1))
            .applyAll(state -> {
              NdArray own = state.getFirst();
              NdArray ahead = Gathering.lookup(own, own.astype(DType.I32));
              NdArray next = ahead.plus(own.and(-1L << Integer.SIZE));
              return List.of(next, next.eq(own).all());
            })
            .getFirst();
    NdArray checked =
        Checks.failing(
            last,
            Gathering.lookup(isEnd, last.astype(DType.I32)).not(),
            Problem.ARGUMENT,
            Routine.CYCLE);
    return new Ends(checked.astype(DType.I32), checked.shr(Integer.SIZE).astype(DType.I32));
  }

  /** The portable body of {@link Routine.Name#RANK_LISTS}, which doubles backwards to the heads. */
  static NdArray rankLists(NdArray successors) {
    Ends heads = toEnds(predecessors(successors, -1));
    return heads.nodes().astype(DType.I64).shl(Integer.SIZE).plus(heads.distances());
  }

  /** The portable body of {@link Routine.Name#LABEL_CYCLES}: Lim's minimum around a border. */
  static NdArray labelCycles(NdArray successors) {
    return upToAllNodes(predecessors(successors, 0), nodes(successors))
        .applyAll(state ->
            List.of(
                Gathering.lookup(state.get(0), state.get(0)),
                Lockstep.minimum(state.get(1), Gathering.lookup(state.get(1), state.get(0)))))
        .get(1);
  }

  /** A head is its own predecessor. */
  private static NdArray predecessors(NdArray successors, int least) {
    long size = successors.size();
    NdArray valid = checked(successors, least);
    NdArray nodes = nodes(successors);
    // Ends point to one more node, which is then dropped.
    NdArray targets = Lockstep.where(valid.lt(0), size, valid);
    NdArray arrivals =
        Views.along(Counting.totals("pointers", targets, null, size + 1), 0, 0, 1, size);
    NdArray before =
        Views.along(
            Scattering.at(
                Lockstep.zeros(DType.I32, size + 1), targets, nodes, Combiner.LAST, "pointers"),
            0,
            0,
            1,
            size);
    NdArray distinct =
        Checks.failing(
            Lockstep.where(arrivals.eq(0), nodes, before),
            arrivals.gt(1),
            Problem.ARGUMENT,
            Routine.SHARED_SUCCESSOR);
    return least < 0
        ? Checks.failing(distinct, valid.eq(nodes), Problem.ARGUMENT, Routine.CYCLE)
        : distinct;
  }

  /** The pointers as I32, which fail unless they are from {@code least} up to their count. */
  static NdArray checked(NdArray pointers, int least) {
    NdArray size = Lockstep.scalar(pointers.size());
    NdArray bad = pointers.lt(least).or(pointers.ge(size));
    return Checks.failing(
        Lockstep.where(bad, least, pointers.astype(DType.I32)),
        bad,
        Problem.INDEX,
        Routine.BAD_POINTER,
        pointers,
        size);
  }
}

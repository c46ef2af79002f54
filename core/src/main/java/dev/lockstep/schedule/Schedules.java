package dev.lockstep.schedule;

import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Windowing;
import dev.lockstep.schedule.Draft.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Generates the schedule of a method for a size and an offset. */
public final class Schedules {
  private final Draft draft;
  private final int axis;
  private final long width;

  private Schedules(Draft draft, int axis, long width) {
    this.draft = draft;
    this.axis = axis;
    this.width = width;
  }

  /**
   * Any method but {@link Windowing#BLOCKS}, whose work differs from site to site.
   *
   * @param before how many elements along each axis precede the site; or null, to leave the result
   *     where the method puts it most cheaply
   * @param subtracts whether the operator has an exact inverse
   */
  public static Schedule of(
      Windowing method, Shape size, @Nullable List<Long> before, boolean subtracts) {
    Draft draft = new Draft(size.rank());
    if (method == Windowing.SEQUENTIAL) {
      sequential(draft, size, before);
      return draft.build();
    }
    Value value = draft.own;
    for (int axis = size.rank() - 1; axis >= 0; axis--) {
      if (size.extent(axis) > 1) {
        Schedules line = new Schedules(draft, axis, size.extent(axis));
        long offset = before == null ? 0 : before.get(axis);
        value =
            switch (method) {
              case COMMUTATIVE -> line.commutative(value, offset);
              case PREFIX -> line.prefix(value, line.width, offset, 1, new ArrayList<>());
              case INTERSECT -> line.intersect(value, before == null ? null : offset, subtracts);
              case SPLIT -> line.split(value, offset);
              case SHORTEST -> line.along(AdditionChains.shortest(line.width), value, offset);
              case DIGITS -> line.along(AdditionChains.byDigits(line.width), value, offset);
              case SEQUENTIAL, BLOCKS -> throw new IllegalArgumentException(method + " by axes");
            };
      }
    }
    return draft.build();
  }

  private static void sequential(Draft draft, Shape size, @Nullable List<Long> before) {
    long[] strides = size.strides();
    Value total = draft.own;
    for (long tap = 0; tap < size.size(); tap++) {
      List<Long> distance = new ArrayList<>();
      for (int axis = 0; axis < size.rank(); axis++) {
        long index = tap / strides[axis] % size.extent(axis);
        distance.add(before == null ? index : index - before.get(axis));
      }
      Value fetched = draft.fetch(draft.own, distance);
      total = tap == 0 ? draft.start(fetched) : draft.combine(total, fetched);
    }
  }

  private Value commutative(Value x, long offset) {
    Value first = draft.fetch(x, axis, -offset);
    Value total = x.equals(draft.own) ? draft.start(first) : first;
    for (long tap = 1; tap < width; tap++) {
      total = draft.combine(total, draft.fetch(x, axis, tap - offset));
    }
    return total;
  }

  /**
   * Doubles up to a power of two. The offset's bits say on which side each block lies.
   *
   * @param side -1 mirrors the schedule
   * @param blocks gains the block that each doubling fetched
   */
  private Value prefix(Value x, long length, long offset, int side, List<Value> blocks) {
    Value total = x;
    for (long block = 1; block < length; block *= 2) {
      blocks.add(draft.fetch(total, axis, side * ((offset & block) == 0 ? block : -block)));
      total = draft.combine(total, blocks.getLast());
    }
    return total;
  }

  /** A power of two, moved on by the rest, and a head that is made of blocks already at hand. */
  private Value intersect(Value x, @Nullable Long offset, boolean subtracts) {
    long power = Long.highestOneBit(width);
    long rest = width - power;
    if (rest == 0) {
      return prefix(x, width, offset == null ? 0 : offset, 1, new ArrayList<>());
    }
    boolean removes = subtracts && Long.bitCount(rest) - 1 > Long.bitCount(power - rest);
    long own = removes ? rest - 1 : rest;
    long mirrored = width - 1 - own;
    boolean mirrors = offset != null && Math.abs(offset - mirrored) < Math.abs(offset - own);
    int side = mirrors ? -1 : 1;

    List<Value> blocks = new ArrayList<>();
    Value doubled = prefix(x, power, own, side, blocks);
    Value head = removes ? doubled : null;
    for (int bit = blocks.size() - 1; bit >= 0; bit--) {
      boolean isLeft = (own >> bit & 1) == 1;
      if (removes && !isLeft) {
        head = draft.remove(Objects.requireNonNull(head), blocks.get(bit), axis, 1L << bit);
      } else if (!removes && isLeft) {
        head = head == null ? blocks.get(bit) : draft.combine(head, blocks.get(bit));
      }
    }
    Value total =
        draft.combine(Objects.requireNonNull(head), draft.fetch(doubled, axis, side * rest));
    return offset == null ? total : draft.fetch(total, axis, (mirrors ? mirrored : own) - offset);
  }

  /** One addition chain reaches the longer side, and passes the shorter one on its way. */
  private Value split(Value x, long offset) {
    long after = width - 1 - offset;
    int side = offset <= after ? 1 : -1;
    long shorter = Math.min(offset, after);
    Map<Long, Value> runs = walk(x, AdditionChains.through(width - shorter, shorter), side);
    Value longer = Objects.requireNonNull(runs.get(width - shorter));
    return shorter == 0
        ? longer
        : draft.combine(
            longer, draft.fetch(Objects.requireNonNull(runs.get(shorter)), axis, -side * shorter));
  }

  private Value along(List<Long> chain, Value x, long offset) {
    Map<Long, Value> runs = walk(x, chain, 1);
    return draft.fetch(Objects.requireNonNull(runs.get(width)), axis, -offset);
  }

  /** For each length in the chain, the run of that many elements that starts at the site. */
  private Map<Long, Value> walk(Value x, List<Long> chain, int side) {
    Map<Long, Value> runs = new HashMap<>(Map.of(1L, x));
    Value last = x;
    for (int i = 1; i < chain.size(); i++) {
      long added = chain.get(i) - chain.get(i - 1);
      last =
          draft.combine(
              Objects.requireNonNull(runs.get(added)), draft.fetch(last, axis, side * added));
      runs.put(chain.get(i), last);
    }
    return runs;
  }
}

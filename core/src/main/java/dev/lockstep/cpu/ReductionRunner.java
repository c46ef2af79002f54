package dev.lockstep.cpu;

import dev.lockstep.cpu.ReductionTemplate.Group;
import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.ReductionOrder;
import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the chunks and lanes of a {@link ReductionOrder} on one thread. A state is a bank with a
 * strip for each part of the monoid's tuple, holding every lane of a group's results.
 */
final class ReductionRunner implements Template.Runner {
  private final ReductionTemplate template;
  private final ReductionOrder order;
  private final Memory memory;
  private final int parts;
  private final Accumulator accumulator;
  private final Frame merge;
  private final Frame finish;

  /** A state for each depth of the merge tree. */
  private final List<Object[]> states = new ArrayList<>();

  ReductionRunner(ReductionTemplate template, Memory memory) {
    this.template = template;
    this.order = template.order;
    this.memory = memory;
    int capacity = order.lanes() * template.width;
    this.parts = template.state.slots();
    this.accumulator = new Accumulator(template, memory);
    this.merge = template.merge.newFrame(capacity, memory.faults());
    this.finish = template.finish.newFrame(capacity, memory.faults());
  }

  @Override
  public void compute(long from, long to) {
    accumulator.refresh();
    for (long at = from; at < to; ) {
      Group group = template.groupAt(at, to);
      reduce(group, 0, order.chunks() - 1, 0, null);
      finish(group, state(0));
      at += group.count();
    }
  }

  /**
   * The state of one subtree, for {@link #complete}.
   *
   * @param feed is told of each range of elements before it is read
   */
  Object[] partial(Group group, Range chunks, Consumer<Range> feed) {
    reduce(group, chunks.min(), chunks.max(), 0, feed);
    // The state leaves with the caller, and is recycled when it has been merged.
    Object[] partial = state(0);
    states.set(0, template.newState());
    return partial;
  }

  /** Merges the states of all subtrees at one depth, and stores the group's results. */
  void complete(Group group, List<Object[]> partials) {
    for (int gap = 1; gap < partials.size(); gap *= 2) {
      for (int i = 0; i < partials.size(); i += 2 * gap) {
        merge(partials.get(i), partials.get(i + gap), 0, order.lanes() * group.count());
      }
    }
    finish(group, partials.getFirst());
    partials.forEach(template::recycle);
  }

  /** Leaves the state of the chunks from {@code first} to {@code last} at {@code depth}. */
  private void reduce(
      Group group, long first, long last, int depth, @Nullable Consumer<Range> feed) {
    if (first < last) {
      memory.checkCancelled();
      long middle = ReductionTemplate.middle(first, last);
      reduce(group, first, middle - 1, depth, feed);
      reduce(group, middle, last, depth + 1, feed);
      merge(state(depth), state(depth + 1), 0, order.lanes() * group.count());
      return;
    }
    long from = first * order.chunkLength();
    long to = Math.min(order.length(), from + order.chunkLength());
    if (feed != null) {
      feed.accept(new Range(from, to - 1));
      accumulator.refresh();
    }
    accumulator.chunk(group, from, to, state(depth));
  }

  /** Rows keep their lanes together. Merging them for all rows at once needs the transpose. */
  private Object[] laneAfterLane(Group group, Object[] state) {
    Object[] turned = state(1);
    for (int part = 0; part < template.stateBlocks.size(); part++) {
      Address at = template.state.address(part);
      template
          .stateBlocks
          .get(part)
          .copy(
              state[at.slot()],
              at.distance(),
              1,
              order.lanes(),
              turned[at.slot()],
              at.distance(),
              group.count(),
              1,
              order.lanes(),
              group.count());
    }
    return turned;
  }

  private void finish(Group group, Object[] given) {
    Object[] state =
        order.dealing() instanceof ReductionOrder.InRuns && group.count() > 1
            ? laneAfterLane(group, given)
            : given;
    for (int half = order.lanes() / 2 * group.count(); half >= group.count(); half /= 2) {
      merge(state, state, half, half);
    }
    finish.setAll(0, state, 0);
    List<Buffer> results = template.kernel.results();
    for (int i = 0; i < results.size(); i++) {
      memory.point(finish, parts + i, results.get(i), group.first());
    }
    template.finish.run(finish, group.count());
  }

  private void merge(Object[] left, Object[] right, int rightOffset, int count) {
    merge.setAll(0, left, 0);
    merge.setAll(parts, right, rightOffset);
    template.setParameters(merge, memory);
    template.merge.run(merge, count);
  }

  private Object[] state(int depth) {
    while (states.size() <= depth) {
      states.add(template.newState());
    }
    return states.get(depth);
  }

  @Override
  public void release() {
    accumulator.release();
    merge.clear();
    finish.clear();
  }
}

package dev.lockstep.cpu;

import dev.lockstep.cpu.ReductionTemplate.Group;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.ReductionOrder;
import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a {@link ReductionOrder} on one thread. A state is one array for each part of the
 * monoid's tuple, holding lane after lane of a group's results.
 */
final class ReductionRunner implements Template.Runner {
  private final ReductionTemplate template;
  private final ReductionOrder order;
  private final Memory memory;
  private final int capacity;
  private final int parts;
  private final Step single;
  private final Step unrolled;
  private final Frame identity;
  private final Frame merge;
  private final Frame finish;

  /** A state for each depth of the merge tree. */
  private final List<Object[]> states = new ArrayList<>();

  ReductionRunner(ReductionTemplate template, Memory memory) {
    this.template = template;
    this.order = template.order;
    this.memory = memory;
    this.capacity = order.lanes() * template.width;
    this.parts = template.state.size();
    this.single = new Step(template.single, 1);
    this.unrolled = template.rounds == 1 ? single : new Step(template.unrolled, template.rounds);
    this.identity = template.identity.newFrame(capacity, memory.faults());
    this.merge = template.merge.newFrame(capacity, memory.faults());
    this.finish = template.finish.newFrame(capacity, memory.faults());
  }

  @Override
  public void compute(long from, long to) {
    refresh();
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
    Object[] partial = new Object[parts];
    for (int i = 0; i < parts; i++) {
      partial[i] = Pool.take(template.state.get(i), capacity);
      System.arraycopy(state(0)[i], 0, partial[i], 0, capacity);
    }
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
    for (Object[] partial : partials) {
      for (Object array : partial) {
        Pool.give(array);
      }
    }
  }

  /** Leaves the state of the chunks from {@code first} to {@code last} at {@code depth}. */
  private void reduce(Group group, long first, long last, int depth, @Nullable Consumer<Range> feed) {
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
      refresh();
    }
    accumulate(group, from, to, state(depth));
  }

  private void accumulate(Group group, long from, long to, Object[] state) {
    int lanes = order.lanes();
    set(identity, 0, state, 0);
    template.identity.run(identity, lanes * group.count());
    long inner = order.inner();
    long start = group.first() / inner * order.length() * inner + group.first() % inner;
    for (long element = from; element < to; ) {
      Step step = to - element >= (long) lanes * unrolled.rounds ? unrolled : single;
      int filled = (int) Math.min(lanes, to - element);
      if (group.count() == inner || filled == 1) {
        step.run(start + element * inner, filled * group.count(), state, 0);
      } else {
        // A feeder may be asked for part of a row of results, whose lanes are then not adjacent.
        for (int lane = 0; lane < filled; lane++) {
          step.run(start + (element + lane) * inner, group.count(), state, lane * group.count());
        }
      }
      element += (long) lanes * step.rounds;
    }
  }

  private void finish(Group group, Object[] state) {
    for (int half = order.lanes() / 2 * group.count(); half >= group.count(); half /= 2) {
      merge(state, state, half, half);
    }
    set(finish, 0, state, 0);
    List<Buffer> results = template.kernel.results();
    for (int i = 0; i < results.size(); i++) {
      finish.set(parts + i, memory.array(results.get(i)), (int) (group.first() - memory.origin(results.get(i))));
    }
    template.finish.run(finish, group.count());
  }

  private void merge(Object[] left, Object[] right, int rightOffset, int count) {
    set(merge, 0, left, 0);
    set(merge, parts, right, rightOffset);
    set(merge, 2 * parts, left, 0);
    template.merge.run(merge, count);
  }

  private static void set(Frame frame, int firstSlot, Object[] state, int offset) {
    for (int i = 0; i < state.length; i++) {
      frame.set(firstSlot + i, state[i], offset);
    }
  }

  private Object[] state(int depth) {
    while (states.size() <= depth) {
      Object[] state = new Object[parts];
      for (int i = 0; i < parts; i++) {
        state[i] = template.state.get(i).newArray(capacity);
      }
      states.add(state);
    }
    return states.get(depth);
  }

  private void refresh() {
    for (Reader reader : single.readers) {
      reader.refresh();
    }
    for (Reader reader : unrolled.readers) {
      reader.refresh();
    }
  }

  @Override
  public void release() {
    single.release();
    unrolled.release();
    merge.clear();
    finish.clear();
  }

  /** A step loop with a reader for each operand of each of its rounds. */
  private final class Step {
    private final Loop loop;
    private final int rounds;
    private final int operands;
    private final Frame frame;
    private final Reader[] readers;

    Step(Loop loop, int rounds) {
      this.loop = loop;
      this.rounds = rounds;
      this.operands = template.sources.list().size();
      this.frame = loop.newFrame(capacity, memory.faults());
      this.readers = new Reader[rounds * operands];
      for (int round = 0; round < rounds; round++) {
        System.arraycopy(template.sources.newReaders(memory, capacity), 0, readers, round * operands, operands);
      }
    }

    void run(long position, int count, Object[] state, int offset) {
      set(frame, 0, state, offset);
      set(frame, parts + readers.length, state, offset);
      for (int round = 0, slot = 0; round < rounds; round++) {
        long at = position + round * order.lanes() * order.inner();
        for (int i = 0; i < operands; i++, slot++) {
          readers[slot].read(at, count, frame, parts + slot);
        }
      }
      loop.run(frame, count);
    }

    void release() {
      for (Reader reader : readers) {
        reader.release();
      }
      frame.clear();
    }
  }
}

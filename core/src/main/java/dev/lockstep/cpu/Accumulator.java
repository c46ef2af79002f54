package dev.lockstep.cpu;

import dev.lockstep.cpu.ReductionTemplate.Group;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.plan.ReductionOrder;
import dev.lockstep.plan.ReductionOrder.InRounds;
import dev.lockstep.plan.ReductionOrder.InRuns;
import dev.lockstep.plan.ReductionOrder.InSequence;

/** Deals the elements of one chunk of a reduction out to the lanes of a state. */
final class Accumulator {
  private final ReductionTemplate template;
  private final ReductionOrder order;
  private final Memory memory;
  private final int firstSource;
  private final Reader[][] streams;
  private final boolean[] shared;
  private final Frame identity;
  private final Call head;
  private final Call main;
  private final Call round;

  /** A step loop with this thread's frame for it, and the number of streams that it reads. */
  private record Call(Loop loop, Frame frame, int streams) {}

  Accumulator(ReductionTemplate template, Memory memory) {
    this.template = template;
    this.order = template.order;
    this.memory = memory;
    this.firstSource = template.state.slots();
    int lanes = order.lanes() * template.width;
    int strip =
        order.dealing() instanceof InRuns ? (int) Math.min(Bank.STRIP, order.length()) : lanes;
    this.streams = new Reader[template.streams][];
    for (int i = 0; i < streams.length; i++) {
      streams[i] = template.sources.newReaders(memory, strip);
    }
    this.shared = new boolean[streams[0].length];
    for (int i = 0; i < shared.length; i++) {
      shared[i] = template.isShared(template.sources.list().get(i));
    }
    this.identity = template.identity.newFrame(lanes, memory.faults());
    this.head = new Call(template.head, template.head.newFrame(strip, memory.faults()), 1);
    this.main =
        new Call(template.main, template.main.newFrame(strip, memory.faults()), streams.length);
    this.round = new Call(template.round, template.round.newFrame(strip, memory.faults()), 1);
  }

  /** Makes {@code state} that of each result's elements from {@code from} up to {@code to}. */
  void chunk(Group group, long from, long to, Object[] state) {
    identity.setAll(0, state, 0);
    template.setParameters(identity, memory);
    template.identity.run(identity, order.lanes() * group.count());
    switch (order.dealing()) {
      case InRuns runs -> inRuns(runs, group, from, to, state);
      case InRounds _ -> inRounds(group, from, to, state);
      case InSequence _ -> {
        for (long element = from; element < to; ) {
          Call call = element - from < template.headRounds ? head : main;
          round(call, group, element, 1, 1, state);
          element += call.streams();
        }
      }
    }
  }

  private void inRuns(InRuns runs, Group group, long from, long to, Object[] state) {
    int lanes = runs.runLanes();
    int longest = template.usesScratch ? Bank.STRIP : runs.runLength();
    for (int row = 0; row < group.count(); row++) {
      long start = (group.first() + row) * order.length();
      int lane = row * order.lanes();
      for (long run = from; run < to; run += runs.runLength(), lane += lanes) {
        long end = Math.min(to, run + runs.runLength());
        long wholeRounds = run + ((end - run) & -lanes);
        long at = Math.min(wholeRounds, run + (long) template.headRounds * lanes);
        if (at > run) {
          step(head, start + run, 0, (int) (at - run), state, lane);
        }
        for (; at < wholeRounds; at += longest) {
          step(main, start + at, 0, (int) Math.min(longest, wholeRounds - at), state, lane);
        }
        if (wholeRounds < end) {
          step(round, start + wholeRounds, 0, (int) (end - wholeRounds), state, lane);
        }
      }
    }
  }

  private void inRounds(Group group, long from, long to, Object[] state) {
    int lanes = order.lanes();
    long body = Math.min(to, from + (long) template.headRounds * lanes);
    long quarter = (to - body) / lanes / InRounds.STREAMS * lanes;
    oneByOne(group, from, body, state);
    for (long element = body; element < body + quarter; element += lanes) {
      for (int stream = 0; stream < InRounds.STREAMS; stream += streams.length) {
        round(main, group, element + stream * quarter, quarter, lanes, state);
      }
    }
    oneByOne(group, body + InRounds.STREAMS * quarter, to, state);
  }

  private void oneByOne(Group group, long from, long to, Object[] state) {
    for (long element = from; element < to; element += order.lanes()) {
      round(round, group, element, 0, (int) Math.min(order.lanes(), to - element), state);
    }
  }

  private void round(Call call, Group group, long element, long gap, int lanes, Object[] state) {
    long inner = order.inner();
    long position =
        (group.first() / inner * order.length() + element) * inner + group.first() % inner;
    if (group.count() == inner) {
      step(call, position, gap * inner, lanes * group.count(), state, 0);
      return;
    }
    // With only part of a row of results, the lanes' elements are not adjacent.
    for (int lane = 0; lane < lanes; lane++) {
      step(call, position + lane * inner, gap * inner, group.count(), state, lane * group.count());
    }
  }

  /** One call of a loop, whose streams lie {@code gap} positions apart. */
  private void step(Call call, long position, long gap, int count, Object[] state, int offset) {
    Frame frame = call.frame();
    frame.setAll(0, state, offset);
    int slot = firstSource;
    for (int stream = 0; stream < call.streams(); stream++) {
      for (int i = 0; i < shared.length; i++, slot++) {
        if (stream == 0 || !shared[i]) {
          streams[stream][i].read(position + stream * gap, count, frame, slot);
        }
      }
    }
    call.loop().run(frame, count);
  }

  void refresh() {
    for (Reader[] readers : streams) {
      for (Reader reader : readers) {
        reader.refresh();
      }
    }
  }

  void release() {
    for (Reader[] readers : streams) {
      for (Reader reader : readers) {
        reader.release();
      }
    }
    identity.clear();
    head.frame().clear();
    main.frame().clear();
    round.frame().clear();
  }
}

package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import dev.lockstep.plan.ScanOrder;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scans the tiles of a {@link ScanOrder} on one thread. */
final class ScanRunner implements Template.Runner {
  private static final int TAIL_SHARE = 32;

  private final ScanTemplate template;
  private final ScanOrder order;
  private final Memory memory;
  private final int width;
  private final Object[] state;
  private final Object[] totals;
  private final IdentityHashMap<Loop, Frame> frames = new IdentityHashMap<>();

  private @Nullable TransposedTile transposed;

  ScanRunner(ScanTemplate template, Memory memory) {
    this.template = template;
    this.order = template.order;
    this.memory = memory;
    this.width = (int) Math.min(order.inner(), order.span());
    this.state = newState();
    this.totals = newState();
  }

  private Object[] newState() {
    return template.state.allocate(Math.max(width, template.chains));
  }

  @Override
  public void compute(long from, long to) {
    Loop scan = template.single.scan();
    switch (order.tiling()) {
      case COLUMNS -> {
        if (order.progress(from, to) < order.inner()) {
          reset(state, (int) (to - from));
        }
        call(scan, state, from, (int) (to - from));
      }
      case LINES -> {
        for (long line = from; line < to; line += order.line()) {
          reset(state, width);
          advance(scan, state, line, order.line());
        }
      }
      case SHORT_LINES -> {
        reset(state, width);
        advance(scan, state, from, to - from);
      }
      case CARRIED -> carried(from, to);
    }
  }

  private void carried(long from, long to) {
    ScanTemplate.Pair loops =
        template.chained != null && to - from == ScanOrder.TILE
            ? template.chained
            : template.single;
    int runs = loops.equals(template.single) ? 1 : template.chains;
    long length = (to - from) / runs;
    if (runs > 1 && template.transposes) {
      transposed().read(from);
    }
    if (!order.inSequence() && !tailsSuffice(loops.total(), runs, from, length)) {
      reset(totals, runs * width);
      advance(loops.total(), totals, from, length);
    }
    long tile = order.tileOf(from, to);
    Object[] carry = memory.relay().await(tile) instanceof Object[] passed ? passed : newState();
    if (order.progress(from, to) == 0) {
      reset(carry, width);
    }
    if (order.inSequence()) {
      advance(loops.scan(), carry, from, length);
      memory.relay().pass(tile, carry);
      return;
    }
    for (int turn = 0; turn < runs; turn++) {
      startRun(order.reverse() ? runs - 1 - turn : turn, carry, from);
    }
    memory.relay().pass(tile, carry);
    advance(loops.scan(), state, from, length);
    if (runs > 1 && template.transposes) {
      transposed().write();
    }
  }

  private TransposedTile transposed() {
    if (transposed == null) {
      transposed = new TransposedTile(template, memory);
    }
    return transposed;
  }

  /** Adds up only the end of each run, which is its total if a segment starts there. */
  private boolean tailsSuffice(Loop total, int runs, long from, long length) {
    long tail = length / width / TAIL_SHARE * width;
    if (!template.kernel.recurrence().segmented() || tail == 0) {
      return false;
    }
    reset(totals, runs * width);
    advance(total, totals, order.reverse() ? from : from + length - tail, tail);
    Address flags = template.state.addresses(0).getLast();
    boolean[] restarted = (boolean[]) totals[flags.slot()];
    return IntStream.range(0, runs * width).allMatch(lane -> restarted[flags.distance() + lane]);
  }

  /** Gives a run the carry, and moves the carry past it. */
  private void startRun(int run, Object[] carry, long position) {
    for (Address part : template.state.addresses(0)) {
      System.arraycopy(
          carry[part.slot()], part.distance(), state[part.slot()], part.distance() + run, width);
    }
    Frame frame = frame(template.merge, carry, position);
    frame.setAll(template.state.slots(), totals, run);
    template.merge.run(frame, width);
  }

  private void reset(Object[] some, int count) {
    call(template.identity, some, 0, count);
  }

  private void advance(Loop loop, Object[] some, long from, long count) {
    if (template.isTransposed(loop)) {
      Frame frame = frame(loop, some, from);
      for (long done = 0; done < count; done++) {
        transposed().point(frame, loop.slots(), from + (order.reverse() ? count - 1 - done : done));
        loop.run(frame, template.chains);
      }
      return;
    }
    if (!template.byRows) {
      call(loop, some, from, (int) count);
      return;
    }
    for (long done = 0; done < count; done += width) {
      call(loop, some, from + (order.reverse() ? count - width - done : done), width);
    }
  }

  private void call(Loop loop, Object[] some, long position, int count) {
    loop.run(frame(loop, some, position), count);
  }

  private Frame frame(Loop loop, Object[] some, long position) {
    Frame frame = frames.get(loop);
    if (frame == null) {
      frame = loop.newFrame(Math.max(width, template.chains), memory.faults());
      frames.put(loop, frame);
    }
    frame.setAll(0, some, 0);
    int slot = template.firstOperand();
    for (Operand operand : template.kernel.body().operands()) {
      Layout layout = operand.layout();
      memory.point(
          frame,
          slot++,
          Objects.requireNonNull(operand.buffer()),
          layout.start() + (layout.isConstant() ? 0 : position));
    }
    for (int i = 0; slot + i < loop.slots(); i++) {
      memory.point(frame, slot + i, template.kernel.results().get(i), position);
    }
    return frame;
  }

  @Override
  public void release() {
    frames.values().forEach(Frame::clear);
  }
}

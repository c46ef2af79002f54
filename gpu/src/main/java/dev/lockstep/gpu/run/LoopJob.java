package dev.lockstep.gpu.run;

import dev.lockstep.engine.Monitors;
import dev.lockstep.graph.Node;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Planner;
import dev.lockstep.plan.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Queues a loop's turns without waiting for them, as the control unit of a SIMD machine runs ahead
 * of its processors. While a condition is on its way to the host, the next turn is queued on trust.
 */
final class LoopJob implements Job {
  /** So far ahead the host may get, which bounds how late it sees an error or an interrupt. */
  private static final int MAX_TURNS_AHEAD = 256;

  private static final double MAX_BYTES_AHEAD = 0x1p36;

  /** A larger turn, if wasted, costs more than waiting for every condition does. */
  private static final double MAX_TRUSTED_BYTES = 0x1p28;

  private final Kernel.Iteration kernel;
  private final Machine machine;

  /** Made when it is first needed, since a loop that mends rare cases may never take a turn. */
  private @Nullable Agenda body;

  LoopJob(Kernel.Iteration kernel, Machine machine) {
    this.kernel = kernel;
    this.machine = machine;
  }

  private synchronized Agenda body() {
    if (body == null) {
      body = new Agenda(Planner.body(kernel, Target.DEVICE), machine);
    }
    return body;
  }

  @Override
  public void queue(Frame frame) {
    List<Buffer> operands = kernel.operands();
    boolean isDone = ((boolean[]) frame.onHost(operands.get(Node.Loop.DONE)))[0];
    long limit = isDone ? 0 : ((long[]) frame.onHost(operands.get(Node.Loop.LIMIT)))[0];
    LongConsumer own = (LongConsumer) frame.onHost(operands.get(Node.Loop.PROGRESS));
    for (int part = 0; part < kernel.results().size(); part++) {
      frame.bind(
          kernel.results().get(part), frame.block(operands.get(Node.Loop.STATE + part)).held());
    }
    if (limit > 0) {
      try (Monitors.Progress progress = Monitors.loop(limit)) {
        turns(frame, limit, own.andThen(progress::turned));
      }
    }
  }

  /** The results hold the state throughout. */
  private void turns(Frame frame, long limit, LongConsumer progress) {
    Agenda body = body();
    List<Buffer> state = kernel.results();
    List<Buffer> inputs = new ArrayList<>(state);
    inputs.addAll(
        kernel.operands().subList(Node.Loop.STATE + state.size(), kernel.operands().size()));
    boolean trusts = trusts();
    int ahead = Math.clamp((long) (MAX_BYTES_AHEAD / body.bytes()), 1, MAX_TURNS_AHEAD);
    BooleanSupplier wasDone = () -> false;
    for (long turn = 1; turn <= limit; turn++) {
      if (!trusts && wasDone.getAsBoolean()) {
        return;
      }
      List<Block> next = body.queue(frame.faults, inputs.stream().map(frame::storage).toList());
      if (trusts && wasDone.getAsBoolean()) {
        next.forEach(Block::release);
        return;
      }
      for (int part = 0; part < state.size(); part++) {
        frame.drop(state.get(part));
        frame.bind(state.get(part), next.get(part));
      }
      if (kernel.loop().hasCondition()) {
        wasDone = turn < limit ? machine.pool().device.flagLater(next.getLast().handle) : wasDone;
        next.getLast().release();
      }
      if (turn % ahead == 0) {
        machine.pool().device.finish();
        frame.faults.throwIfAny();
      }
      progress.accept(turn);
    }
  }

  private boolean trusts() {
    return body().isHarmless() && body().bytes() <= MAX_TRUSTED_BYTES;
  }

  @Override
  public List<String> notes() {
    String pace =
        !kernel.loop().hasCondition()
            ? "turns are queued without waiting"
            : "1 byte is downloaded for each turn, "
                + (trusts() ? "while the next one runs" : "before the next is queued");
    return (pace + "\neach turn: " + body().explain()).lines().toList();
  }

  @Override
  public boolean isHarmless() {
    return false;
  }
}

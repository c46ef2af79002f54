package dev.lockstep.cluster.spmd;

import dev.lockstep.engine.Monitors;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Takes some processors, real or simulated, through a program. */
public abstract class Driver {
  /** How many loops it is in. */
  private int depth;

  /** One of an instruction's phases, on every processor. */
  protected abstract void run(Instruction of, int phase);

  /** The root's copy of a scalar. */
  protected abstract Object read(Variable scalar);

  protected void finished(Instruction instruction) {}

  protected final boolean isInLoop() {
    return depth > 0;
  }

  public final void run(List<Instruction> instructions) {
    for (Instruction instruction : instructions) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the evaluation was interrupted");
      }
      if (instruction instanceof Instruction.Loop loop) {
        repeat(loop);
      }
      IntStream.range(0, instruction.phases().size()).forEach(phase -> run(instruction, phase));
      finished(instruction);
    }
  }

  private void repeat(Instruction.Loop loop) {
    long limit = ((long[]) read(loop.limit()))[0];
    LongConsumer listener = (LongConsumer) read(loop.progress());
    long turn = loop.leftOverFrom() > 0 ? limit - loop.repeats(limit) : 0;
    long repeats = 0;
    depth++;
    try (Monitors.Progress progress = Monitors.loop(limit)) {
      for (; repeats < loop.repeats(limit) && !isDone(loop, repeats); repeats++) {
        run(loop.body());
        for (int i = 0; i < loop.stride(); i++) {
          listener.accept(++turn);
        }
        progress.turned(turn);
      }
    } finally {
      depth--;
    }
  }

  /** Asking may cost a wait for all the processors, so a loop without a condition asks once. */
  private boolean isDone(Instruction.Loop loop, long repeats) {
    return (repeats == 0 || loop.hasCondition()) && ((boolean[]) read(loop.done()))[0];
  }
}

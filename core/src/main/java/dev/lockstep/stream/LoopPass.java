package dev.lockstep.stream;

import dev.lockstep.engine.Monitors;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/** A loop whose body streams. A stencil takes several turns in each pass over its files. */
final class LoopPass implements Pass {
  private static final int STENCIL_TURNS = 8;

  private final Streaming plan;
  private final List<Integer> results;
  private final Node.Loop loop;
  private final int stride;
  private final Map<Integer, Streaming> bodies = new ConcurrentHashMap<>();

  LoopPass(Streaming plan, List<Integer> results, Node.Loop loop) {
    this.plan = plan;
    this.results = results;
    this.loop = loop;
    // Planned now, since it may turn out not to stream.
    this.stride = body(1).passes() == loop.parts() && loop.isStencil() ? STENCIL_TURNS : 1;
  }

  private Streaming body(int turns) {
    return bodies.computeIfAbsent(
        turns, _ -> new Streaming(loop.unrolled(turns), plan.engine, plan.limits));
  }

  @Override
  public List<Integer> results() {
    return results;
  }

  @Override
  public void run(Store store) {
    List<Integer> operands = plan.program.step(results.getFirst()).operands();
    long limit = ((long[]) store.whole(operands.get(Node.Loop.LIMIT)))[0];
    boolean done = ((boolean[]) store.whole(operands.get(Node.Loop.DONE)))[0];
    LongConsumer listener = (LongConsumer) store.whole(operands.get(Node.Loop.PROGRESS));
    List<Storage> given = operands.stream().skip(Node.Loop.STATE).map(store::operand).toList();
    List<Storage> inputs = new ArrayList<>(given);
    try (Monitors.Progress progress = Monitors.loop(limit)) {
      for (long turn = 0; turn < limit && !done; ) {
        int turns = (int) Math.min(stride, limit - turn);
        List<Storage> next = body(turns).run(inputs.toArray(new Storage[0]));
        for (int part = 0; part < loop.parts(); part++) {
          if (inputs.set(part, next.get(part)) instanceof FileStorage old
              && !given.contains(old)
              && !next.contains(old)) {
            old.release();
          }
        }
        done =
            loop.hasCondition()
                && ((boolean[]) next.getLast().onHeap(ScalarType.BOOL, Shape.SCALAR))[0];
        for (int i = 0; i < turns; i++) {
          listener.accept(++turn);
        }
        progress.turned(turn);
      }
    }
    results.forEach(
        at -> store.put(at, inputs.get(((Node.Result) plan.program.step(at).node()).index())));
  }

  @Override
  public String describe() {
    return "a loop, "
        + stride
        + (stride == 1 ? " turn" : " turns")
        + " at a time in "
        + body(stride).passes()
        + " of its own passes";
  }
}

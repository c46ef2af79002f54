package dev.lockstep.stream;

import dev.lockstep.box.Box;
import dev.lockstep.box.Sketch;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import java.util.List;

/** A step of which each box can be computed on its own. */
record MapPass(Streaming plan, int step) implements Pass {
  @Override
  public List<Integer> results() {
    return List.of(step);
  }

  @Override
  public void run(Store store) {
    Shape shape = plan.program.step(step).shape();
    Cutter cutter = new Cutter(plan, results(), at -> at != step && plan.isStored(at), shape);
    Store.Target target = store.target(step);
    // The rest of a row would have to be computed all the same.
    boolean isByRows =
        plan.program.step(step).node() instanceof Node.Call(Routine routine) && routine.isByRows();
    // Of several errors in the data, the first must be found.
    boolean canFail = plan.program.steps().stream().anyMatch(each -> each.node().canFail());
    Conveyor.run(
        plan,
        store,
        isByRows || canFail
            ? Cutter.boxes(Box.whole(shape), axis -> axis == 0 || !isByRows, cutter::fits, false)
            : cutter.inAnyOrder(shape),
        step,
        (worker, box, _) -> {
          Sketch<Worker> sketch = new Sketch<>();
          target.write(
              box,
              worker
                  .runBriefly(sketch, worker.add(sketch, cutter.cone(box), results(), box))
                  .getFirst());
        });
  }

  @Override
  public String describe() {
    return "box by box";
  }
}

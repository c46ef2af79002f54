package dev.lockstep.stream;

import dev.lockstep.box.Sketch;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** An operation that cannot stream, on operands that fit the heap. */
record WholePass(Streaming plan, List<Integer> results) implements Pass {
  @Override
  public void run(Store store) {
    Sketch<Worker> sketch = new Sketch<>();
    List<Integer> operands = new ArrayList<>();
    for (int at : plan.program.step(results.getFirst()).operands()) {
      Program.Step operand = plan.program.step(at);
      boolean isTable = operand.node() instanceof Node.Table;
      Program.Step array = isTable ? plan.program.step(operand.operands().getFirst()) : operand;
      int given =
          sketch.given(
              array.type(),
              array.shape(),
              store.whole(isTable ? operand.operands().getFirst() : at));
      operands.add(
          isTable
              ? sketch.add(operand.node(), operand.shape(), operand.type(), List.of(given))
              : given);
    }
    List<Integer> wanted =
        results.stream()
            .map(plan.program::step)
            .map(step -> sketch.add(step.node(), step.shape(), step.type(), operands))
            .toList();
    List<Object> arrays = new Worker(plan, store).run(sketch, wanted);
    IntStream.range(0, arrays.size())
        .forEach(i -> store.put(results.get(i), new HeapStorage(arrays.get(i))));
  }

  @Override
  public String describe() {
    return Streaming.nameOf(plan.program.step(results.getFirst()).node()) + ", in the heap";
  }
}

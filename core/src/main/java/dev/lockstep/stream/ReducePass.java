package dev.lockstep.stream;

import dev.lockstep.box.Box;
import dev.lockstep.box.Sketch;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reductions over the same axes. The states of their pieces merge in pairs, so that a sum does not
 * stall.
 */
final class ReducePass implements Pass {
  /** For each reduction its state, of {@code 2^level} pieces. */
  private record Partial(int level, List<List<Object>> states) {}

  private final Streaming plan;
  private final List<Integer> results;
  private final List<Step> steps;
  private final List<Integer> axes;
  private final Shape source;

  ReducePass(Streaming plan, List<Integer> results) {
    this.plan = plan;
    this.results = results;
    this.steps = results.stream().map(plan.program::step).toList();
    this.axes = ((Node.Reduce) steps.getFirst().node()).axes();
    this.source = plan.program.step(steps.getFirst().operands().getFirst()).shape();
  }

  @Override
  public List<Integer> results() {
    return results;
  }

  private static Monoid monoidOf(Step step) {
    return ((Node.Reduce) step.node()).monoid();
  }

  @Override
  public void run(Store store) {
    List<Integer> operands = steps.stream().flatMap(step -> step.operands().stream()).toList();
    Cutter cutter = new Cutter(plan, operands, plan::isStored, source);
    List<Store.Target> targets = results.stream().map(store::target).toList();
    Conveyor.run(
        plan,
        store,
        cutter.pieces(source, axes, true, false),
        List.<Partial>of(),
        (worker, piece, turn) -> {
          Box box = piece.box().select(source.axesOtherThan(axes));
          Sketch<Worker> sketch = new Sketch<>();
          Iterator<Integer> given =
              worker.add(sketch, cutter.cone(piece.box()), operands, piece.box()).iterator();
          List<List<Integer>> states =
              steps.stream()
                  .map(step ->
                      state(
                          sketch,
                          step,
                          step.operands().stream().map(_ -> given.next()).toList(),
                          box.shape()))
                  .toList();
          Partial own = new Partial(0, run(worker, sketch, states));
          turn.take(earlier -> {
            List<Partial> stack = pushed(worker, earlier, own, piece.isLast(), box.shape());
            for (int i = 0; piece.isLast() && i < steps.size(); i++) {
              targets
                  .get(i)
                  .write(
                      box,
                      finished(
                          worker,
                          monoidOf(steps.get(i)),
                          stack.getFirst().states().get(i),
                          box.shape()));
            }
            return piece.isLast() ? List.of() : stack;
          });
        });
  }

  private List<Integer> state(
      Sketch<Worker> sketch, Step step, List<Integer> operands, Shape shape) {
    List<ScalarType> types = monoidOf(step).state();
    return IntStream.range(0, types.size())
        .mapToObj(part ->
            sketch.add(
                new Node.Reduce(monoidOf(step).giving(List.of(part)), axes),
                shape,
                types.get(part),
                operands))
        .toList();
  }

  private static List<List<Object>> run(
      Worker worker, Sketch<Worker> sketch, List<List<Integer>> states) {
    Iterator<Object> arrays =
        worker.run(sketch, states.stream().flatMap(List::stream).toList()).iterator();
    return states.stream().map(state -> state.stream().map(_ -> arrays.next()).toList()).toList();
  }

  private List<Partial> pushed(
      Worker worker, List<Partial> earlier, Partial own, boolean mergesAll, Shape shape) {
    List<Partial> stack = new ArrayList<>(earlier);
    Partial top = own;
    while (!stack.isEmpty() && (mergesAll || stack.getLast().level() == top.level())) {
      Partial before = stack.removeLast();
      Sketch<Worker> sketch = new Sketch<>();
      List<List<Integer>> merged = new ArrayList<>();
      for (int i = 0; i < steps.size(); i++) {
        Monoid monoid = monoidOf(steps.get(i));
        List<Object> both =
            Stream.concat(before.states().get(i).stream(), top.states().get(i).stream()).toList();
        merged.add(
            worker.apply(
                sketch,
                monoid.merge(),
                shape,
                Worker.given(sketch, monoid.state(), shape, both),
                steps.get(i).operands()));
      }
      top = new Partial(top.level() + 1, run(worker, sketch, merged));
    }
    stack.add(top);
    return stack;
  }

  private static Object finished(Worker worker, Monoid monoid, List<Object> state, Shape shape) {
    Sketch<Worker> sketch = new Sketch<>();
    return worker
        .run(
            sketch,
            sketch.map(
                monoid.finish().only(0), shape, Worker.given(sketch, monoid.state(), shape, state)))
        .getFirst();
  }

  @Override
  public String describe() {
    return steps.stream()
        .map(step -> monoidOf(step).name())
        .collect(Collectors.joining(", ", "reduce (", ") of " + source));
  }
}

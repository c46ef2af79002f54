package dev.lockstep.stream;

import dev.lockstep.box.Box;
import dev.lockstep.box.Sketch;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Monoids;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A histogram, or another scatter of many values into a result that the heap holds. */
final class ScatterPass implements Pass {
  private final Streaming plan;
  private final int at;
  private final Step step;
  private final List<Integer> elements;

  /** Null for the routine that counts bytes. */
  private final Node.@Nullable Scatter scatter;

  private final Monoid monoid;

  ScatterPass(Streaming plan, int at) {
    this.plan = plan;
    this.at = at;
    this.step = plan.program.step(at);
    this.scatter = step.node() instanceof Node.Scatter own ? own : null;
    this.elements = step.operands().subList(scatter == null ? 0 : 1, step.operands().size());
    this.monoid = scatter == null ? Monoids.SUM.over(step.type()) : scatter.monoid();
  }

  @Override
  public List<Integer> results() {
    return List.of(at);
  }

  @Override
  public void run(Store store) {
    Shape shape = plan.program.step(elements.getFirst()).shape();
    Cutter cutter = new Cutter(plan, elements, plan::isStored, shape);
    Object first =
        scatter == null
            ? step.type().newArray((int) step.shape().size())
            : store.whole(step.operands().getFirst());
    List<Integer> values = elements.subList(scatter == null ? 0 : 1, elements.size());
    // Each box costs a copy of the result, and so should be no smaller.
    Predicate<Box> isSmall = box -> box.size() <= step.shape().size() / 4 || cutter.fits(box);
    Object last =
        Conveyor.run(
            plan,
            store,
            Cutter.boxes(Box.whole(shape), _ -> true, isSmall, false),
            first,
            (worker, box, turn) -> {
              Sketch<Worker> sketch = new Sketch<>();
              List<Integer> operands =
                  new ArrayList<>(worker.add(sketch, cutter.cone(box), elements, box));
              if (scatter != null && !scatter.hasIdentity()) {
                turn.take(before ->
                    scattered(
                        worker, sketch, sketch.given(step.type(), step.shape(), before), operands));
                return;
              }
              Object own =
                  scattered(
                      worker,
                      sketch,
                      scatter == null
                          ? null
                          : worker
                              .apply(sketch, monoid.identity(), step.shape(), List.of(), values)
                              .getFirst(),
                      operands);
              turn.take(before -> {
                Sketch<Worker> merge = new Sketch<>();
                return worker
                    .run(
                        merge,
                        worker.apply(
                            merge,
                            monoid.merge(),
                            step.shape(),
                            Worker.given(merge, monoid.state(), step.shape(), List.of(before, own)),
                            values))
                    .getFirst();
              });
            });
    store.put(at, new HeapStorage(last));
  }

  private Object scattered(
      Worker worker, Sketch<Worker> sketch, @Nullable Integer start, List<Integer> operands) {
    return worker
        .run(
            sketch,
            List.of(
                sketch.add(
                    step.node(),
                    step.shape(),
                    step.type(),
                    Stream.concat(Stream.ofNullable(start), operands.stream()).toList())))
        .getFirst();
  }

  @Override
  public String describe() {
    return "scatter (" + monoid.name() + ")";
  }
}

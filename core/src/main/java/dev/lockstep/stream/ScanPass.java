package dev.lockstep.stream;

import dev.lockstep.box.Carries;
import dev.lockstep.box.Sketch;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A scan, whose pieces hand their carries on. */
final class ScanPass implements Pass {
  private final Streaming plan;
  private final List<Integer> results;
  private final Node.Scan scan;
  private final Step step;
  private final Carries carries;

  /** The monoid's operands. */
  private final List<Integer> elements;

  private final Formula identity;
  private final Formula merge;
  private final Formula finish;

  ScanPass(Streaming plan, List<Integer> results, Node.Scan scan) {
    this.plan = plan;
    this.results = results;
    this.scan = scan;
    this.step = plan.program.step(results.getFirst());
    this.carries = new Carries(scan);
    this.elements = step.operands().subList(scan.segmented() ? 1 : 0, step.operands().size());
    this.identity = formula(0, (_, operands) -> carries.identity(operands));
    this.merge = formula(2, carries::merged);
    this.finish = formula(2, carries::finished);
  }

  private Formula formula(int states, BinaryOperator<List<Expr>> body) {
    List<ScalarType> types = new ArrayList<>();
    Collections.nCopies(states, carries.state()).forEach(types::addAll);
    int split = types.size();
    elements.forEach(operand -> types.add(plan.program.step(operand).type()));
    return Formula.of(types, x -> body.apply(x.subList(0, split), x.subList(split, x.size())));
  }

  @Override
  public List<Integer> results() {
    return results;
  }

  @Override
  public void run(Store store) {
    Cutter cutter = new Cutter(plan, step.operands(), plan::isStored, step.shape());
    List<Store.Target> targets = results.stream().map(store::target).toList();
    Conveyor.run(
        plan,
        store,
        cutter.pieces(step.shape(), List.of(scan.axis()), !scan.inSequence(), scan.reverse()),
        List.of(),
        (Worker worker, Cutter.Piece piece, Conveyor.Turn<List<Object>> turn) -> {
          Sketch<Worker> sketch = new Sketch<>();
          List<Integer> operands =
              worker.add(sketch, cutter.cone(piece.box()), step.operands(), piece.box());
          List<Object> scanned;
          if (piece.isFirst() && piece.isLast()) {
            turn.after().complete(List.of());
            scanned =
                wanted(
                    worker, sketch, Carries.results(sketch, scan, operands, piece.box().shape()));
          } else {
            scanned = carried(worker, sketch, operands, piece, turn);
          }
          IntStream.range(0, targets.size())
              .forEach(i -> targets.get(i).write(piece.box(), scanned.get(i)));
        });
  }

  private List<Object> wanted(Worker worker, Sketch<Worker> sketch, List<Integer> all) {
    return worker.runBriefly(
        sketch,
        results.stream()
            .map(at -> all.get(((Node.Result) plan.program.step(at).node()).index()))
            .toList());
  }

  private List<Object> carried(
      Worker worker,
      Sketch<Worker> sketch,
      List<Integer> operands,
      Cutter.Piece piece,
      Conveyor.Turn<List<Object>> turn) {
    Shape shape = piece.box().shape();
    Shape lines = shape.with(scan.axis(), 1);
    List<Object> total = worker.run(sketch, carries.total(sketch, operands, shape));
    Sketch<Worker> start = new Sketch<>();
    List<Object> nothing =
        piece.isFirst()
            ? worker.run(start, worker.apply(start, identity, lines, List.of(), elements))
            : List.of();
    List<Object> before =
        turn.take(carry -> {
          Sketch<Worker> next = new Sketch<>();
          List<Object> both = Stream.concat(carry.stream(), total.stream()).toList();
          return piece.isFirst()
              ? total
              : worker.run(
                  next,
                  worker.apply(
                      next,
                      merge,
                      lines,
                      Worker.given(next, carries.state(), lines, both),
                      elements));
        });
    List<Integer> both =
        new ArrayList<>(
            Worker.given(sketch, carries.state(), lines, piece.isFirst() ? nothing : before));
    both.addAll(carries.states(sketch, operands, shape));
    return wanted(worker, sketch, worker.apply(sketch, finish, shape, both, elements));
  }

  @Override
  public String describe() {
    return "scan (" + scan.monoid().name() + ")";
  }
}

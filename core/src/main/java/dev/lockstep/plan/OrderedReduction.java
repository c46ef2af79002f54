package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * A reduction that must keep its operands' order cannot deal them out to lanes. Instead it reduces
 * short blocks side by side, and then their results in the same way. Its monoid's state is one
 * element, so a block's result stands in for the block.
 */
final class OrderedReduction {
  private static final long BLOCK = 32;

  private final Simplifier steps;
  private final Step original;
  private final Node.Reduce reduce;

  OrderedReduction(Simplifier steps, Step original, Node.Reduce reduce) {
    this.steps = steps;
    this.original = original;
    this.reduce = reduce;
  }

  int inBlocks() {
    int values = original.operands().getFirst();
    Shape shape = steps.step(values).shape();
    long length = shape.select(reduce.axes()).size();
    int axis = reduce.axes().isEmpty() ? 0 : reduce.axes().getFirst();
    if (length <= ReductionOrder.SHORT) {
      return steps.add(original);
    }
    if (reduce.axes().size() > 1) {
      List<Integer> order = shape.axesOtherThan(reduce.axes());
      axis = order.size();
      order.addAll(reduce.axes());
      List<Long> extents = original.shape().toList();
      extents.add(length);
      values =
          add(
              new Node.Reshape(),
              Shape.of(extents),
              add(new Node.View(Affine.along(shape.rank(), order)), shape.select(order), values));
    }
    if (original.type() != steps.step(values).type()) {
      return lastOfScan(values, axis);
    }
    while (steps.step(values).shape().extent(axis) > ReductionOrder.SHORT) {
      values = shortened(values, axis);
    }
    return reduced(values, axis, original.shape());
  }

  /** For a result that cannot stand in for its block, such as one part of a state. */
  private int lastOfScan(int values, int axis) {
    Shape shape = steps.step(values).shape();
    Node.Scan scan = new Node.Scan(reduce.monoid(), axis, false, false, false, false);
    int running =
        steps.add(new Step(new Node.Result(scan, 0), operandsWith(values), shape, original.type()));
    Affine last = Affine.identity(shape.rank()).with(axis, shape.extent(axis) - 1, 1);
    return add(
        new Node.Reshape(),
        original.shape(),
        add(new Node.View(last), shape.with(axis, 1), running));
  }

  /** Each whole block's result, and then the elements that are left over. */
  private int shortened(int values, int axis) {
    Shape shape = steps.step(values).shape();
    long blocks = shape.extent(axis) / BLOCK;
    long rest = shape.extent(axis) % BLOCK;
    Affine same = Affine.identity(shape.rank());
    List<Long> extents = shape.with(axis, blocks).toList();
    extents.add(BLOCK);
    List<Affine.Move> moves = new ArrayList<>(same.with(axis, 0, BLOCK).moves());
    moves.add(new Affine.Move(axis, 1));
    int split = add(new Node.View(Affine.of(shape.rank(), moves)), Shape.of(extents), values);
    int results = reduced(split, shape.rank(), shape.with(axis, blocks));
    if (rest == 0) {
      return results;
    }
    int tail =
        add(new Node.View(same.with(axis, blocks * BLOCK, 1)), shape.with(axis, rest), values);
    return add(
        new Node.Assemble(List.of(same, same.with(axis, blocks, 1))),
        shape.with(axis, blocks + rest),
        results,
        tail);
  }

  private int reduced(int values, int axis, Shape shape) {
    return steps.add(
        new Step(
            new Node.Reduce(reduce.monoid(), List.of(axis)),
            operandsWith(values),
            shape,
            original.type()));
  }

  private List<Integer> operandsWith(int values) {
    List<Integer> operands = new ArrayList<>(original.operands());
    operands.set(0, values);
    return operands;
  }

  /** A step that only moves elements. */
  private int add(Node node, Shape shape, Integer... operands) {
    return steps.add(new Step(node, List.of(operands), shape, steps.step(operands[0]).type()));
  }
}

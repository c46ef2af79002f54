package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the kernels for a scatter. A small target is copied, once for each block of the elements,
 * and the copies are reduced in order (Siegel §5.4). How many there are follows from the shapes
 * alone. A device makes its own copies, in local memory.
 */
final class ScatterLowering {
  private static final int MAX_BLOCKS = 16;
  private static final int MIN_BLOCK = 1 << 15;

  /**
   * A block has this many elements for each in its copy, so that merging the copies costs little.
   */
  private static final int DENSITY = 4;

  /**
   * Neighbouring elements take turns among copies, so that equal indices do not wait on each other.
   */
  private static final int WAYS = 4;

  private static final int MAX_WITH_WAYS = 1 << 13;

  private ScatterLowering() {}

  static Fused lower(Fuser fuser, Step step, Node.Scatter scatter, Shape elements) {
    Monoid monoid = scatter.monoid();
    long size = step.shape().size();
    int blocks =
        scatter.hasIdentity() && !scatter.isSorted() && !fuser.chooser.isForDevice()
            ? Integer.highestOneBit(
                Math.clamp(elements.size() / Math.max(DENSITY * size, MIN_BLOCK), 1, MAX_BLOCKS))
            : 1;
    int ways = blocks > 1 && monoid.commutes() && size <= MAX_WITH_WAYS ? WAYS : 1;
    Shape copies = Shape.of((long) blocks * ways, size);
    Buffer buffer = fuser.newBuffer(step.type(), blocks == 1 ? step.shape() : copies);

    List<Fused> operands = new ArrayList<>();
    step.operands().stream()
        .skip(1)
        .forEach(operand -> operands.add(fuser.get(operand).broadcastTo(elements)));
    if (ways > 1) {
      operands.set(
          0,
          Fused.combine(
              elements,
              List.of(operands.getFirst(), Fused.positions(elements)),
              x ->
                  List.of(
                      x.get(0)
                          .times(x.get(0).constant(WAYS))
                          .plus(x.get(1).and(WAYS - 1).to(ScalarType.I32)))));
    }
    // The ways of one index lie side by side.
    Shape split = Shape.of(blocks, size, ways);
    Layout places = Layout.dense(split).along(List.of(0, 2, 1));
    List<Kernel.Piece> start = new ArrayList<>();
    if (blocks > 1) {
      start.add(
          new Kernel.Piece(
              withParameters(
                  fuser, step, Fused.positions(copies).cast(step.type()), monoid.identity()),
              Layout.dense(copies)));
    }
    start.add(new Kernel.Piece(fuser.get(step.operands().getFirst()), places.along(List.of(2))));
    Kernel.Elementwise prefill = new Kernel.Elementwise(start, List.of(buffer));
    fuser.add(
        new Kernel.Scatter(
            prefill, Fused.together(elements, operands), monoid, blocks, scatter.isSorted()));
    Fused all = Fused.of(new Operand(buffer, places, step.type(), step.type().range()));
    if (blocks == 1) {
      return all.view(Affine.along(3, List.of(2)), step.shape());
    }
    return fuser.reduce(
        Fused.together(all.shape(), parts(fuser, step, all)), monoid, List.of(0, 1), step);
  }

  /** Some values, and then the monoid's parameters over their shape. */
  private static List<Fused> parts(Fuser fuser, Step step, Fused values) {
    List<Fused> parts = new ArrayList<>(List.of(values));
    step.operands().stream()
        .skip(3)
        .forEach(parameter -> parts.add(fuser.get(parameter).broadcastTo(values.shape())));
    return parts;
  }

  private static Fused withParameters(Fuser fuser, Step step, Fused unused, Formula formula) {
    return Fused.combine(unused.shape(), parts(fuser, step, unused), formula::on);
  }
}

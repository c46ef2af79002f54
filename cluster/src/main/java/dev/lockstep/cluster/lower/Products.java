package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Layouts;
import dev.lockstep.cluster.layout.Needs;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Monoids;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Matrix products, of shapes [batch, rows, depth] and [batch, depth, columns]. */
final class Products {
  private final Lowering lowering;
  private final Target target;
  private final Step step;
  private final int left;
  private final int right;
  private final long depth;

  Products(Lowering lowering, Step step) {
    this.lowering = lowering;
    this.target = lowering.target;
    this.step = step;
    this.left = step.operands().get(0);
    this.right = step.operands().get(1);
    this.depth = lowering.shapeOf(left).extent(2);
  }

  Variable result() {
    int side = (int) Math.sqrt(target.processors);
    int edge = (int) Math.cbrt(target.processors + 0.5);
    boolean rotates = side > 1 && (long) side * side * side * 2 <= Movement.MOST_MESSAGES;
    List<String> worthTrying =
        new ArrayList<>(target.processors > 1 ? List.of("depth") : List.of());
    worthTrying.addAll(edge > 1 ? List.of("cube") : List.of());
    worthTrying.addAll(rotates ? List.of("cannon") : List.of());
    Layout usual = target.blocksOf(step.shape());
    return switch (target.ask(Choice.PRODUCT, worthTrying)) {
      case "cannon" -> byCannon(side);
      case "cube" -> inLayers(Layouts.blocks(step.shape(), new int[] {1, edge, edge}), edge);
      case "depth" -> {
        Layout plane =
            target.layoutName().equals("columns")
                ? usual
                : Layouts.blocks(step.shape(), new int[] {1, 1, 1});
        yield inLayers(plane, target.processors / used(plane));
      }
      default -> inLayers(usual, 1);
    };
  }

  private static int used(Layout layout) {
    return 1 + layout.pieces().stream().mapToInt(Layout.Piece::processor).max().orElseThrow();
  }

  /** Which run of the depth is the {@code part} of so many, on the given axis of a box. */
  private Box run(Box box, int axis, int part, int parts) {
    long length = Math.ceilDiv(depth, parts);
    return box.with(axis, Math.min(depth, part * length), Math.min(depth, (part + 1) * length));
  }

  private int product(Task task, int a, int b, Box box) {
    return task.add(new Node.Product(), box.shape(), step.type(), List.of(a, b));
  }

  /**
   * Each layer of processors takes one run of the depth, and the layers' results are added up. One
   * layer is Siegel's broadcast of rows and columns, and as many as a side is Steele's cube.
   */
  private Variable inLayers(Layout plane, int layers) {
    int size = used(plane);
    int filled = (int) Math.ceilDiv(depth, Math.ceilDiv(depth, layers));
    Needs rows = new Needs();
    Needs columns = new Needs();
    List<Combining.Group> groups = new ArrayList<>();
    for (Layout.Piece piece : plane.pieces()) {
      groups.add(
          new Combining.Group(
              piece.box(),
              IntStream.range(0, filled)
                  .mapToObj(layer -> layer * size + piece.processor())
                  .toList()));
      for (int layer = 0; layer < filled; layer++) {
        rows.add(layer * size + piece.processor(), run(piece.box(), 2, layer, layers));
        columns.add(layer * size + piece.processor(), run(piece.box(), 1, layer, layers));
      }
    }
    Monoid sum = Monoids.SUM.over(step.type());
    Merge merge =
        Merge.of(lowering.out, sum, step.shape(), new Parameters(lowering, List.of(left), false));
    Variable partial =
        filled == 1 ? lowering.out.variable(step.type(), plane) : merge.parts().getFirst();
    Region region = new Region(lowering, Set.of());
    if (layers > 1 && plane.columns() > 1 && left != right) {
      region.take(left, onFace(left, rows));
      region.take(right, onFace(right, columns));
    }
    region.want(left, rows);
    region.want(right, columns);
    region.call(
        "product",
        List.of(partial),
        (local, processor) -> {
          int layer = processor / size;
          for (Box box : layer < filled ? plane.boxesOf(processor % size) : List.<Box>of()) {
            local.task.write(
                product(
                    local.task,
                    local.get(left, run(box, 2, layer, layers)),
                    local.get(right, run(box, 1, layer, layers)),
                    box),
                partial,
                box);
          }
        });
    return filled == 1
        ? partial
        : Merging.finished(
            lowering,
            merge,
            sum.finish(),
            Merging.merged(lowering, List.of(merge), groups, false).getFirst());
  }

  /** An operand on one face of the cube, from which it is spread. */
  private Variable onFace(int operand, Needs needs) {
    Map<Box, Layout.Piece> pieces = new LinkedHashMap<>();
    IntStream.range(0, target.processors)
        .forEach(processor ->
            needs
                .at(processor)
                .forEach(box -> pieces.putIfAbsent(box, new Layout.Piece(processor, box))));
    return lowering.variable(
        operand, Layout.of(lowering.shapeOf(operand), List.copyOf(pieces.values()), 1));
  }

  /**
   * After a skew, blocks of the left matrix rotate along the rows, and of the right up the columns.
   */
  private Variable byCannon(int side) {
    int[] parts = {1, side, side};
    Variable a = lowering.variable(left, Layouts.blocks(lowering.shapeOf(left), parts));
    Variable b = lowering.variable(right, Layouts.blocks(lowering.shapeOf(right), parts));
    Layout layout = Layouts.blocks(step.shape(), parts);
    // They are overwritten as they rotate.
    Variable rows = lowering.out.variable(step.type(), a.layout());
    Variable columns = lowering.out.variable(step.type(), b.layout());
    Variable result = lowering.out.variable(step.type(), layout);
    lowering.out.emit(new Instruction.Assign(List.of(rows, columns), List.of(a, b)));
    List<Phase> phases = new ArrayList<>();
    for (int turn = 0; turn < side; turn++) {
      phases.add(rotation(rows, 2, side, turn));
      phases.add(rotation(columns, 1, side, turn));
      int own = turn;
      phases.add(
          Work.ofTasks(0, processor -> accumulation(rows, columns, result, side, own, processor)));
    }
    lowering.out.collective(Kind.SHIFT, "cannon", phases, List.of(rows, columns, result), false);
    return result;
  }

  /** The run of the depth that a processor has. Steele's first rotation is part of the skew. */
  private static int partOf(int row, int column, int turn, int side) {
    return (row + column + turn + 1) % side;
  }

  /** {@code axis} is that of the depth. */
  private Round rotation(Variable moving, int axis, int side, int turn) {
    List<Message> messages = new ArrayList<>();
    long length = Math.ceilDiv(moving.shape().extent(3 - axis), side);
    for (int line = 0; line * length < moving.shape().extent(3 - axis); line++) {
      Box strip =
          Box.whole(moving.shape())
              .with(
                  3 - axis,
                  line * length,
                  Math.min((line + 1) * length, moving.shape().extent(3 - axis)));
      for (int place = 0; place < side; place++) {
        int part = partOf(line, place, turn, side);
        int source = turn == 0 ? part : (place + 1) % side;
        Box box = run(strip, axis, part, side);
        if (source != place && !box.isEmpty()) {
          messages.add(
              axis == 2
                  ? new Message(line * side + source, line * side + place, moving, box)
                  : new Message(source * side + line, place * side + line, moving, box));
        }
      }
    }
    return new Round.Fixed(
        messages,
        Load.NONE,
        (processor, inbox) -> processor.set(moving, Parcel.blocks(inbox, moving)));
  }

  private Task accumulation(
      Variable rows, Variable columns, Variable result, int side, int turn, int processor) {
    Task task = new Task();
    IntPredicate works =
        each ->
            !run(
                    Box.whole(rows.shape()),
                    2,
                    partOf(processor / side, processor % side, each, side),
                    side)
                .isEmpty();
    int part = partOf(processor / side, processor % side, turn, side);
    for (Box box : works.test(turn) ? result.layout().boxesOf(processor) : List.<Box>of()) {
      int product =
          product(
              task,
              task.read(rows, run(box, 2, part, side)),
              task.read(columns, run(box, 1, part, side)),
              box);
      if (IntStream.range(0, turn).anyMatch(works)) {
        product =
            task.map(
                    Monoids.SUM.over(step.type()).merge(),
                    box.shape(),
                    List.of(task.read(result, box), product))
                .getFirst();
      }
      task.write(product, result, box);
    }
    return task;
  }
}

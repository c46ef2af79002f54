package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Needs;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small target is a histogram: each processor fills a copy, and the copies are merged. For a
 * large one, each value is routed to the owner of its place.
 */
final class Scatters {
  /** A target of up to this size always gets copies. */
  private static final int SMALL = 1 << 10;

  private final Lowering lowering;
  private final Step step;
  private final Node.Scatter scatter;
  private final List<Integer> elements;
  private final Layout layout;
  private final Parameters parameters;

  Scatters(Lowering lowering, Step step, Node.Scatter scatter) {
    this.lowering = lowering;
    this.step = step;
    this.scatter = scatter;
    this.elements = step.operands().subList(1, step.operands().size());
    Shape shape = lowering.shapeOf(elements.getFirst());
    this.layout =
        shape.size() == 1 || scatter.monoid().commutes()
            ? lowering.target.blocksOf(shape)
            : lowering.target.layouts.inOrder(shape);
    this.parameters =
        new Parameters(
            lowering, elements.subList(1, elements.size()), scatter.monoid().hasParameters());
  }

  Variable result() {
    long each = layout.shape().size() / layout.pieces().size();
    boolean hasOneBlockEach =
        layout.pieces().stream().allMatch(piece -> layout.boxesOf(piece.processor()).size() == 1);
    return scatter.hasIdentity() && hasOneBlockEach && step.shape().size() <= Math.max(SMALL, each)
        ? byCopies()
        : byRouting();
  }

  private Variable byCopies() {
    Box all = Box.whole(step.shape());
    Merge merge = Merge.of(lowering.out, scatter.monoid(), step.shape(), parameters);
    Formula identity = parameters.bound(List.of(), (_, x) -> scatter.monoid().identity().on(x));
    Region region = Region.over(lowering, elements, layout);
    region.want(
        step.operands().getFirst(),
        Needs.of(Layout.atRoot(step.shape()), lowering.target.processors));
    region.call(
        "scatter",
        merge.variables(),
        (local, processor) -> {
          for (Box box : layout.boxesOf(processor)) {
            List<Integer> operands = new ArrayList<>(local.over(elements, box));
            operands.addFirst(
                processor == Layout.ROOT
                    ? local.get(step.operands().getFirst(), all)
                    : parameters.map(local.task, identity, step.shape(), List.of()).getFirst());
            local.task.write(
                local.task.add(scatter, step.shape(), step.type(), operands),
                merge.parts().getFirst(),
                all);
          }
        });
    Layout owners =
        Merging.merged(lowering, List.of(merge), Merging.groups(layout, _ -> all), false)
            .getFirst();
    return Merging.finished(lowering, merge, scatter.monoid().finish(), owners);
  }

  /** A negative index drops its value. */
  private Variable byRouting() {
    Layout owners = lowering.target.blocksOf(step.shape());
    Variable indices = lowering.variable(elements.get(0), layout);
    Variable values = lowering.variable(elements.get(1), layout);
    Variable start = lowering.variable(step.operands().getFirst(), owners);
    Variable result = lowering.out.variable(step.type(), owners);
    double each = (double) layout.pieces().getFirst().box().size();
    Round round =
        new Round.Routed(
            processor -> sent(processor, indices, values, owners),
            (processor, inbox) ->
                owners
                    .boxesOf(processor.number())
                    .forEach(box ->
                        apply(
                            processor, inbox, indices, values, processor.read(start, box), result)),
            2 * each,
            (Integer.BYTES + step.type().bytes()) / 2,
            new Load(each, 0));
    lowering.out.collective(
        Kind.ALL_TO_ALL,
        "routed",
        List.of(round),
        Stream.concat(Stream.of(values, indices, start, result), parameters.variables().stream())
            .toList(),
        false);
    return result;
  }

  private List<Parcel> sent(Processor processor, Variable indices, Variable values, Layout owners) {
    List<Parcel> parcels = new ArrayList<>();
    for (Box box : layout.boxesOf(processor.number())) {
      int[] positions = (int[]) processor.read(indices, box).elements();
      Object elements = processor.read(values, box).elements();
      Addresses.byPiece(owners, positions)
          .forEach((piece, places) -> {
            int to = owners.pieces().get(piece).processor();
            Box run = Box.whole(Shape.of(places.length));
            parcels.add(
                Parcel.of(
                    processor,
                    to,
                    indices,
                    new Block(run, Addresses.within(owners, piece, positions, places))));
            parcels.add(
                Parcel.of(processor, to, values, new Block(run, Block.picked(elements, places))));
          });
    }
    return parcels;
  }

  private void apply(
      Processor processor,
      List<Parcel> inbox,
      Variable indices,
      Variable values,
      Block start,
      Variable result) {
    // The two may be one variable, so they are told apart by their turns.
    List<Block> blocks = inbox.stream().map(Parcel::block).toList();
    int[] places =
        (int[])
            Block.joined(
                indices.type(),
                IntStream.range(0, blocks.size() / 2).mapToObj(i -> blocks.get(2 * i)).toList());
    Object elements =
        Block.joined(
            values.type(),
            IntStream.range(0, blocks.size() / 2).mapToObj(i -> blocks.get(2 * i + 1)).toList());
    if (places.length == 0) {
      processor.replace(result, start);
      return;
    }
    Task task = new Task();
    Shape run = Shape.of(places.length);
    List<Integer> operands =
        new ArrayList<>(
            List.of(
                task.given(step.type(), start.box().shape(), start.elements()),
                task.given(ScalarType.I32, run, places),
                task.given(values.type(), run, elements)));
    operands.addAll(parameters.read(task, 1));
    Node local = new Node.Scatter(scatter.monoid(), scatter.hasIdentity(), false);
    processor.replace(
        result,
        new Block(
            start.box(),
            task.evaluate(
                    processor, List.of(task.add(local, start.box().shape(), step.type(), operands)))
                .getFirst()));
  }
}

package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Neighbourhood;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each processor labels its stripe. The root sees only the stripes' first and last rows, joins the
 * regions that meet there, and tells each processor its first number and those of its edges.
 */
final class Labels {
  private final Lowering lowering;
  private final Step step;
  private final boolean cornersTouch;
  private final Layout layout;
  private final Variable values;
  private final Variable local;
  private final Variable counts;
  private final Variable firsts;

  /** On the edges: a region's final number, negated unless it begins in this local one. */
  private final Variable numbers;

  Labels(Lowering lowering, Step step, Routine routine) {
    this.lowering = lowering;
    this.step = step;
    this.cornersTouch = routine.attributes().getFirst() == 1;
    this.layout = lowering.target.layouts.along(step.shape(), 0);
    this.values = lowering.variable(step.operands().getFirst(), layout);
    this.local = lowering.out.variable(ScalarType.I32, layout);
    this.numbers = lowering.out.variable(ScalarType.I32, Layout.atRoot(step.shape()));
    this.counts =
        lowering.out.variable(ScalarType.I32, Layout.atRoot(Shape.of(layout.pieces().size())));
    this.firsts = lowering.out.variable(ScalarType.I32, counts.layout());
  }

  private Box entry(int processor) {
    return Box.whole(counts.shape()).with(0, processor, processor + 1L);
  }

  private static List<Box> edges(Box box) {
    return Stream.of(box.start(0), box.stop(0) - 1)
        .distinct()
        .map(row -> box.with(0, row, row + 1))
        .toList();
  }

  Variable result() {
    lowering.out.call("label", Work.ofTasks(0, this::labelled), List.of(values, local, counts));
    if (layout.pieces().size() == 1) {
      return local;
    }
    List<Message> inward = new ArrayList<>();
    List<Message> outward = new ArrayList<>();
    for (Layout.Piece piece : layout.pieces().subList(1, layout.pieces().size())) {
      int other = piece.processor();
      inward.add(new Message(other, Layout.ROOT, counts, entry(other)));
      outward.add(new Message(Layout.ROOT, other, firsts, entry(other)));
      for (Box edge : edges(piece.box())) {
        Stream.of(values, local)
            .forEach(variable -> inward.add(new Message(other, Layout.ROOT, variable, edge)));
        outward.add(new Message(Layout.ROOT, other, numbers, edge));
      }
    }
    Load joining =
        new Load((double) step.shape().size() / step.shape().extent(0) * layout.pieces().size(), 0);
    Work join =
        Work.of(
            joining,
            processor -> {
              if (processor.number() == Layout.ROOT) {
                join(processor);
                processor.count(joining);
              }
            });
    Variable result = lowering.out.variable(ScalarType.I32, layout);
    List<Variable> all = List.of(local, values, counts, firsts, numbers, result);
    lowering.out.collective(
        Kind.GATHER_SCATTER,
        "edges",
        List.of(new Round.Fixed(inward), join, new Round.Fixed(outward)),
        all,
        false);
    Load renumbering = new Load((double) layout.pieces().getFirst().box().size(), 0);
    lowering.out.call(
        "renumber",
        Work.of(
            renumbering,
            processor ->
                layout
                    .boxesOf(processor.number())
                    .forEach(box -> processor.replace(result, renumbered(processor, box)))),
        all);
    return result;
  }

  private Task labelled(int processor) {
    Task task = new Task();
    for (Box box : layout.boxesOf(processor)) {
      int labels =
          task.add(step.node(), box.shape(), ScalarType.I32, List.of(task.read(values, box)));
      Node most =
          new Node.Reduce(
              Monoids.MAX.over(ScalarType.I32), IntStream.range(0, box.rank()).boxed().toList());
      task.write(labels, local, box);
      task.write(
          task.add(most, Shape.SCALAR, ScalarType.I32, List.of(labels)), counts, entry(processor));
    }
    return task;
  }

  /** Regions are known by their local labels, after those of all earlier stripes. */
  private void join(Processor root) {
    int[] starts = new int[layout.pieces().size() + 1];
    System.arraycopy(root.whole(counts).elements(), 0, starts, 1, starts.length - 1);
    for (int i = 1; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    TreeMap<Integer, Integer> parents = new TreeMap<>();
    for (int i = 1; i < layout.pieces().size(); i++) {
      Box above = edges(layout.pieces().get(i - 1).box()).getLast();
      for (long[] move : Neighbourhood.steps(above.rank(), cornersTouch)) {
        Box below = above.movedBy(axis -> move[axis]).intersection(Box.whole(step.shape()));
        if (move[0] == 1 && !below.isEmpty()) {
          link(root, below.movedBy(axis -> -move[axis]), starts[i - 1], below, starts[i], parents);
        }
      }
    }
    int[] joined = parents.keySet().stream().mapToInt(region -> region).toArray();
    IntUnaryOperator survivorsUpTo =
        region -> region - Math.abs(Arrays.binarySearch(joined, region) + 1);
    root.set(
        firsts,
        List.of(
            new Block(
                Box.whole(firsts.shape()),
                Arrays.stream(starts, 0, starts.length - 1).map(survivorsUpTo).toArray())));
    List<Block> finals = new ArrayList<>();
    for (Layout.Piece piece : layout.pieces()) {
      int start = starts[piece.processor()];
      for (Box edge : edges(piece.box())) {
        IntUnaryOperator number =
            label ->
                (parents.containsKey(start + label) ? -1 : 1)
                    * survivorsUpTo.applyAsInt(find(parents, start + label));
        finals.add(
            new Block(
                edge,
                Arrays.stream((int[]) root.read(local, edge).elements())
                    .map(label -> label == 0 ? 0 : number.applyAsInt(label))
                    .toArray()));
      }
    }
    root.set(numbers, finals);
  }

  private void link(
      Processor root,
      Box above,
      int aboveStart,
      Box below,
      int belowStart,
      Map<Integer, Integer> parents) {
    boolean[] equal =
        root.read(values, above)
            .asArray(values.type())
            .eq(root.read(values, below).asArray(values.type()))
            .toBooleanArray();
    int[] upper = (int[]) root.read(local, above).elements();
    int[] lower = (int[]) root.read(local, below).elements();
    for (int i = 0; i < equal.length; i++) {
      if (equal[i] && upper[i] > 0) {
        int one = find(parents, aboveStart + upper[i]);
        int other = find(parents, belowStart + lower[i]);
        if (one != other) {
          parents.put(Math.max(one, other), Math.min(one, other));
        }
      }
    }
  }

  private static int find(Map<Integer, Integer> parents, int region) {
    int at = region;
    for (Integer parent = parents.get(at); parent != null; parent = parents.get(at)) {
      int further = parents.getOrDefault(parent, parent);
      parents.put(at, further);
      at = further;
    }
    return at;
  }

  private Block renumbered(Processor processor, Box box) {
    int[] table =
        new int[1 + ((int[]) processor.read(counts, entry(processor.number())).elements())[0]];
    for (Box edge : edges(box)) {
      int[] labels = (int[]) processor.read(local, edge).elements();
      int[] told = (int[]) processor.read(numbers, edge).elements();
      IntStream.range(0, labels.length).forEach(i -> table[labels[i]] = told[i]);
    }
    int last = ((int[]) processor.read(firsts, entry(processor.number())).elements())[0];
    for (int label = 1; label < table.length; label++) {
      table[label] = table[label] < 0 ? -table[label] : ++last;
    }
    processor.count(new Load((double) box.size(), 0));
    return new Block(
        box,
        Arrays.stream((int[]) processor.read(local, box).elements())
            .map(label -> table[label])
            .toArray());
  }
}

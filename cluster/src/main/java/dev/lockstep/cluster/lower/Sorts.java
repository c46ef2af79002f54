package dev.lockstep.cluster.lower;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.SortingNetwork;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Many rows are sorted where they lie. A few long ones go through Batcher's network, with sorted
 * blocks for its elements: each exchange leaves the lesser half with the lower processor.
 */
final class Sorts {
  private final Lowering lowering;
  private final Step step;
  private final Routine routine;
  private final Shape shape;

  Sorts(Lowering lowering, Step step, Routine routine) {
    this.lowering = lowering;
    this.step = step;
    this.routine = routine;
    this.shape = lowering.shapeOf(step.operands().getFirst());
  }

  Variable result() {
    return shape.extent(0) >= Math.min(shape.extent(1), lowering.target.processors)
        ? byRows()
        : byNetwork();
  }

  private Variable byRows() {
    Layout rows = lowering.target.layouts.along(shape, 0);
    Variable result =
        lowering.out.variable(step.type(), lowering.target.layouts.along(step.shape(), 0));
    Region.over(lowering, step.operands(), rows)
        .call(
            "sort",
            List.of(result),
            (local, processor) -> {
              for (Box box : rows.boxesOf(processor)) {
                Box own = box.with(1, 0, step.shape().extent(1));
                local.task.write(
                    local.task.add(
                        step.node(), own.shape(), step.type(), local.over(step.operands(), box)),
                    result,
                    own);
              }
            });
    return result;
  }

  private Variable byNetwork() {
    Layout layout = lowering.target.layouts.along(shape, 1);
    Variable given = lowering.variable(step.operands().getFirst(), layout);
    // The keys, and for their order the indices too.
    List<Variable> parts =
        lowering.out.variables(
            routine.name() == Routine.Name.SORT
                ? List.of(given.type())
                : List.of(given.type(), ScalarType.I64),
            layout);
    Load load = new Load(Load.sorting(layout.pieces().getFirst().box().size()), 0);
    List<Phase> phases = new ArrayList<>();
    phases.add(
        Work.of(
            load,
            processor -> {
              for (Box box : layout.boxesOf(processor.number())) {
                NdArray keys = processor.read(given, box).asArray(given.type());
                keep(
                    processor,
                    parts,
                    box,
                    List.of(
                        keys, Lockstep.arange(box.start(1), box.stop(1)).broadcastTo(keys.shape())),
                    true);
                processor.count(new Load(Load.sorting(box.size()), 0));
              }
            }));
    for (List<Message> messages : exchanges(layout, parts)) {
      phases.add(
          new Round.Fixed(
              messages, load, (processor, inbox) -> exchange(processor, inbox, parts, layout)));
    }
    lowering.out.collective(
        Kind.ALL_TO_ALL,
        "merge-exchange",
        phases,
        Stream.concat(parts.stream(), Stream.of(given)).toList(),
        false);
    long first = routine.attributes().getFirst();
    return lowering.cropped(
        parts.getLast(),
        layout,
        Box.whole(shape).with(1, first, first + step.shape().extent(1)),
        _ -> 0);
  }

  /** Each in the first round in which both of its processors are free. */
  private static List<List<Message>> exchanges(Layout layout, List<Variable> parts) {
    List<List<Message>> rounds = new ArrayList<>();
    int[] free = new int[layout.pieces().size()];
    SortingNetwork.sort(
        free.length,
        (low, high) -> {
          int round = Math.max(free[low], free[high]);
          free[low] = round + 1;
          free[high] = round + 1;
          if (round == rounds.size()) {
            rounds.add(new ArrayList<>());
          }
          for (Variable part : parts) {
            rounds.get(round).add(new Message(low, high, part, layout.pieces().get(low).box()));
            rounds.get(round).add(new Message(high, low, part, layout.pieces().get(high).box()));
          }
        });
    return rounds;
  }

  private static void exchange(
      Processor processor, List<Parcel> inbox, List<Variable> parts, Layout layout) {
    Box box = layout.boxesOf(processor.number()).getFirst();
    List<NdArray> both =
        parts.stream()
            .map(part ->
                Lockstep.concatenate(
                    List.of(
                        processor.read(part, box).asArray(part.type()),
                        Parcel.blocks(inbox, part).getFirst().asArray(part.type())),
                    1))
            .toList();
    if (parts.size() > 1) {
      // Equal keys keep the order of their indices.
      NdArray order = both.get(1).argsort(1).eval();
      both = both.stream().map(each -> each.takeAlongAxis(order, 1)).toList();
    }
    keep(processor, parts, box, both, processor.number() < inbox.getFirst().from());
    processor.count(new Load(Load.sorting(box.size()), 0));
  }

  /** Sorts by the first of the arrays, and keeps one end. */
  private static void keep(
      Processor processor, List<Variable> parts, Box box, List<NdArray> arrays, boolean least) {
    Slice end = least ? Slice.to(box.extent(1)) : Slice.from(-box.extent(1));
    if (parts.size() == 1) {
      processor.replace(
          parts.getFirst(), Block.of(box, arrays.getFirst().sort(1).get(Slice.all(), end)));
      return;
    }
    NdArray order = arrays.getFirst().argsort(1).get(Slice.all(), end).eval();
    for (int i = 0; i < parts.size(); i++) {
      processor.replace(parts.get(i), Block.of(box, arrays.get(i).takeAlongAxis(order, 1)));
    }
  }
}

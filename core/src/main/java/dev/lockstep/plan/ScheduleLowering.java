package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.schedule.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Runs a schedule as maps over views, each on just the sites that its later steps need. */
final class ScheduleLowering {
  /** The sites from {@code first} to {@code last} along each axis. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Sites(long[] first, long[] last) {
    Sites movedBy(List<Long> distance) {
      return new Sites(
          each(axis -> first[axis] + distance.get(axis)),
          each(axis -> last[axis] + distance.get(axis)));
    }

    Sites union(Sites other) {
      return new Sites(
          each(axis -> Math.min(first[axis], other.first[axis])),
          each(axis -> Math.max(last[axis], other.last[axis])));
    }

    Shape shape() {
      return Shape.of(each(axis -> last[axis] - first[axis] + 1));
    }

    private long[] each(IntToLongFunction value) {
      return IntStream.range(0, first.length).mapToLong(value).toArray();
    }
  }

  private final Fuser fuser;
  private final Node.Window window;
  private final Schedule schedule;
  private final List<Fused> source;
  private final List<Fused> parameters;
  private final Sites[] boxes;

  /** The parts of each step so far, over its box. */
  private final List<List<Fused>> values = new ArrayList<>();

  ScheduleLowering(
      Fuser fuser, Node.Window window, Schedule schedule, Shape shape, List<Fused> operands) {
    this.fuser = fuser;
    this.window = window;
    this.schedule = schedule;
    this.source = operands.subList(0, window.merge().results().size());
    this.parameters = operands.subList(source.size(), operands.size());
    this.boxes = new Sites[schedule.steps().size()];
    boxes[boxes.length - 1] =
        new Sites(new long[shape.rank()], Arrays.stream(shape.toArray()).map(n -> n - 1).toArray());
    for (int at = boxes.length - 1; at > 0; at--) {
      for (int operand : schedule.steps().get(at).operands()) {
        boxes[operand] = boxes[operand] == null ? readBy(at) : boxes[operand].union(readBy(at));
      }
    }
  }

  List<Fused> results() {
    Fused together = Fused.together(source.getFirst().shape(), source);
    BitSet stored = PassGrouping.of(schedule, window, together.operations()).stored();
    for (int at = 0; at < boxes.length; at++) {
      List<Fused> value = value(at);
      values.add(stored.get(at) ? fuser.stored(value) : value);
    }
    return values.getLast();
  }

  private List<Fused> value(int at) {
    return switch (schedule.steps().get(at)) {
      // Every element is in some window, so the first box is the whole source.
      case Schedule.Own _ -> source;
      case Schedule.Start start -> read(start.value(), at);
      case Schedule.Fetch fetch -> read(fetch.value(), at);
      case Schedule.Combine _ -> combined(at, window.merge()::on);
      case Schedule.Remove _ -> combined(at, x -> List.of(x.get(0).minus(x.get(1))));
    };
  }

  private List<Fused> combined(int at, UnaryOperator<List<Expr>> body) {
    Shape shape = boxes[at].shape();
    List<Fused> arguments = new ArrayList<>();
    schedule.steps().get(at).operands().forEach(operand -> arguments.addAll(read(operand, at)));
    parameters.forEach(each -> arguments.add(each.view(Affine.identity(shape.rank()), shape)));
    return Fused.combine(shape, arguments, body).apart();
  }

  private Sites readBy(int at) {
    return schedule.steps().get(at) instanceof Schedule.Fetch fetch
        ? boxes[at].movedBy(fetch.distance())
        : boxes[at];
  }

  private List<Fused> read(int operand, int reader) {
    Sites wanted = readBy(reader);
    Affine corner = Affine.identity(wanted.first().length);
    for (int axis = 0; axis < wanted.first().length; axis++) {
      corner = corner.with(axis, wanted.first()[axis] - boxes[operand].first()[axis], 1);
    }
    Affine affine = corner;
    return values.get(operand).stream().map(part -> part.view(affine, wanted.shape())).toList();
  }
}

package dev.lockstep.box;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One box of a step, as a step on boxes of its operands. This is both the inference of bounds and
 * the making of local plans, which therefore cannot disagree.
 *
 * @param builder takes a local step for each read
 */
public record Restriction(List<Read> reads, BiFunction<Sketch<?>, List<Integer>, Integer> builder) {
  /** A box of another step of the program. */
  public record Read(int step, Box box) {}

  public static Restriction of(Program program, Step step, Box box) {
    int first = step.operands().isEmpty() ? -1 : step.operands().getFirst();
    Shape source = first < 0 ? Shape.SCALAR : program.step(first).shape();
    return switch (step.node()) {
      case Node.Index _ -> new Restriction(List.of(), (sketch, _) -> positions(sketch, step, box));
      case Node.Map _, Node.Chosen _ -> alike(program, step, box, box);
      case Node.Table _ -> same(step, box, List.of(new Read(first, Box.whole(source))));
      case Node.View(Affine affine) -> view(first, affine, box);
      case Node.Reshape _ -> Reshaping.of(first, source, step.shape(), box);
      case Node.Assemble(List<Affine> places) -> assembly(program, step, places, box);
      case Node.Reduce reduce -> {
        List<Integer> kept = source.axesOtherThan(reduce.axes());
        yield alike(
            program,
            step,
            box,
            Box.of(
                source.rank(),
                axis -> kept.contains(axis) ? box.start(kept.indexOf(axis)) : 0,
                axis -> kept.contains(axis) ? box.stop(kept.indexOf(axis)) : source.extent(axis)));
      }
      case Node.Result(Node.Window window, int _) ->
          alike(
              program,
              step,
              box,
              Box.of(
                  box.rank(), box::start, axis -> box.stop(axis) + window.size().extent(axis) - 1));
      case Node.Product _ ->
          same(
              step,
              box,
              List.of(
                  new Read(first, box.with(2, 0, source.extent(2))),
                  new Read(step.operands().get(1), box.with(1, 0, source.extent(2)))));
      case Node.Call(Routine routine) when routine.name() == Routine.Name.RANK_WINDOWS -> {
        int last = box.rank() - 1;
        yield alike(
            program,
            step,
            box,
            box.with(last, box.start(last), box.stop(last) + routine.attributes().getFirst() - 1));
      }
      case Node.Call(Routine routine) when routine.isByRows() -> {
        Box rows = box.with(1, 0, step.shape().extent(1));
        Restriction whole =
            same(step, rows, List.of(new Read(first, box.with(1, 0, source.extent(1)))));
        yield new Restriction(
            whole.reads(),
            (sketch, operands) ->
                sketch.part(whole.builder().apply(sketch, operands), box.within(rows)));
      }
      default -> throw new IllegalArgumentException(step.node() + " has no boxes of its own");
    };
  }

  private static Restriction same(Step step, Box box, List<Read> reads) {
    return new Restriction(
        reads, (sketch, operands) -> sketch.add(step.node(), box.shape(), step.type(), operands));
  }

  /** For a step whose operands are broadcast together, and read over one box. */
  private static Restriction alike(Program program, Step step, Box box, Box read) {
    List<Read> reads = new ArrayList<>(step.operands().size());
    for (int operand : step.operands()) {
      reads.add(new Read(operand, unbroadcast(read, program.step(operand).shape())));
    }
    return same(step, box, reads);
  }

  /** What a box reads of an operand that is broadcast to it. */
  public static Box unbroadcast(Box box, Shape operand) {
    int skipped = box.rank() - operand.rank();
    return Box.of(
        operand.rank(),
        axis -> operand.extent(axis) == 1 ? 0 : box.start(skipped + axis),
        axis -> operand.extent(axis) == 1 ? 1 : box.stop(skipped + axis));
  }

  private static int positions(Sketch<?> sketch, Step step, Box box) {
    long[] strides = step.shape().strides();
    long offset =
        IntStream.range(0, box.rank()).mapToLong(axis -> box.start(axis) * strides[axis]).sum();
    List<Integer> operands =
        new ArrayList<>(List.of(sketch.number(offset, new Range(0, step.shape().size() - 1))));
    Shape ones = Shape.of(Collections.nCopies(box.rank(), 1L));
    for (int axis = 0; axis < box.rank(); axis++) {
      operands.add(
          sketch.add(
              new Node.Index(), ones.with(axis, box.extent(axis)), ScalarType.I64, List.of()));
    }
    Formula sum =
        Formula.of(
            Collections.nCopies(operands.size(), ScalarType.I64),
            x -> {
              Expr position = x.getFirst();
              for (int axis = 0; axis < strides.length; axis++) {
                position = position.plus(x.get(axis + 1).times(position.constant(strides[axis])));
              }
              return List.of(position.to(step.type()));
            });
    return sketch.map(sum, box.shape(), operands).getFirst();
  }

  private static Restriction view(int source, Affine affine, Box box) {
    long[] corner = affine.origin().stream().mapToLong(n -> n).toArray();
    long[] below = new long[corner.length];
    long[] above = new long[corner.length];
    for (int axis = 0; axis < box.rank(); axis++) {
      Affine.Move move = affine.moves().get(axis);
      if (move.distance() != 0) {
        corner[move.axis()] += box.start(axis) * move.distance();
        (move.distance() < 0 ? below : above)[move.axis()] +=
            (box.extent(axis) - 1) * Math.abs(move.distance());
      }
    }
    Box read =
        Box.of(
            corner.length,
            axis -> corner[axis] - below[axis],
            axis -> corner[axis] + above[axis] + 1);
    return new Restriction(
        List.of(new Read(source, read)),
        (sketch, operands) ->
            sketch.view(
                operands.getFirst(),
                new Affine(Arrays.stream(below).boxed().toList(), affine.moves()),
                box.shape()));
  }

  private static Restriction assembly(Program program, Step step, List<Affine> places, Box wanted) {
    Box box = withInterleavedAxesWhole(program, step, places, wanted);
    List<Read> reads = new ArrayList<>();
    List<Affine> local = new ArrayList<>();
    for (int i = 0; i < places.size(); i++) {
      Affine place = places.get(i);
      Box part = preimage(place, program.step(step.operands().get(i)).shape(), box);
      if (part != null) {
        List<Long> origin =
            new ArrayList<>(
                IntStream.range(0, box.rank())
                    .mapToObj(axis -> place.origin().get(axis) - box.start(axis))
                    .toList());
        for (int axis = 0; axis < part.rank(); axis++) {
          Affine.Move move = place.moves().get(axis);
          origin.set(move.axis(), origin.get(move.axis()) + part.start(axis) * move.distance());
        }
        // One that covers it all hides those before.
        if (part.size() == box.size()) {
          reads.clear();
          local.clear();
        }
        reads.add(new Read(step.operands().get(i), part));
        local.add(new Affine(origin, place.moves()));
      }
    }
    return new Restriction(
        reads,
        (sketch, operands) ->
            sketch.part(
                operands.size() == 1
                    ? sketch.reshape(operands.getFirst(), box.shape())
                    : sketch.add(new Node.Assemble(local), box.shape(), step.type(), operands),
                wanted.within(box)));
  }

  /** Where two axes of a piece step along one axis, part of that is no box of the piece. */
  private static Box withInterleavedAxesWhole(
      Program program, Step step, List<Affine> places, Box wanted) {
    Box box = wanted;
    for (int i = 0; i < places.size(); i++) {
      Shape piece = program.step(step.operands().get(i)).shape();
      for (int axis = 0, last = -1; axis < piece.rank(); axis++) {
        int along = places.get(i).moves().get(axis).axis();
        if (piece.extent(axis) > 1) {
          box = along == last ? box.with(along, 0, step.shape().extent(along)) : box;
          last = along;
        }
      }
    }
    return box;
  }

  /** The box of a piece that lands in a box of the result, or null. */
  private static @Nullable Box preimage(Affine place, Shape piece, Box box) {
    Box part = Box.whole(piece);
    boolean[] isWalked = new boolean[box.rank()];
    for (int axis = 0; axis < piece.rank(); axis++) {
      Affine.Move move = place.moves().get(axis);
      if (piece.extent(axis) > 1) {
        long origin = place.origin().get(move.axis());
        isWalked[move.axis()] = true;
        part =
            part.with(
                axis,
                Math.max(0, Math.ceilDiv(box.start(move.axis()) - origin, move.distance())),
                Math.min(
                    piece.extent(axis),
                    Math.ceilDiv(box.stop(move.axis()) - origin, move.distance())));
      }
    }
    for (int axis = 0; axis < box.rank(); axis++) {
      if (!isWalked[axis]
          && (place.origin().get(axis) < box.start(axis)
              || place.origin().get(axis) >= box.stop(axis))) {
        return null;
      }
    }
    return part.isEmpty() ? null : part;
  }
}

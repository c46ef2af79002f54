package dev.lockstep.box;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A scan in pieces along its axis: each piece is scanned alone, and merged with the carry of those
 * before. A segmented state ends in a flag, which tells that it has started again. The formulas
 * take one element of each of the monoid's operands, to find its parameters.
 */
public record Carries(Node.Scan scan) {
  public List<ScalarType> state() {
    return withFlag(scan.monoid().state(), ScalarType.BOOL);
  }

  private <T> List<T> withFlag(List<T> state, T flag) {
    return scan.segmented() ? Stream.concat(state.stream(), Stream.of(flag)).toList() : state;
  }

  public List<Expr> identity(List<Expr> operands) {
    return withFlag(
        scan.monoid().identity().on(operands),
        operands.getFirst().builder().literal(ScalarType.BOOL, 0));
  }

  /** From an earlier state and a later one. */
  public List<Expr> merged(List<Expr> states, List<Expr> operands) {
    int parts = scan.monoid().state().size();
    List<Expr> later = states.subList(states.size() / 2, states.size());
    List<Expr> merged =
        new ArrayList<>(
            scan.monoid()
                .merge()
                .on(
                    Stream.of(states, later).flatMap(each -> each.stream().limit(parts)).toList(),
                    operands));
    for (int i = 0; scan.segmented() && i < parts; i++) {
      merged.set(i, later.getLast().select(later.get(i), merged.get(i)));
    }
    return scan.segmented() ? withFlag(merged, states.get(parts).or(later.getLast())) : merged;
  }

  /** From a carry and one of {@link #states}, the scan's results. */
  public List<Expr> finished(List<Expr> states, List<Expr> operands) {
    return scan.monoid().finish().on(merged(states, operands));
  }

  /** A step for each result of a scan. */
  public static List<Integer> results(
      Sketch<?> sketch, Node.Scan scan, List<Integer> operands, Shape shape) {
    List<ScalarType> types = scan.monoid().finish().resultTypes();
    return IntStream.range(0, types.size())
        .mapToObj(i -> sketch.add(new Node.Result(scan, i), shape, types.get(i), operands))
        .toList();
  }

  /** Those of a piece alone. */
  public List<Integer> states(Sketch<?> sketch, List<Integer> operands, Shape piece) {
    return states(sketch, operands, piece, scan.exclusive());
  }

  /** A piece's state after all its elements. */
  public List<Integer> total(Sketch<?> sketch, List<Integer> operands, Shape piece) {
    Monoid monoid = scan.monoid();
    if (!scan.segmented() && monoid.commutes() && piece.extent(scan.axis()) > 1) {
      List<Integer> whole =
          Stream.concat(
                  Stream.of(sketch.broadcast(operands.getFirst(), piece)),
                  operands.stream().skip(1))
              .toList();
      Shape lines = piece.select(piece.axesOtherThan(List.of(scan.axis())));
      return IntStream.range(0, monoid.state().size())
          .mapToObj(part ->
              sketch.add(
                  new Node.Reduce(monoid.giving(List.of(part)), List.of(scan.axis())),
                  lines,
                  monoid.state().get(part),
                  whole))
          .map(part -> sketch.reshape(part, piece.with(scan.axis(), 1)))
          .toList();
    }
    long end = scan.reverse() ? 0 : piece.extent(scan.axis()) - 1;
    return states(sketch, operands, piece, false).stream()
        .map(part -> sketch.part(part, Box.whole(piece).with(scan.axis(), end, end + 1)))
        .toList();
  }

  private List<Integer> states(
      Sketch<?> sketch, List<Integer> operands, Shape piece, boolean exclusive) {
    Monoid whole =
        scan.monoid().giving(IntStream.range(0, scan.monoid().state().size()).boxed().toList());
    List<Integer> states =
        new ArrayList<>(
            results(
                sketch,
                new Node.Scan(
                    whole, scan.axis(), scan.reverse(), exclusive, scan.segmented(), false),
                operands,
                piece));
    if (scan.segmented()) {
      Node.Scan any =
          new Node.Scan(
              Monoids.MAX.over(ScalarType.BOOL), scan.axis(), scan.reverse(), false, false, false);
      states.addAll(results(sketch, any, operands.subList(0, 1), piece));
    }
    return states;
  }
}

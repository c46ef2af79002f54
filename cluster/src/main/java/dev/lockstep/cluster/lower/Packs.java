package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** Lowers a pack, as a scan and a scatter. */
final class Packs {
  private Packs() {}

  /** Steele's enumeration: a scan gives each kept element its place, and then it is sent there. */
  static Variable packed(Lowering lowering, Step pack) {
    List<Variable> inputs = pack.operands().stream().map(lowering::variable).toList();
    Shape shape = inputs.getFirst().shape();
    Shape flat = Shape.of(shape.size());
    Task graph = new Task();
    List<Integer> given =
        inputs.stream().map(input -> graph.read(input, Box.whole(input.shape()))).toList();
    int values = graph.reshape(given.get(0), flat);
    int mask = graph.reshape(graph.broadcast(given.get(1), shape), flat);
    int ones =
        graph
            .map(
                Formula.of(List.of(ScalarType.BOOL), x -> List.of(x.getFirst().to(ScalarType.I64))),
                flat,
                List.of(mask))
            .getFirst();
    int before =
        graph.add(
            new Node.Result(
                new Node.Scan(Monoids.SUM.over(ScalarType.I64), 0, false, true, false, false), 0),
            flat,
            ScalarType.I64,
            List.of(ones));
    Formula place =
        Formula.of(
            List.of(ScalarType.BOOL, ScalarType.I64),
            x ->
                List.of(
                    x.get(0)
                        .and(x.get(1).lt(x.get(1).constant(pack.shape().size())))
                        .select(x.get(1), x.get(1).constant(-1L))
                        .to(ScalarType.I32)));
    Formula zero =
        Formula.of(
            List.of(ScalarType.I64), x -> List.of(x.getFirst().builder().literal(pack.type(), 0)));
    int zeros =
        graph.add(
            new Node.Map(zero),
            pack.shape(),
            pack.type(),
            List.of(graph.add(new Node.Index(), Shape.SCALAR, ScalarType.I64, List.of())));
    List<Integer> operands =
        List.of(zeros, graph.map(place, flat, List.of(mask, before)).getFirst(), values);
    int result =
        graph.add(
            new Node.Scatter(Monoids.REPLACE.over(pack.type()), false, false),
            pack.shape(),
            pack.type(),
            operands);
    return lowering.inline(graph.program(List.of(result)), inputs).getFirst();
  }
}

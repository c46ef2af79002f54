package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The scalars that a user's operator takes after its states, which every processor has. */
final class Parameters {
  private final List<ScalarType> types = new ArrayList<>();

  /**
   * By their places among the operands. The other operands are elements, which no merge looks at.
   */
  private final TreeMap<Integer, Variable> variables = new TreeMap<>();

  private final BitSet tables = new BitSet();

  Parameters(Lowering lowering, List<Integer> operands, boolean hasAny) {
    for (int operand : operands) {
      Program.Step step = lowering.program.step(operand);
      if (hasAny && step.shape().rank() == 0) {
        tables.set(types.size(), step.node() instanceof Node.Table);
        variables.put(
            types.size(),
            lowering.movement.everywhere(
                lowering.variable(
                    step.node() instanceof Node.Table ? step.operands().getFirst() : operand)));
      }
      types.add(step.type());
    }
  }

  List<Variable> variables() {
    return List.copyOf(variables.values());
  }

  /**
   * A formula on some arguments and then the operands, as one on those arguments for {@link #map}.
   */
  Formula bound(List<ScalarType> own, BinaryOperator<List<Expr>> body) {
    List<ScalarType> all = new ArrayList<>(own);
    variables.keySet().forEach(place -> all.add(types.get(place)));
    // A formula with no arguments would have no builder.
    all.add(ScalarType.I64);
    return Formula.of(
        all,
        x -> {
          Iterator<Expr> given = x.listIterator(own.size());
          List<Expr> operands =
              IntStream.range(0, types.size())
                  .mapToObj(place ->
                      variables.containsKey(place)
                          ? given.next()
                          : x.getLast().builder().literal(types.get(place), 0))
                  .toList();
          return body.apply(x.subList(0, own.size()), operands);
        });
  }

  /** Applies a formula from {@link #bound}. */
  List<Integer> map(Task task, Formula formula, Shape shape, List<Integer> own) {
    return task.map(formula, shape, Stream.concat(own.stream(), read(task, 0).stream()).toList());
  }

  /** Those from a place among the operands on. */
  List<Integer> read(Task task, int first) {
    List<Integer> steps = new ArrayList<>();
    variables
        .tailMap(first)
        .forEach((place, variable) -> {
          int step = task.read(variable, Box.whole(variable.shape()));
          steps.add(
              tables.get(place)
                  ? task.add(new Node.Table(), Shape.SCALAR, ScalarType.REFERENCE, List.of(step))
                  : step);
        });
    return steps;
  }
}

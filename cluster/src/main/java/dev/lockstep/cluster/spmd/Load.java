package dev.lockstep.cluster.spmd;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Shape;
import java.io.Serializable;

/**
 * Local work.
 *
 * @param elements of the results that it makes
 */
public record Load(double operations, long elements) implements Serializable {
  public static final Load NONE = new Load(0, 0);

  /** For processors that work side by side. */
  public Load max(Load other) {
    return new Load(Math.max(operations, other.operations), Math.max(elements, other.elements));
  }

  /** As the papers count: an addition or a multiplication is one, and moving an element nothing. */
  public static Load of(Program program) {
    double operations = 0;
    for (Program.Step step : program.steps()) {
      double size = (double) step.shape().size();
      Shape source =
          step.operands().isEmpty()
              ? step.shape()
              : program.step(step.operands().getFirst()).shape();
      operations +=
          switch (step.node()) {
            case Node.Map map -> size * map.formula().cost();
            case Node.Reduce _ -> (double) source.size() - size;
            case Node.Product _ -> size * (double) source.extent(2);
            case Node.Scatter _ -> (double) program.step(step.operands().get(1)).shape().size();
            case Node.Call _ -> sorting(source.size());
            case Node.Result(Node.Window window, int _) ->
                size
                    * Math.min(
                        window.size().size() - 1,
                        2L * (Long.SIZE - Long.numberOfLeadingZeros(window.size().size())));
            case Node.Result _ -> size;
            default -> 0;
          };
    }
    return new Load(
        operations,
        program.outputs().stream()
            .mapToLong(output -> program.step(output).shape().size())
            .max()
            .orElse(0));
  }

  /** The operations to sort so many elements. */
  public static double sorting(long count) {
    return (double) count * (Long.SIZE - Long.numberOfLeadingZeros(count));
  }
}

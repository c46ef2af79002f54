package dev.lockstep.graph;

import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.util.List;

/**
 * A graph without its data: what an engine is asked to run. Programs compare by structure, so new
 * values in the same shapes find the plan that was made for the old ones.
 *
 * @param steps every step follows its operands
 * @param outputs positions in {@code steps}
 */
public record Program(List<Step> steps, List<Integer> outputs) implements Serializable {

  /** One node, with the positions of its operands and the shape and type of its result. */
  public record Step(Node node, List<Integer> operands, Shape shape, ScalarType type)
      implements Serializable {}

  public Step step(int position) {
    return steps.get(position);
  }
}

package dev.lockstep.plan;

import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;

/** An array that a plan reads or writes, in row-major order. Ids count up from zero. */
public record Buffer(int id, ScalarType type, Shape shape) {
  public double bytes() {
    return (double) shape.size() * type.bytes();
  }
}

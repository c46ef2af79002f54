package dev.lockstep.cluster.spmd;

import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;

/**
 * An array in the processors' memories. Besides the boxes of its layout, a processor may have been
 * sent others.
 */
public record Variable(int id, ScalarType type, Layout layout) {
  public Shape shape() {
    return layout.shape();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Variable that && id == that.id;
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return "v" + id;
  }
}

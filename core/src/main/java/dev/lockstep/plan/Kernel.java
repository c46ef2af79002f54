package dev.lockstep.plan;

import dev.lockstep.scalar.Monoid;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One pass that fills some buffers of one size. It can compute any range of their positions. */
public sealed interface Kernel {

  List<Buffer> results();

  List<Fused> bodies();

  /** How many times the kernel evaluates a body. */
  default long evaluations() {
    long count = 0;
    for (Fused body : bodies()) {
      count += body.shape().size();
    }
    return count;
  }

  /** The buffers that it reads. */
  default Set<Buffer> sources() {
    Set<Buffer> sources = new LinkedHashSet<>();
    for (Fused body : bodies()) {
      for (Operand operand : body.operands()) {
        if (operand.buffer() != null) {
          sources.add(operand.buffer());
        }
      }
    }
    return sources;
  }

  /**
   * Whether each element of {@code source} is read, if at all, just before its position is stored.
   */
  default boolean mayOverwrite(Buffer source) {
    boolean isMap = this instanceof Elementwise map && map.isWhole();
    for (Fused body : bodies()) {
      for (Operand operand : body.operands()) {
        if (source.equals(operand.buffer())
            && !(isMap && operand.layout().isDense() && !operand.isTable())) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether an element may take any time at all. */
  default boolean isUnpredictable() {
    return bodies().stream().anyMatch(body -> body.formula().isUnpredictable());
  }

  default double operations() {
    double operations = 0;
    for (Fused body : bodies()) {
      operations += (double) body.shape().size() * (body.operations() + results().size());
    }
    return operations;
  }

  /** Stores each piece in its place, in order. A plain map has one piece that covers everything. */
  record Elementwise(List<Piece> pieces, List<Buffer> results) implements Kernel {
    @Override
    public List<Fused> bodies() {
      List<Fused> bodies = new ArrayList<>();
      for (Piece piece : pieces) {
        bodies.add(piece.body());
      }
      return bodies;
    }

    /** Whether it is a plain map. */
    public boolean isWhole() {
      return pieces.size() == 1;
    }
  }

  /** A body, and where in the results its elements go. Those offsets rise with position. */
  record Piece(Fused body, Layout place) {}

  /** Feeds the body's results to a monoid. The body's axes are in the order's sequence. */
  record Reduction(Fused body, Monoid monoid, ReductionOrder order, List<Buffer> results)
      implements Kernel {
    @Override
    public List<Fused> bodies() {
      return List.of(body);
    }
  }
}

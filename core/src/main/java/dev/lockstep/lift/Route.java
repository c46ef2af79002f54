package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The conditions under which execution gets somewhere, oldest first. Where two routes meet, only
 * what follows their common start is needed to tell them apart.
 */
@SuppressWarnings("ReferenceEquality") // Routes with a common start share its nodes.
final class Route {
  private final @Nullable Route parent;
  private final Expr last;
  private final Expr holds;
  private final int length;

  private Route(@Nullable Route parent, Expr last) {
    this.parent = parent;
    this.last = last;
    this.holds = parent == null ? last : parent.holds.and(last);
    this.length = parent == null ? 0 : parent.length + 1;
  }

  static Route always(FormulaBuilder builder) {
    return new Route(null, builder.literal(ScalarType.BOOL, 1));
  }

  Expr holds() {
    return holds;
  }

  int length() {
    return length;
  }

  Route and(Expr condition) {
    return condition.is(1) ? this : new Route(this, condition);
  }

  Route commonStart(Route other) {
    Route a = this;
    Route b = other;
    while (a != b) {
      if (a.length >= b.length) {
        a = Objects.requireNonNull(a.parent);
      } else {
        b = Objects.requireNonNull(b.parent);
      }
    }
    return a;
  }

  /** The conditions that follow {@code start}. */
  Expr since(Route start) {
    Deque<Expr> conditions = new ArrayDeque<>();
    for (Route at = this; at != start; at = Objects.requireNonNull(at.parent)) {
      conditions.push(at.last);
    }
    return conditions.stream().reduce(holds.constant(1), Expr::and);
  }
}

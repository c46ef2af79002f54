package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One method's variables and stack on one route, with the objects that the lambda has made. */
final class State {
  /**
   * An object's fields or an array's elements. It is read-only once a copy of it has been merged.
   */
  record Cells(List<Symbol> values, boolean readOnly) {}

  Route route;

  /** The local variables, and then the stack. */
  final List<Symbol> slots;

  final Map<Integer, Cells> heap;

  State(Route route, List<Symbol> slots, Map<Integer, Cells> heap) {
    this.route = route;
    this.slots = new ArrayList<>(slots);
    this.heap = new TreeMap<>(heap);
  }

  /** A copy for those elements that also meet the condition. */
  State where(Expr condition) {
    return new State(route.and(condition), slots, heap);
  }

  State copy() {
    return new State(route, slots, heap);
  }

  void push(Symbol symbol) {
    slots.add(symbol);
    if (symbol instanceof Symbol.Scalar scalar && scalar.value().type().bits() == Long.SIZE) {
      slots.add(Symbol.NOTHING);
    }
  }

  void push(Expr value) {
    push(new Symbol.Scalar(value));
  }

  Symbol pop(TypeKind kind) {
    if (kind.slotSize() == 2) {
      slots.removeLast();
    }
    return slots.removeLast();
  }

  Expr popNumber(TypeKind kind) {
    return Symbol.number(pop(kind));
  }

  /** A call's arguments, first to last. */
  List<Symbol> pop(List<ClassDesc> types) {
    List<Symbol> arguments = new ArrayList<>();
    for (ClassDesc type : types.reversed()) {
      arguments.addFirst(pop(TypeKind.from(type)));
    }
    return arguments;
  }

  /** Copies the top {@code count} slots to below the {@code skipped} that lie under them. */
  void duplicate(int count, int skipped) {
    int top = slots.size() - count;
    slots.addAll(top - skipped, List.copyOf(slots.subList(top, slots.size())));
  }

  /** The cells of a local object or a tuple; otherwise null. */
  @Nullable List<Symbol> cells(Symbol object) {
    return switch (object) {
      case Symbol.Local local -> Objects.requireNonNull(heap.get(local.id())).values();
      case Symbol.Tuple tuple -> tuple.cells();
      default -> null;
    };
  }

  /** Cells of this state's own, to be changed in place. */
  List<Symbol> writable(Symbol object) {
    if (!(object instanceof Symbol.Local local)
        || Objects.requireNonNull(heap.get(local.id())).readOnly()) {
      throw new Unliftable(
          "it changes an object that comes from outside, or that a condition chose");
    }
    List<Symbol> own = new ArrayList<>(Objects.requireNonNull(cells(object)));
    heap.put(local.id(), new Cells(own, false));
    return own;
  }
}

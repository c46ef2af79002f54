package dev.lockstep;

import dev.lockstep.WindowOperator.Algebra;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Windowing;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the nodes for a window's reduction, one axis after another. */
record Sliding(Placement placement, @Nullable Windowing method) {
  Sliding {
    method = method != null ? method : Settings.engine().traits().windowing();
  }

  /** A method that takes each element in turn is written out, a step for each. */
  private static final int MAX_ONE_BY_ONE = 4096;

  /** The parts of each position's state. */
  List<NdArray> reduce(NdArray x, WindowOperator operator) {
    Border border = placement.border();
    if (border == null) {
      placement.positions(x.extents()); // Throws if the window does not fit.
    }
    List<List<Integer>> turns = turns(operator);
    NdArray constant =
        Scalars.exactly(placement.name(), border == null ? 0 : border.value, x.type());
    List<NdArray> fill = operator.lift().apply(constant);
    // Padding an axis just before its turn seldom needs a copy, but a tuple would be taken apart.
    boolean padsEachAxis = fill.size() == 1 && turns.size() > 1;
    List<NdArray> state =
        operator
            .lift()
            .apply((padsEachAxis ? placement.along(turns.getFirst()) : placement).padded(x));
    long count = 1;
    for (List<Integer> axes : turns) {
      Placement line = placement.along(axes);
      if (padsEachAxis && count > 1) {
        state =
            List.of(
                line.padded(
                    state.getFirst(), Elementwise.cast(fill.getFirst(), state.getFirst().type())));
      }
      count *= line.size().size();
      if (operator.algebra() == Algebra.EXACT_SUM) {
        Range sums = Primitive.MUL.range(List.of(x.type().range(), Range.of(count)));
        state = List.of(Elementwise.cast(state.getFirst(), ScalarType.smallestHolding(sums)));
      }
      if (padsEachAxis
          && border != null
          && border.rule == Border.Rule.CONSTANT
          && !operator.leavesAlone(border)) {
        NdArray run =
            Views.broadcastTo(
                placement.name(),
                Elementwise.cast(fill.getFirst(), state.getFirst().type()),
                line.size());
        fill =
            List.of(
                Views.reshape(
                    along(line.inside(), List.of(run), operator).getFirst(), Shape.SCALAR));
      }
      state = along(line, state, operator);
    }
    return state;
  }

  /** Rows come first where order matters, and otherwise last, when they are in cache. */
  private List<List<Integer>> turns(WindowOperator operator) {
    List<Integer> axes = placement.wideAxes();
    if (method == Windowing.SEQUENTIAL && !axes.isEmpty()) {
      return List.of(axes);
    }
    return (operator.algebra() == Algebra.ORDERED ? axes.reversed() : axes)
        .stream().map(List::of).toList();
  }

  private List<NdArray> along(Placement line, List<NdArray> state, WindowOperator operator) {
    long width = line.size().size();
    if (method == Windowing.PREFIX && Long.bitCount(width) != 1) {
      throw Errors.argument(
          placement.name(), "PREFIX needs powers of two, not size " + placement.size());
    }
    if ((method == Windowing.SEQUENTIAL || method == Windowing.COMMUTATIVE)
        && width > MAX_ONE_BY_ONE) {
      throw Errors.argument(
          placement.name(),
          "%s takes at most %d elements in turn, not size %s"
              .formatted(method, MAX_ONE_BY_ONE, placement.size()));
    }
    Formula merge = operator.merge().apply(state.stream().map(NdArray::type).toList());
    Node.Window window =
        new Node.Window(
            operator.name(), merge, line.size(), line.befores(), method, operator.trait());
    Shape positions = line.positions(state.getFirst().extents());
    NdArray[] operands =
        Stream.concat(state.stream(), operator.parameters().stream()).toArray(NdArray[]::new);
    return IntStream.range(0, state.size())
        .mapToObj(part ->
            NdArray.of(new Node.Result(window, part), positions, merge.resultType(part), operands))
        .toList();
  }
}

package dev.lockstep.gpu.code;

import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An index of a kernel's shape, as expressions; axes that it does not name are at zero. */
record Site(Source source, SortedMap<Integer, String> indices) {
  /** The widest load or store. */
  static final int VECTOR_BYTES = 16;

  /** Neighbouring axes that count as one, named by the innermost. */
  record Run(int axis, long extent) {}

  static Site origin(Source source) {
    return new Site(source, new TreeMap<>());
  }

  static List<Layout> layouts(Fused body) {
    return body.streams().stream().map(Operand::layout).toList();
  }

  static List<Integer> axes(Shape shape) {
    return shape.axesOtherThan(List.of());
  }

  /** The axes, merged wherever every layout allows it. */
  static List<Run> runs(Shape shape, List<Integer> axes, List<Layout> layouts) {
    List<Run> runs = new ArrayList<>();
    for (int axis : axes) {
      long extent = shape.extent(axis);
      if (extent > 1) {
        boolean continues =
            !runs.isEmpty()
                && layouts.stream()
                    .allMatch(layout ->
                        layout.stride(runs.getLast().axis()) == layout.stride(axis) * extent);
        runs.add(new Run(axis, continues ? runs.removeLast().extent() * extent : extent));
      }
    }
    return runs;
  }

  Site with(int axis, String index) {
    SortedMap<Integer, String> more = new TreeMap<>(indices);
    more.put(axis, index);
    return new Site(source, more);
  }

  /** Moves to a position, in row-major order, among the runs. */
  Site at(List<Run> runs, String position) {
    Site site = this;
    String rest = position;
    for (int i = runs.size() - 1; i > 0; i--) {
      Source.Split split = source.split(rest, runs.get(i).extent());
      site = site.with(runs.get(i).axis(), split.low());
      rest = split.high();
    }
    return runs.isEmpty() ? site : site.with(runs.getFirst().axis(), rest);
  }

  /** Moves to a position along some of a body's axes. */
  Site at(Fused body, List<Integer> axes, String position) {
    return at(runs(body.shape(), axes, layouts(body)), position);
  }

  String offset(Layout layout) {
    StringBuilder sum = new StringBuilder();
    indices.forEach((axis, index) -> {
      if (layout.stride(axis) != 0) {
        sum.append("(%s) * %s + ".formatted(index, source.number(layout.stride(axis))));
      }
    });
    return sum + source.number(layout.start());
  }

  /** The body's results. */
  List<String> evaluate(Fused body) {
    return evaluate(body, Map.of());
  }

  /** The same where the values of some operands are at hand. */
  List<String> evaluate(Fused body, Map<Operand, String> given) {
    Map<Operand, String> loaded = new HashMap<>(given);
    for (Vector vector :
        Vector.among(body.streams().stream().filter(each -> !given.containsKey(each)).toList())) {
      if (vector.parts().size() > 1) {
        String value =
            source.declare(
                vector.type(),
                "*(global const %s*) (%s + (%s))"
                    .formatted(
                        vector.type(), source.reading(vector.buffer()), offset(vector.layout())));
        vector
            .parts()
            .forEach((lane, part) -> loaded.put(part, value + ".s" + Integer.toHexString(lane)));
      }
    }
    return FormulaCode.write(
        source, body.formula(), i -> loaded.computeIfAbsent(body.operands().get(i), this::load));
  }

  /**
   * A formula that takes some values and then the body's results, of which only the used are
   * computed.
   */
  List<String> feed(Fused body, Formula consumer, List<ScalarType> types, List<String> values) {
    return FormulaCode.write(
        source,
        body.feeding(consumer, types),
        i -> i < values.size() ? values.get(i) : load(body.operands().get(i - values.size())));
  }

  private String load(Operand operand) {
    Buffer buffer = operand.buffer();
    if (buffer == null) {
      return offset(operand.layout());
    }
    return operand.isTable()
        ? source.reference(buffer)
        : source.reading(buffer) + "[" + offset(operand.layout()) + "]";
  }

  /** Stores a piece's values, which come shift by shift. */
  void store(Kernel.Piece piece, List<Buffer> results, List<String> values) {
    Map<Operand, String> stores = new LinkedHashMap<>();
    Iterator<String> value = values.iterator();
    for (long shift : piece.shifts()) {
      for (Buffer result : results) {
        stores.put(
            Operand.whole(result, Range.ALL).with(piece.place().movedBy(shift)), value.next());
      }
    }
    for (Vector vector : Vector.among(List.copyOf(stores.keySet()))) {
      if (vector.lanes() > 1 && vector.parts().size() == vector.lanes()) {
        source.line(
            "*(global %1$s*) (%2$s + (%3$s)) = (%1$s) (%4$s);",
            vector.type(),
            source.writing(vector.buffer()),
            offset(vector.layout()),
            vector.parts().values().stream().map(stores::get).collect(Collectors.joining(", ")));
      } else {
        for (Operand part : vector.parts().values()) {
          source.line(
              "%s[%s] = %s;",
              source.writing(vector.buffer()),
              offset(part.layout()),
              Objects.requireNonNull(stores.get(part)));
        }
      }
    }
  }
}

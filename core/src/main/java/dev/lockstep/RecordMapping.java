package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Value;
import dev.lockstep.lift.Contract;
import dev.lockstep.lift.Form;
import dev.lockstep.lift.Lifter;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies a lambda from one record to another, whose components may be arrays. */
final class RecordMapping {
  private static final String NAME = "mapRecords";

  /** Each element of so small an array can be an operand, and so a vector. */
  private static final int MAX_SPREAD = 1024;

  /** The lifter lets data choose among so many operands. */
  private static final int MAX_CHOSEN = 16;

  private static final int MAX_RESULT = 256;

  private final List<Form> forms = new ArrayList<>();
  private final List<NdArray> operands = new ArrayList<>();
  private final Contract contract;

  private RecordMapping(Class<?> type, List<NdArray> arrays, Form result, int mostSpread) {
    RecordComponent[] components = type.getRecordComponents();
    if (components.length != arrays.size() || arrays.isEmpty()) {
      throw Errors.argument(
          NAME,
          "%s needs an array for each of its %d components, not %d"
              .formatted(type.getSimpleName(), components.length, arrays.size()));
    }
    for (int i = 0; i < components.length; i++) {
      add(components[i].getType(), arrays.get(i), mostSpread);
    }
    this.contract =
        new Contract(
            Mapping.methodOf(Lambda.RecordToRecord.class),
            List.of(new Form.Tuple(type, forms)),
            result);
  }

  static List<NdArray> map(Class<?> type, List<NdArray> arrays, Record blank, Serializable lambda) {
    List<Object> parts = Form.componentsOf(blank);
    RecordComponent[] components = blank.getClass().getRecordComponents();
    List<Shape> shapes =
        parts.stream()
            .map(part -> part.getClass().isArray() ? Lockstep.array(part).extents() : Shape.SCALAR)
            .toList();
    if (shapes.stream().anyMatch(shape -> shape.size() > MAX_RESULT || shape.size() == 0)) {
      throw Errors.argument(NAME, "an array in the result has 1 to " + MAX_RESULT + " elements");
    }
    Form result =
        new Form.Tuple(
            blank.getClass(),
            IntStream.range(0, parts.size())
                .mapToObj(i -> spread(components[i].getType(), shapes.get(i).toList()))
                .toList());
    RecordMapping mapping = new RecordMapping(type, arrays, result, MAX_SPREAD);
    if (Lifter.lift(lambda, mapping.contract).isOpaque()) {
      mapping = new RecordMapping(type, arrays, result, MAX_CHOSEN);
    }
    Iterator<NdArray> scalars =
        Mapping.apply(NAME, lambda, mapping.contract, mapping.operands).iterator();
    return shapes.stream().map(shape -> gathered(scalars, shape)).toList();
  }

  private void add(Class<?> type, NdArray given, int mostSpread) {
    Class<?> element = type;
    int first = given.ndim();
    for (; element.isArray(); element = element.componentType()) {
      first--;
    }
    if (first < 0 || !element.isPrimitive() || element == char.class) {
      throw Errors.argument(
          NAME, "shape %s cannot give a %s".formatted(given.extents(), type.getSimpleName()));
    }
    ScalarType scalar = ScalarType.storedAs(element);
    List<Long> extents = given.extents().toList().subList(first, given.ndim());
    Shape own = Shape.of(extents);
    Shape outer = Shape.of(given.extents().toList().subList(0, first));
    if (own.size() > 0 && own.size() <= (overlaps(given) ? MAX_SPREAD : mostSpread)) {
      forms.add(spread(type, extents));
      long[] strides = own.strides();
      for (long at = 0; at < own.size(); at++) {
        List<Slice> index = new ArrayList<>(Collections.nCopies(first, Slice.all()));
        for (int axis = 0; axis < strides.length; axis++) {
          index.add(Slice.at(at / strides[axis] % own.extent(axis)));
        }
        operands.add(
            Mapping.widened(
                NAME, own.rank() == 0 ? given : given.get(index.toArray(new Slice[0])), scalar));
      }
      return;
    }
    forms.add(new Form.Table(type, extents.size()));
    operands.add(
        Parameters.table(
            given.size() == 0
                ? Creation.full(0, scalar, Shape.of(1))
                : Mapping.widened(NAME, given, scalar)));
    operands.add(Creation.positions(outer, ScalarType.I32));
    extents.forEach(extent -> operands.add(Parameters.of(Math.toIntExact(extent))));
  }

  /** A table of such a view would repeat its source many times over. */
  private static boolean overlaps(NdArray x) {
    Value source = x.value();
    while (source.source() instanceof Value.Pending(Node.View _, List<Value> viewed, int _)) {
      source = viewed.getFirst();
    }
    return x.size() > 2 * source.shape().size();
  }

  private static Form spread(Class<?> type, List<Long> extents) {
    return extents.isEmpty()
        ? new Form.Scalar(ScalarType.storedAs(type))
        : Form.array(
            type,
            extents.getFirst().intValue(),
            spread(type.componentType(), extents.subList(1, extents.size())));
  }

  private static NdArray gathered(Iterator<NdArray> scalars, Shape own) {
    List<NdArray> parts = Stream.generate(scalars::next).limit(own.size()).toList();
    List<Long> extents = parts.getFirst().extents().toList();
    extents.addAll(own.toList());
    return own.rank() == 0
        ? parts.getFirst()
        : Views.reshape(Lockstep.stack(parts, -1), Shape.of(extents));
  }
}

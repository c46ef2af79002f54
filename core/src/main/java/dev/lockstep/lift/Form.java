package dev.lockstep.lift;

import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** How a Java value is made of scalars. A formula sees only those, in order. */
public sealed interface Form extends Serializable {
  /** A primitive, or as a result anything that can be converted to one. */
  record Scalar(ScalarType type) implements Form {}

  /** An int that is known when the lambda is lifted, and so is no scalar of the formula. */
  record Constant(int value) implements Form {}

  /** A record or a small array. */
  record Tuple(Class<?> type, List<Form> parts) implements Form {}

  /**
   * An array of any length, which is one of several that lie end to end in a table. Its scalars are
   * the table, its own number, and its extents.
   */
  record Table(Class<?> type, int rank) implements Form {
    /** A copy of one, from a flat array of them. */
    public Object copy(Object flat, int number, List<Integer> extents) {
      return nested(type, flat, number, extents);
    }

    private static Object nested(Class<?> type, Object flat, int row, List<Integer> extents) {
      int length = extents.getFirst();
      Object array = Array.newInstance(type.componentType(), length);
      if (extents.size() == 1) {
        System.arraycopy(flat, row * length, array, 0, length);
      } else {
        Arrays.setAll(
            (Object[]) array,
            i ->
                nested(
                    type.componentType(),
                    flat,
                    row * length + i,
                    extents.subList(1, extents.size())));
      }
      return array;
    }
  }

  /** An array of {@code length} elements. */
  static Form array(Class<?> type, int length, Form element) {
    return new Tuple(type, Collections.nCopies(length, element));
  }

  /** A primitive, or a record of primitives and other such records. */
  static Form of(Class<?> type) {
    if (!type.isRecord()) {
      return new Scalar(ScalarType.storedAs(type));
    }
    return new Tuple(
        type, Arrays.stream(type.getRecordComponents()).map(part -> of(part.getType())).toList());
  }

  /** The boxed scalars of a value of this form. */
  default List<Object> scalarsOf(Object value) {
    if (!(this instanceof Tuple tuple)) {
      return Collections.singletonList(value);
    }
    Objects.requireNonNull(value, "the lambda returned null");
    if (tuple.type().isArray() && Array.getLength(value) != tuple.parts().size()) {
      throw new IllegalArgumentException(
          "the lambda gave an array of length %d where %d was declared"
              .formatted(Array.getLength(value), tuple.parts().size()));
    }
    return IntStream.range(0, tuple.parts().size())
        .boxed()
        .flatMap(i -> tuple.parts().get(i).scalarsOf(part(value, i)).stream())
        .toList();
  }

  static List<Object> componentsOf(Record record) {
    return IntStream.range(0, record.getClass().getRecordComponents().length)
        .mapToObj(i -> part(record, i))
        .toList();
  }

  private static Object part(Object tuple, int index) {
    if (tuple.getClass().isArray()) {
      return Array.get(tuple, index);
    }
    Method accessor = tuple.getClass().getRecordComponents()[index].getAccessor();
    return ReflectiveCallee.reflect(accessor, () -> accessor.invoke(tuple));
  }

  static List<ScalarType> scalars(List<Form> forms) {
    List<ScalarType> types = new ArrayList<>();
    for (Form form : forms) {
      switch (form) {
        case Scalar scalar -> types.add(scalar.type());
        case Constant _ -> {}
        case Table table -> {
          types.add(ScalarType.REFERENCE);
          types.addAll(Collections.nCopies(1 + table.rank(), ScalarType.I32));
        }
        case Tuple tuple -> types.addAll(scalars(tuple.parts()));
      }
    }
    return types;
  }
}

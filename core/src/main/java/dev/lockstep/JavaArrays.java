package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.ScalarType;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Moves elements between arrays and Java's own containers. */
final class JavaArrays {
  private JavaArrays() {}

  static boolean isFlat(Object data) {
    return data.getClass().isArray() && data.getClass().componentType().isPrimitive();
  }

  static NdArray wrap(Object data, ScalarType type) {
    requireFlat("wrap", data, type);
    return NdArray.stored(Shape.of(Array.getLength(data)), type, new HeapStorage(data));
  }

  static ScalarType elementType(String operation, Class<?> container) {
    Class<?> element = container;
    while (element.isArray()) {
      element = element.componentType();
    }
    if (!container.isArray() || !element.isPrimitive()) {
      throw Errors.argument(
          operation, "expected an array of primitives, not " + container.getSimpleName());
    }
    return ScalarType.storedAs(element);
  }

  static NdArray copyOf(Object data) {
    return switch (data) {
      // Java boxes the argument of array(1f), which must mean what array(1f, 2f) does.
      case Boolean _, Byte _, Short _, Integer _, Long _, Float _, Double _ ->
          copyOfNested(holding(data));
      case Buffer buffer -> {
        ScalarType type = NioBuffers.elementType(buffer);
        Object flat = type.newArray(buffer.remaining());
        NioBuffers.read(buffer, flat);
        yield wrap(flat, type);
      }
      default -> copyOfNested(data);
    };
  }

  /** A primitive array of one boxed value. */
  static Object holding(Object boxed) {
    Object one =
        Array.newInstance(MethodType.methodType(boxed.getClass()).unwrap().returnType(), 1);
    Array.set(one, 0, boxed);
    return one;
  }

  private static NdArray copyOfNested(Object data) {
    ScalarType type = elementType("array", data.getClass());
    List<Long> extents = new ArrayList<>();
    List<Object> rows = List.of(data);
    for (Class<?> level = data.getClass(); level.isArray(); level = level.componentType()) {
      int length = commonLength(rows, extents);
      extents.add((long) length);
      if (level.componentType().isArray()) {
        rows = children(rows);
      }
    }
    Shape shape = Shape.of(extents);
    Object flat = type.newArray(HeapStorage.length(shape));
    int length = (int) shape.extent(shape.rank() - 1);
    for (int i = 0; i < rows.size(); i++) {
      System.arraycopy(rows.get(i), 0, flat, i * length, length);
    }
    return NdArray.stored(shape, type, new HeapStorage(flat));
  }

  private static int commonLength(List<Object> rows, List<Long> outer) {
    int length = rows.isEmpty() || rows.getFirst() == null ? 0 : Array.getLength(rows.getFirst());
    for (int i = 0; i < rows.size(); i++) {
      Object row = rows.get(i);
      if (row == null || Array.getLength(row) != length) {
        String found =
            row == null
                ? "is null"
                : "has length " + Array.getLength(row) + " where the first has " + length;
        throw Errors.argument(
            "array",
            "the nested array is ragged: at depth %d, row %d %s".formatted(outer.size(), i, found));
      }
    }
    return length;
  }

  private static List<Object> children(List<Object> rows) {
    List<Object> children = new ArrayList<>();
    for (Object row : rows) {
      Collections.addAll(children, (Object[]) row);
    }
    return children;
  }

  /** The elements in the type that {@code primitive} stores: the same bits, or the same values. */
  private static Value convertedFor(String operation, NdArray x, ScalarType type) {
    Evaluator.storage(x.value());
    if (x.type().primitive() == type.primitive()) {
      return x.value();
    }
    return (type.isFloat()
            ? Elementwise.cast(x, type)
            : Elementwise.castExactly(operation, x, type))
        .value();
  }

  static <T> T toFlat(String operation, NdArray x, Class<T> container) {
    ScalarType type = elementType(operation, container);
    Value converted = convertedFor(operation, x, type);
    Object flat = type.newArray(HeapStorage.length(x.extents()));
    fill(converted, flat);
    return container.cast(flat);
  }

  static <T> T toNested(NdArray x, Class<T> container) {
    ScalarType type = elementType("toNested", container);
    int[] extents = new int[x.ndim()];
    Arrays.setAll(extents, axis -> HeapStorage.length(Shape.of(x.shape(axis))));
    if (container.getName().lastIndexOf('[') + 1 != x.ndim()) {
      throw Errors.argument(
          "toNested",
          "shape " + x.extents() + " does not have the rank of " + container.getSimpleName());
    }
    Storage storage = Evaluator.storage(convertedFor("toNested", x, type));
    Object nested = Array.newInstance(type.primitive(), extents);
    List<Object> rows = List.of(nested);
    for (int depth = 1; depth < extents.length; depth++) {
      rows = children(rows);
    }
    int length = extents[extents.length - 1];
    for (int i = 0; i < rows.size(); i++) {
      storage.read((long) i * length, rows.get(i), 0, length);
    }
    return container.cast(nested);
  }

  static void into(NdArray x, Object target) {
    if (target instanceof Buffer buffer) {
      if (NioBuffers.elementType(buffer).primitive() != x.type().primitive()
          || buffer.remaining() != x.size()) {
        throw Errors.argument(
            "into",
            "%s %s needs a buffer with %d %ss remaining, not %s"
                .formatted(x.type(), x.extents(), x.size(), x.type().primitive(), buffer));
      }
      Object flat = x.type().newArray(buffer.remaining());
      fill(x.value(), flat);
      NioBuffers.write(flat, buffer);
    } else {
      requireTarget(target, x.type(), x.extents());
      fill(x.value(), target);
    }
  }

  private static void fill(Value value, Object flat) {
    Storage storage = value.storage();
    if (storage != null) {
      storage.read(0, flat, 0, Array.getLength(flat));
    } else {
      Evaluator.into(value, flat);
    }
  }

  static void requireTarget(Object target, ScalarType type, Shape shape) {
    requireFlat("into", target, type);
    if (Array.getLength(target) != shape.size()) {
      throw Errors.argument(
          "into",
          "shape %s needs a target of length %d, not %d"
              .formatted(shape, shape.size(), Array.getLength(target)));
    }
  }

  private static void requireFlat(String operation, Object data, ScalarType type) {
    if (data.getClass().componentType() != type.primitive()) {
      throw Errors.argument(
          operation,
          "%s elements need a %s[], not %s"
              .formatted(type, type.primitive(), data.getClass().getSimpleName()));
    }
  }

  /** One element as a Long, or for floats a Double. With no index, the array must have only one. */
  static Number element(NdArray x, long... index) {
    if (index.length != x.ndim() && !(index.length == 0 && x.size() == 1)) {
      throw Errors.argument(
          "index",
          "%d indices do not name one element of shape %s".formatted(index.length, x.extents()));
    }
    long position = 0;
    for (int axis = 0; axis < index.length; axis++) {
      position = position * x.shape(axis) + Indexing.checked(index[axis], axis, x.extents());
    }
    if (x.value().storage() == null && !Retention.isModest(x.value())) {
      return element(x.get(index));
    }
    Object one = x.type().newArray(1);
    Evaluator.storage(x.value()).read(position, one, 0, 1);
    if (x.type().isFloat()) {
      return Array.getDouble(one, 0);
    }
    return x.type() == ScalarType.BOOL
        ? (Array.getBoolean(one, 0) ? 1L : 0L)
        : x.type().wrap(Array.getLong(one, 0));
  }
}

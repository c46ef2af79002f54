package dev.lockstep.lift;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Captured arrays of primitives, flat or nested. */
final class Tables {
  private Tables() {}

  static boolean holdsPrimitives(@Nullable Object value) {
    return value != null && value.getClass().isArray() && elementOf(value.getClass()).isPrimitive();
  }

  private static Class<?> elementOf(Class<?> type) {
    return type.isArray() ? elementOf(type.componentType()) : type;
  }

  /** The extents of a rectangular array that has elements of one of our types; otherwise null. */
  static @Nullable List<Integer> extents(@Nullable Object value) {
    if (value == null
        || !holdsPrimitives(value)
        || (value instanceof Object[] && elementOf(value.getClass()) == char.class)
        || Array.getLength(value) == 0) {
      return null;
    }
    List<Integer> extents = new ArrayList<>(List.of(Array.getLength(value)));
    if (value instanceof Object[] rows) {
      List<Integer> first = extents(rows[0]);
      if (first == null || !Arrays.stream(rows).allMatch(row -> first.equals(extents(row)))) {
        return null;
      }
      extents.addAll(first);
    }
    return extents;
  }

  /** A deep copy. Arrays that were one array stay so. */
  static @Nullable Object copy(@Nullable Object array, IdentityHashMap<Object, Object> copies) {
    if (array == null || copies.containsKey(array)) {
      return copies.get(array);
    }
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().componentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    if (copy instanceof Object[] rows) {
      Arrays.setAll(rows, i -> copy(rows[i], copies));
    }
    copies.put(array, copy);
    return copy;
  }
}

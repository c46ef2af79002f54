package dev.lockstep.lift;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The values that a translation took from around a lambda, as steps that can be taken again, with
 * what it assumed about each.
 */
record Reads(List<Read> steps, List<Object> assumptions) {
  /** The first value is the lambda itself. */
  static final int LAMBDA = 0;

  /** Table lengths up to this are built into the code, so that loops over them unroll. */
  private static final int SHORT_TABLE = 64;

  /** A way to a value, from the earlier value that {@code from} numbers. */
  sealed interface Read {}

  record Opened(int from) implements Read {}

  record Captured(int from, int index) implements Read {}

  record FieldOf(int from, Field field) implements Read {}

  record Element(int from, int index) implements Read {}

  /** The length of an array, or of its first row at some depth. */
  record Length(int from, int depth) implements Read {}

  record Ordinal(int from) implements Read {}

  record Same(int from, int other) implements Read {}

  static @Nullable Object take(Read read, List<@Nullable Object> earlier) {
    IntFunction<Object> value = from -> Objects.requireNonNull(earlier.get(from));
    return switch (read) {
      case Opened(int from) -> Lambdas.open(value.apply(from));
      case Captured(int from, int index) ->
          ((SerializedLambda) value.apply(from)).getCapturedArg(index);
      case FieldOf(int from, Field field) -> get(field, value.apply(from));
      case Element(int from, int index) -> Array.get(value.apply(from), index);
      case Length(int from, int depth) -> {
        Object row = value.apply(from);
        for (int level = 0; level < depth; level++) {
          row = Array.get(row, 0);
        }
        yield Array.getLength(row);
      }
      case Ordinal(int from) -> ordinal((Enum<?>) value.apply(from));
      case Same(int from, int other) -> isSame(value.apply(from), value.apply(other));
    };
  }

  @SuppressWarnings("EnumOrdinal")
  private static int ordinal(Enum<?> constant) {
    return constant.ordinal();
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Object a, Object b) {
    return a == b;
  }

  private static @Nullable Object get(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException | LinkageError e) {
      throw new Unliftable("the field cannot be read: " + e);
    }
  }

  /**
   * Whether a length is built into the code. A power of two often makes a bounds check needless.
   */
  static boolean isFixed(int length) {
    return length <= SHORT_TABLE || Integer.bitCount(length) == 1;
  }

  /** All that a translation may depend on. The rest of a value is a parameter. */
  static Object assumption(Read read, @Nullable Object value) {
    if (value == null) {
      return "null";
    }
    if (read instanceof Length && isFixed((Integer) value)) {
      return value;
    }
    if (!value.getClass().isArray()) {
      return value.getClass();
    }
    return List.of(
        value.getClass(), Tables.extents(value) == null ? Array.getLength(value) : "table");
  }

  /** The values for another instance, or null as soon as one breaks its assumption. */
  @Nullable List<@Nullable Object> repeat(Object lambda) {
    List<@Nullable Object> values = new ArrayList<>(steps.size() + 1);
    values.add(lambda);
    for (int i = 0; i < steps.size(); i++) {
      Object value = take(steps.get(i), values);
      if (!assumption(steps.get(i), value).equals(assumptions.get(i))) {
        return null;
      }
      values.add(value);
    }
    return values;
  }
}

package dev.lockstep.lift;

import dev.lockstep.scalar.Callee;
import dev.lockstep.scalar.Throwing;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Calls a lambda on real records and arrays, made from their scalars. */
record ReflectiveCallee(Object lambda, Contract contract) implements Callee, Serializable {
  @Override
  public Object call(int result, Object[] scalars) {
    Object[] arguments = assemble(contract.arguments(), Arrays.asList(scalars).iterator());
    Object value = reflect(contract.method(), () -> contract.method().invoke(lambda, arguments));
    return contract.result().scalarsOf(value).get(result);
  }

  interface Reflection {
    Object get() throws ReflectiveOperationException;
  }

  /** Uses a user's method or constructor, and lets its exception through as itself. */
  static Object reflect(Executable member, Reflection use) {
    member.trySetAccessible();
    try {
      return use.get();
    } catch (InvocationTargetException e) {
      throw Throwing.asItself(e.getTargetException());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "cannot call " + member + "; open its package to dev.lockstep", e);
    }
  }

  private static Object[] assemble(List<Form> forms, Iterator<Object> supply) {
    Object[] values = new Object[forms.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (forms.get(i)) {
            case Form.Tuple tuple -> construct(tuple.type(), assemble(tuple.parts(), supply));
            case Form.Constant constant -> constant.value();
            case Form.Table table ->
                table.copy(
                    supply.next(),
                    (Integer) supply.next(),
                    Stream.generate(() -> (Integer) supply.next()).limit(table.rank()).toList());
            case Form.Scalar _ -> supply.next();
          };
    }
    return values;
  }

  private static Object construct(Class<?> type, Object[] parts) {
    if (type.isRecord()) {
      Object[] components =
          Arrays.stream(type.getRecordComponents()).map(RecordComponent::getType).toArray();
      var canonical =
          Arrays.stream(type.getDeclaredConstructors())
              .filter(each -> Arrays.equals(each.getParameterTypes(), components))
              .findFirst()
              .orElseThrow();
      return reflect(canonical, () -> canonical.newInstance(parts));
    }
    Object array = Array.newInstance(type.componentType(), parts.length);
    for (int i = 0; i < parts.length; i++) {
      Array.set(array, i, parts[i]);
    }
    return array;
  }
}

package dev.lockstep.lift;

import dev.lockstep.scalar.Callee;
import dev.lockstep.scalar.Throwing;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Calls a lambda on real records and arrays, made from their scalars. */
record ReflectiveCallee(Object lambda, Contract contract) implements Callee {
  @Override
  public Object call(int result, Object[] scalars) {
    try {
      Iterator<Object> supply = Arrays.asList(scalars).iterator();
      contract.method().trySetAccessible();
      Object value = contract.method().invoke(lambda, assemble(contract.arguments(), supply));
      List<Object> results = new ArrayList<>();
      takeApart(contract.result(), value, results);
      return results.get(result);
    } catch (InvocationTargetException e) {
      throw Throwing.asItself(e.getTargetException());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot call a lambda on " + contract.arguments(), e);
    }
  }

  private static Object[] assemble(List<Form> forms, Iterator<Object> supply)
      throws ReflectiveOperationException {
    Object[] values = new Object[forms.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          forms.get(i) instanceof Form.Tuple tuple
              ? construct(tuple.type(), assemble(tuple.parts(), supply))
              : supply.next();
    }
    return values;
  }

  private static Object construct(Class<?> type, Object[] parts)
      throws ReflectiveOperationException {
    if (type.isRecord()) {
      var canonical =
          type.getDeclaredConstructor(
              Arrays.stream(type.getRecordComponents())
                  .map(RecordComponent::getType)
                  .toArray(Class<?>[]::new));
      canonical.trySetAccessible();
      return canonical.newInstance(parts);
    }
    Object array = Array.newInstance(type.componentType(), parts.length);
    for (int i = 0; i < parts.length; i++) {
      Array.set(array, i, parts[i]);
    }
    return array;
  }

  private static void takeApart(Form form, Object value, List<Object> scalars)
      throws ReflectiveOperationException {
    if (!(form instanceof Form.Tuple tuple)) {
      scalars.add(value);
      return;
    }
    Objects.requireNonNull(value, "the lambda returned null");
    for (int i = 0; i < tuple.parts().size(); i++) {
      takeApart(tuple.parts().get(i), part(value, i), scalars);
    }
  }

  private static Object part(Object tuple, int index) throws ReflectiveOperationException {
    if (tuple.getClass().isArray()) {
      return Array.get(tuple, index);
    }
    Method accessor = tuple.getClass().getRecordComponents()[index].getAccessor();
    accessor.trySetAccessible();
    return accessor.invoke(tuple);
  }
}

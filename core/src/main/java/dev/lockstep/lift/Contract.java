package dev.lockstep.lift;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.List;

/** The interface method that a lambda implements, and the forms of what it takes and gives. */
public record Contract(Method method, List<Form> arguments, Form result) implements Serializable {
  /** Whether no argument or result is a tuple. */
  boolean isFlat() {
    return result instanceof Form.Scalar
        && arguments.stream().allMatch(form -> form instanceof Form.Scalar);
  }

  private Object writeReplace() {
    return new Written(
        method.getDeclaringClass(),
        method.getName(),
        List.of(method.getParameterTypes()),
        arguments,
        result);
  }

  private record Written(
      Class<?> owner, String name, List<Class<?>> parameters, List<Form> arguments, Form result)
      implements Serializable {
    private Object readResolve() {
      try {
        return new Contract(
            owner.getDeclaredMethod(name, parameters.toArray(new Class<?>[0])), arguments, result);
      } catch (NoSuchMethodException e) {
        throw new IllegalStateException(owner + " differs from the one that was sent", e);
      }
    }
  }
}

package dev.lockstep.lift;

import java.lang.reflect.Method;
import java.util.List;

/** The interface method that a lambda implements, and the forms of what it takes and gives. */
public record Contract(Method method, List<Form> arguments, Form result) {
  /** Whether no argument or result is a tuple. */
  boolean isFlat() {
    return result instanceof Form.Scalar
        && arguments.stream().allMatch(form -> form instanceof Form.Scalar);
  }
}

package dev.lockstep;

import dev.lockstep.scalar.Problem;
import java.util.ArrayList;
import java.util.List;

/** Errors in the data, which are thrown when the array that carries them is evaluated. */
final class Checks {
  private Checks() {}

  /**
   * The value; but where {@code bad} holds, an error whose message takes up to two integer details.
   */
  static NdArray failing(
      NdArray value, NdArray bad, Problem problem, String message, NdArray... details) {
    NdArray position = bad.ndim() == 0 ? Lockstep.scalar(-1) : Creation.positions(bad.extents());
    List<NdArray> operands = new ArrayList<>(List.of(value, bad, position));
    operands.addAll(List.of(details));
    return Elementwise.cached(
        message,
        List.of(problem, message),
        value.type(),
        operands,
        x -> x.get(0).failing(x.get(1), problem, message, x.subList(2, x.size())));
  }
}

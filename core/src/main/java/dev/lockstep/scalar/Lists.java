package dev.lockstep.scalar;

import java.util.ArrayList;
import java.util.List;

/** States, arguments and results are lists, which are often put side by side. */
public final class Lists {
  private Lists() {}

  public static <T> List<T> joined(List<T> left, List<T> right) {
    List<T> both = new ArrayList<>(left);
    both.addAll(right);
    return both;
  }
}

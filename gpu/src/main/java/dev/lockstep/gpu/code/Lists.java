package dev.lockstep.gpu.code;

import java.util.List;
import java.util.stream.Stream;

/** States and results are lists, which are often put side by side. */
final class Lists {
  private Lists() {}

  static <T> List<T> joined(List<T> left, List<T> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }
}

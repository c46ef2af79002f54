package dev.lockstep.schedule;

import java.util.List;
import java.util.stream.Stream;

/**
 * A window's reduction as whole-array shifts and combines, in the manner of Maniatty, Szymanski and
 * Caraco. Steps name earlier steps by position, and the last is the result.
 */
public record Schedule(List<Step> steps) {
  /** What every site does at once. */
  public sealed interface Step {
    default List<Integer> operands() {
      return switch (this) {
        case Own _ -> List.of();
        case Start start -> List.of(start.value());
        case Fetch fetch -> List.of(fetch.value());
        case Combine combine -> List.of(combine.earlier(), combine.later());
        case Remove remove -> List.of(remove.whole(), remove.end());
      };
    }
  }

  /** The site's own element. */
  public record Own() implements Step {}

  /** A value combined with the identity. It changes nothing, but the paper counts it. */
  public record Start(int value) implements Step {}

  /** The value at the site that is {@code distance} further along each axis: one message. */
  public record Fetch(int value, List<Long> distance) implements Step {}

  /** Joins two runs of elements that touch. */
  public record Combine(int earlier, int later) implements Step {}

  /** Subtracts one end from a run. */
  public record Remove(int whole, int end) implements Step {}

  /** The links that its messages cross on a mesh without diagonals. */
  long hops() {
    return steps.stream()
        .flatMap(step -> step instanceof Fetch fetch ? fetch.distance().stream() : Stream.empty())
        .mapToLong(Math::abs)
        .sum();
  }

  long messages() {
    return steps.stream().filter(step -> step instanceof Fetch).count();
  }

  long operations() {
    return steps.size() - 1 - messages();
  }

  /** The most values besides its own element that a site holds at once. */
  int temporaries() {
    int[] lastUse = new int[steps.size()];
    for (int at = 0; at < steps.size(); at++) {
      for (int operand : steps.get(at).operands()) {
        lastUse[operand] = at;
      }
    }
    int live = 0;
    int most = 0;
    for (int at = 1; at < steps.size(); at++) {
      for (int operand : steps.get(at).operands()) {
        live -= operand > 0 && lastUse[operand] == at ? 1 : 0;
      }
      most = Math.max(most, ++live);
    }
    return most;
  }

  public String counts() {
    return "hops %d, messages %d, operations %d, live temporaries %d"
        .formatted(hops(), messages(), operations(), temporaries());
  }
}

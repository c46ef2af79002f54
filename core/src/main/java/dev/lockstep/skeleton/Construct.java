package dev.lockstep.skeleton;

import dev.lockstep.Complex;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A skeleton without its types. */
sealed interface Construct {
  int MAX_WORKERS = 1024;

  record Seq(String name, Skeleton.Work<Object, Object> work) implements Construct {}

  /** With 0 workers, the cost model chooses. */
  record Farm(Construct worker, int workers) implements Construct {}

  /** No stage is a pipe itself. */
  record Pipe(List<Construct> stages) implements Construct {
    static Pipe of(Construct first, Construct second) {
      return new Pipe(Stream.of(first, second).flatMap(each -> each.stages().stream()).toList());
    }
  }

  record Loop(Construct body, Predicate<Object> until) implements Construct {}

  default List<Construct> stages() {
    return List.of(this);
  }

  /** Whether some of its work is outside every farm. */
  default boolean isOrdered() {
    return switch (this) {
      case Seq _ -> true;
      case Farm _ -> false;
      case Pipe pipe -> pipe.stages().stream().anyMatch(Construct::isOrdered);
      case Loop loop -> loop.body().isOrdered();
    };
  }

  /** The fewest that any of its outermost farms names; or 0. */
  default int workers() {
    return switch (this) {
      case Seq _ -> 0;
      case Farm farm -> farm.workers();
      case Pipe pipe ->
          pipe.stages().stream()
              .mapToInt(Construct::workers)
              .filter(count -> count > 0)
              .min()
              .orElse(0);
      case Loop loop -> loop.body().workers();
    };
  }

  default String describe() {
    return switch (this) {
      case Seq seq -> seq.name();
      case Farm farm -> "farm(" + farm.worker().describe() + ")";
      case Pipe pipe ->
          pipe.stages().stream()
              .map(Construct::describe)
              .collect(Collectors.joining(", ", "pipe(", ")"));
      case Loop loop -> "loop(" + loop.body().describe() + ")";
    };
  }

  /** Takes one value through it, on this thread. */
  default Object apply(Object input) throws Exception {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedException();
    }
    Object value = input;
    switch (this) {
      case Seq seq ->
          value = Objects.requireNonNull(seq.work().apply(input), "the stage returned null");
      case Farm farm -> value = farm.worker().apply(input);
      case Pipe pipe -> {
        for (Construct stage : pipe.stages()) {
          value = stage.apply(value);
        }
      }
      case Loop loop -> {
        do {
          value = computed(loop.body().apply(value));
        } while (!loop.until().test(value));
      }
    }
    return value;
  }

  /** What a container holds, or else just the value. */
  static Collection<?> partsOf(Object value) {
    return switch (value) {
      case Collection<?> collection -> collection;
      case Map<?, ?> map -> map.values();
      case Complex complex -> List.of(complex.re(), complex.im());
      default -> List.of(value);
    };
  }

  /** A lazy array would leave a stage's work to whoever reads it. */
  static Object computed(Object value) {
    Lockstep.eval(
        partsOf(value).stream().filter(NdArray.class::isInstance).toArray(NdArray[]::new));
    return value;
  }
}

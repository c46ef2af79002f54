package dev.lockstep.skeleton;

import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A way to work through a stream of inputs, after Danelutto: {@code pipe(farm(seq(read)),
 * farm(seq(filter)), seq(write))}. Results keep their order, and only a few inputs are under way at
 * once. A skeleton is immutable, and may run any number of times.
 */
public final class Skeleton<I, O> {
  /** A stage's work. It must not return null. */
  @FunctionalInterface
  public interface Work<I, O> {
    O apply(I input) throws Exception;
  }

  private final Construct construct;

  private Skeleton(Construct construct) {
    this.construct = construct;
  }

  /** Outside a farm it takes one input at a time, in order, and so may keep state. */
  @SuppressWarnings("unchecked") // The constructs are put together only where their types meet.
  public static <I, O> Skeleton<I, O> seq(String name, Work<? super I, ? extends O> work) {
    return new Skeleton<>(new Construct.Seq(name, input -> work.apply((I) input)));
  }

  public static <I, O> Skeleton<I, O> seq(Work<? super I, ? extends O> work) {
    return seq("seq", work);
  }

  /** Takes several inputs at once, on as many workers as its measured times call for. */
  public static <I, O> Skeleton<I, O> farm(Skeleton<I, O> worker) {
    return new Skeleton<>(new Construct.Farm(worker.construct, 0));
  }

  /** With so many workers whatever the cores, for work that mostly waits. */
  public static <I, O> Skeleton<I, O> farm(int workers, Skeleton<I, O> worker) {
    if (workers < 1 || workers > Construct.MAX_WORKERS) {
      throw new IllegalArgumentException(
          "farm: %d workers is not from 1 to %d".formatted(workers, Construct.MAX_WORKERS));
    }
    return new Skeleton<>(new Construct.Farm(worker.construct, workers));
  }

  /** Stages that work on different inputs at the same time. */
  public static <I, A, O> Skeleton<I, O> pipe(Skeleton<I, A> first, Skeleton<? super A, O> second) {
    return new Skeleton<>(Construct.Pipe.of(first.construct, second.construct));
  }

  public static <I, A, B, O> Skeleton<I, O> pipe(
      Skeleton<I, A> first, Skeleton<? super A, B> second, Skeleton<? super B, O> third) {
    return pipe(pipe(first, second), third);
  }

  /** Feeds each result back as the body's input, until one meets the condition. */
  @SuppressWarnings("unchecked")
  public static <T> Skeleton<T, T> loop(Skeleton<T, T> body, Predicate<? super T> until) {
    return new Skeleton<>(new Construct.Loop(body.construct, value -> until.test((T) value)));
  }

  /**
   * Hands each result to {@code sink}, in order and one at a time, on any of the threads. The
   * stages have this scope's engine, and share its threads.
   *
   * @throws StageException on the first failure, once everything else has been interrupted and has
   *     stopped
   */
  public Report run(Iterable<? extends I> inputs, Consumer<? super O> sink) {
    return run(inputs.spliterator(), sink);
  }

  public Report run(Stream<? extends I> inputs, Consumer<? super O> sink) {
    return run(inputs.spliterator(), sink);
  }

  /** All the results. */
  public List<O> apply(Iterable<? extends I> inputs) {
    List<O> results = new ArrayList<>();
    run(inputs, results::add);
    return results;
  }

  @SuppressWarnings("unchecked")
  private Report run(Spliterator<? extends I> inputs, Consumer<? super O> sink) {
    return new Conveyor(construct, inputs, result -> sink.accept((O) result)).run();
  }
}

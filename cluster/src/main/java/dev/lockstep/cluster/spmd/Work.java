package dev.lockstep.cluster.spmd;

import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Something that each processor does on its own memory. */
public non-sealed interface Work extends Phase {
  void run(Processor processor);

  /** The same for one processor, with whatever can be worked out beforehand. */
  default Work at(Processor processor) {
    return this;
  }

  static Work of(Load expected, Consumer<Processor> action) {
    return new Work() {
      @Override
      public void run(Processor processor) {
        action.accept(processor);
      }

      @Override
      public Load expectedLoad() {
        return expected;
      }
    };
  }

  /** A task for each processor, of which that of {@code busiest} stands for all. */
  static Work ofTasks(int busiest, IntFunction<Task> tasks) {
    return new Work() {
      private @Nullable Load expected;

      @Override
      public void run(Processor processor) {
        at(processor).run(processor);
      }

      @Override
      public Work at(Processor processor) {
        return tasks.apply(processor.number()).on(processor.engine());
      }

      @Override
      public synchronized Load expectedLoad() {
        if (expected == null) {
          expected = tasks.apply(busiest).load();
        }
        return expected;
      }
    };
  }
}

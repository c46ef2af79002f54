package dev.lockstep.io;

import dev.lockstep.Lockstep;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Shares numbered tasks among as many threads as Lockstep's limit allows. */
final class Tasks {
  private Tasks() {}

  @FunctionalInterface
  interface Task {
    void run(int index) throws IOException;
  }

  /** Returns once no task is running. None starts after a failure, which is thrown as it is. */
  static void run(int count, Task task) throws IOException {
    Engine engine = Settings.engine();
    AtomicInteger next = new AtomicInteger();
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          try {
            for (int index; failure.get() == null && (index = next.getAndIncrement()) < count; ) {
              task.run(index);
            }
          } catch (Throwable thrown) {
            failure.compareAndSet(null, thrown);
          }
        };
    try (ExecutorService helpers =
        Executors.newThreadPerTaskExecutor(Thread.ofPlatform().daemon().factory())) {
      for (int i = 1; i < Math.min(count, Lockstep.threads()); i++) {
        helpers.execute(() ->
            Settings.withEngine(
                engine,
                () -> {
                  work.run();
                  return work;
                }));
      }
      work.run();
    }
    switch (failure.get()) {
      case null -> {}
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Throwable e -> throw (Error) e;
    }
  }
}

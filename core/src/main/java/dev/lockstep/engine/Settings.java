package dev.lockstep.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine and the thread limit in force: those of the enclosing scope, or the JVM's defaults.
 */
public final class Settings {
  private static final int MAX_THREADS = 1024;
  private static final ScopedValue<Engine> ENGINE = ScopedValue.newInstance();
  private static final ScopedValue<Integer> THREADS = ScopedValue.newInstance();

  // Found on first use, so that a bad property gives its own message each time.
  private static volatile @Nullable List<Engine> installed;
  private static volatile @Nullable Engine defaultEngine;
  private static volatile int defaultThreads;

  private Settings() {}

  public static Engine engine() {
    if (ENGINE.isBound()) {
      return ENGINE.get();
    }
    Engine engine = defaultEngine;
    if (engine == null) {
      engine = find(System.getProperty("lockstep.engine", "cpu"));
      defaultEngine = engine;
    }
    return engine;
  }

  /** For all threads, outside any scope. */
  public static void setDefault(Engine engine) {
    defaultEngine = engine;
  }

  public static void setDefaultThreads(int threads) {
    defaultThreads = checked(threads);
  }

  public static int threads() {
    if (THREADS.isBound()) {
      return THREADS.get();
    }
    if (defaultThreads == 0) {
      int cores = Runtime.getRuntime().availableProcessors();
      String text = System.getProperty("lockstep.threads", Integer.toString(cores));
      try {
        defaultThreads = checked(Integer.parseInt(text));
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException("lockstep.threads is not a number: " + text, e);
      }
    }
    return defaultThreads;
  }

  public static <T> T withEngine(Engine engine, Supplier<T> work) {
    return calling(engine, work::get);
  }

  /** The same for work with checked exceptions. */
  public static <T, X extends Throwable> T calling(Engine engine, ScopedValue.CallableOp<T, X> work)
      throws X {
    return ScopedValue.where(ENGINE, engine).call(work);
  }

  /** For work that belongs in this JVM whichever engine is in force, such as decoding a file. */
  public static <T, X extends Throwable> T onCpu(ScopedValue.CallableOp<T, X> work) throws X {
    return engine().name().equals("cpu") ? work.call() : calling(find("cpu"), work);
  }

  public static <T> T withThreads(int threads, Supplier<T> work) {
    return ScopedValue.where(THREADS, checked(threads)).call(work::get);
  }

  /** The engine for {@code NAME} or {@code NAME:OPTIONS}. */
  public static Engine find(String specification) {
    String[] parts = specification.split(":", 2);
    for (Engine engine : installed()) {
      if (engine.name().equalsIgnoreCase(parts[0])) {
        return parts.length == 1 ? engine : engine.configured(parts[1]);
      }
    }
    throw new IllegalArgumentException(
        "no engine is named '%s'; installed: %s"
            .formatted(parts[0], installed().stream().map(Engine::name).toList()));
  }

  private static synchronized List<Engine> installed() {
    List<Engine> engines = installed;
    if (engines == null) {
      engines = new ArrayList<>();
      for (Engine engine : ServiceLoader.load(Engine.class, Engine.class.getClassLoader())) {
        engines.add(engine);
      }
      installed = engines;
    }
    return engines;
  }

  private static int checked(int threads) {
    if (threads < 1 || threads > MAX_THREADS) {
      throw new IllegalArgumentException(
          "the thread limit must be from 1 to " + MAX_THREADS + ", not " + threads);
    }
    return threads;
  }
}

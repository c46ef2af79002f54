package dev.lockstep.gpu.driver;

import dev.lockstep.scalar.Throwing;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers. It needs them to throw on null and on division by zero, and the
 * compiler inside a driver may put its own in their place.
 */
final class Signals {
  private static final int STANDARD_SIGNALS = 31;

  /** More than any system's {@code struct sigaction}. */
  private static final int ACTION_BYTES = 256;

  /** Windows has none. */
  private static final Optional<MethodHandle> SIGACTION =
      Linker.nativeLinker().defaultLookup().find("sigaction").map(Signals::sigaction);

  private Signals() {}

  @SuppressWarnings("restricted")
  private static MethodHandle sigaction(MemorySegment function) {
    return Linker.nativeLinker()
        .downcallHandle(
            function,
            FunctionDescriptor.of(
                ValueLayout.JAVA_INT,
                ValueLayout.JAVA_INT,
                ValueLayout.ADDRESS,
                ValueLayout.ADDRESS));
  }

  /** Puts the handlers back as they were before the work. */
  static synchronized <T> T keptThrough(Supplier<T> work) {
    try (Arena arena = Arena.ofConfined()) {
      Map<Integer, MemorySegment> saved = new HashMap<>();
      for (int signal = 1; signal <= STANDARD_SIGNALS; signal++) {
        MemorySegment action = arena.allocate(ACTION_BYTES, Long.BYTES);
        if (exchange(signal, MemorySegment.NULL, action)) {
          saved.put(signal, action);
        }
      }
      try {
        return work.get();
      } finally {
        saved.forEach((signal, action) -> exchange(signal, action, MemorySegment.NULL));
      }
    }
  }

  private static boolean exchange(int signal, MemorySegment next, MemorySegment previous) {
    try {
      return SIGACTION.isPresent()
          && (int) SIGACTION.get().invokeExact(signal, next, previous) == 0;
    } catch (Throwable thrown) {
      throw Throwing.asItself(thrown);
    }
  }
}

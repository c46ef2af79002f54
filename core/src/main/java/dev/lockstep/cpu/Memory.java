package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.scalar.Range;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where one thread finds each buffer: in the array that the whole run shares, or, for a feeder's
 * result, in a window of its own that holds only the range now needed.
 */
final class Memory {
  private final Run run;
  private final @Nullable Object[] shared;
  private final @Nullable Object[] windows;
  private final long[] origins;

  Memory(Run run, @Nullable Object[] shared) {
    this.run = run;
    this.shared = shared;
    this.windows = new Object[shared.length];
    this.origins = new long[shared.length];
  }

  Object array(Buffer buffer) {
    Object whole = shared[buffer.id()];
    return whole != null ? whole : Objects.requireNonNull(windows[buffer.id()]);
  }

  /** The offset in the buffer at which its array starts. */
  long origin(Buffer buffer) {
    return origins[buffer.id()];
  }

  boolean isWindow(Buffer buffer) {
    return shared[buffer.id()] == null;
  }

  void moveWindow(Buffer buffer, Range offsets) {
    Object window = windows[buffer.id()];
    if (window == null || Array.getLength(window) < offsets.length()) {
      closeWindow(buffer);
      windows[buffer.id()] = Pool.take(buffer.type(), HeapStorage.length(Shape.of(offsets.length())));
    }
    origins[buffer.id()] = offsets.min();
  }

  void closeWindow(Buffer buffer) {
    Object window = windows[buffer.id()];
    if (window != null) {
      Pool.give(window);
      windows[buffer.id()] = null;
    }
  }

  Faults faults() {
    return run.faults;
  }

  void checkCancelled() {
    run.checkCancelled();
  }
}

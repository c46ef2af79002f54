package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.cpu.loop.Frame;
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

  /** The arrays from the pool. A window is one of these, or borrows another buffer's. */
  private final @Nullable Object[] owned;

  Memory(Run run, @Nullable Object[] shared) {
    this.run = run;
    this.shared = shared;
    this.windows = new Object[shared.length];
    this.owned = new Object[shared.length];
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

  /** Points a slot at an offset in a buffer. */
  void point(Frame frame, int slot, Buffer buffer, long offset) {
    frame.set(slot, array(buffer), (int) (offset - origin(buffer)));
  }

  Relay relay() {
    return run.relay;
  }

  boolean isWindow(Buffer buffer) {
    return shared[buffer.id()] == null;
  }

  /** Makes room for some offsets, of which the window holds the first {@code kept} already. */
  void moveWindow(Buffer buffer, Range offsets, long kept) {
    int id = buffer.id();
    Object old = owned[id];
    int capacity = old == null ? 0 : Array.getLength(old);
    if (kept > 0 && offsets.max() - origins[id] < capacity) {
      return;
    }
    // With room for twice what is kept, no element is moved more than once on average.
    long needed = offsets.length();
    long wanted =
        Math.min(
            needed + kept,
            Math.min(buffer.shape().size(), Math.max(needed, HeapStorage.MAX_LENGTH)));
    boolean fits = old != null && capacity >= (needed + wanted) / 2;
    Object array = fits ? old : Pool.take(buffer.type(), HeapStorage.length(Shape.of(wanted)));
    if (kept > 0) {
      System.arraycopy(old, (int) (offsets.min() - origins[id]), array, 0, (int) kept);
    }
    if (!fits) {
      closeWindow(buffer);
    }
    owned[id] = array;
    windows[id] = array;
    origins[id] = offsets.min();
  }

  /** Makes each offset of {@code buffer} mean the one {@code shift} less in {@code lender}. */
  void borrow(Buffer buffer, Buffer lender, long shift) {
    windows[buffer.id()] = array(lender);
    origins[buffer.id()] = origin(lender) + shift;
  }

  void closeWindow(Buffer buffer) {
    Object array = owned[buffer.id()];
    if (array != null) {
      Pool.give(array);
    }
    owned[buffer.id()] = null;
    windows[buffer.id()] = null;
  }

  Faults faults() {
    return run.faults;
  }

  void checkCancelled() {
    run.checkCancelled();
  }
}

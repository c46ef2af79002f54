package dev.lockstep.cpu;

import dev.lockstep.plan.Buffer;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Allocates the arrays that users get. Large ones bypass the young generation, which is what sets a
 * collector off, so a loop of them would grow the heap to its limit and fault in every page. Once
 * many have been made with no collection, a little small garbage with each has the dead ones
 * collected, and their pages reused.
 */
final class Results {
  private static final long LARGE_BYTES = 2 << 20;
  private static final long MANY_BYTES = 128 << 20;
  private static final int GARBAGE_SHARE = 8;
  private static final long MAX_GARBAGE = 32 << 20;

  /** Small enough for the young generation of any collector. */
  private static final int CHUNK = 64 << 10;

  /** Written so that the JIT cannot remove the allocation. */
  @SuppressWarnings("UnusedVariable")
  private static volatile byte @Nullable [] garbage;

  /** Cleared by the next collection. */
  private WeakReference<Object> witness = new WeakReference<>(null);

  private long uncollected;

  private synchronized boolean haveGrownMany(long more) {
    if (witness.refersTo(null)) {
      witness = new WeakReference<>(new Object());
      uncollected = 0;
    }
    long before = uncollected;
    uncollected += more;
    return before >= MANY_BYTES;
  }

  Object fresh(Buffer buffer) {
    long bytes = (long) buffer.bytes();
    long wanted =
        bytes >= LARGE_BYTES && haveGrownMany(bytes)
            ? Math.min(MAX_GARBAGE, bytes / GARBAGE_SHARE)
            : 0;
    for (long made = 0; made < wanted; made += CHUNK) {
      garbage = new byte[CHUNK];
    }
    return buffer.type().newArray((int) buffer.shape().size());
  }
}

package dev.lockstep.gpu.run;

import dev.lockstep.gpu.driver.Device;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The device's memory, up to a limit. The queue keeps its order, so a block can be given out again
 * as soon as the last work on it has been queued.
 */
final class Pool {
  /** A whole vector may be loaded at the end of an array. */
  private static final int LEAST_BYTES = 256;

  /** Sizes differ by an eighth at least, so that blocks fit many arrays. */
  private static final int SIZES_IN_AN_OCTAVE = 8;

  /** The share of the limit that unreachable results may take before they are looked for. */
  private static final int GARBAGE_SHARE = 8;

  /** Holds a block until some storage is unreachable. Equal if they watch the same one. */
  private static final class Lease extends WeakReference<Storage> {
    private final int hash;

    Lease(Storage storage, @Nullable ReferenceQueue<Storage> queue) {
      super(storage, queue);
      this.hash = System.identityHashCode(storage);
    }

    @Override
    public boolean equals(Object other) {
      return this == other
          || (other instanceof Lease that && !refersTo(null) && that.refersTo(get()));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  final Device device;
  private final long limit;
  private final Map<Long, Deque<Long>> free = new HashMap<>();
  private final ReferenceQueue<Storage> unreachable = new ReferenceQueue<>();
  private final Map<Lease, Block> results = new HashMap<>();

  /** Copies of host arrays, by the identity of their storage, whose elements never change. */
  private final Map<Lease, Block> copies = new HashMap<>();

  private long allocated;
  private long inUse;
  private long collectAt;

  Pool(Device device, long limit) {
    this.device = device;
    this.limit = limit;
    this.collectAt = limit / GARBAGE_SHARE;
  }

  /** A held block with the storage's elements, which are uploaded if they are not there yet. */
  Block resident(Storage storage, Buffer buffer) {
    Block known =
        storage instanceof Block own
            ? own.held()
            : storage instanceof Resident result ? result.heldIn(this) : null;
    known = known != null ? known : copyOf(storage);
    if (known != null) {
      return known;
    }
    Block block = allocate(buffer);
    try {
      Transfers.upload(storage, buffer, block);
      keepCopy(storage, block);
      return block.held();
    } finally {
      block.release();
    }
  }

  private synchronized @Nullable Block copyOf(Storage storage) {
    Block copy = copies.get(new Lease(storage, null));
    return copy == null ? null : copy.held();
  }

  private synchronized void keepCopy(Storage storage, Block block) {
    copies.computeIfAbsent(new Lease(storage, unreachable), _ -> block.held());
  }

  /** For a Java array that is about to be overwritten. */
  synchronized void forget(Storage storage) {
    release(copies.remove(new Lease(storage, null)));
  }

  synchronized void releaseAfter(Resident result, Block block) {
    results.put(new Lease(result, unreachable), block);
  }

  synchronized Block allocate(Buffer buffer) {
    long largest = Math.min(limit, device.info().largestArray());
    if (buffer.bytes() > largest) {
      throw tooLittle(buffer, "and the most for one array is " + Sizes.text(largest));
    }
    long bytes = (long) buffer.bytes();
    long unit = Math.max(LEAST_BYTES, Long.highestOneBit(bytes) / SIZES_IN_AN_OCTAVE);
    long capacity = Math.min(largest, Math.max(1, Math.ceilDiv(bytes, unit)) * unit);
    for (Reference<?> lease = unreachable.poll(); lease != null; lease = unreachable.poll()) {
      release(results.remove(lease));
      release(copies.remove(lease));
    }
    Deque<Long> fitting = free.computeIfAbsent(capacity, _ -> new ArrayDeque<>());
    if (fitting.isEmpty() && inUse + capacity > collectAt) {
      collect(capacity);
    }
    if (fitting.isEmpty()) {
      makeRoom(buffer, capacity);
      fitting.push(device.allocate(capacity));
      allocated += capacity;
    }
    inUse += capacity;
    return new Block(this, fitting.pop(), capacity);
  }

  /** The heap does not feel results on the device, so nothing else would make it look for them. */
  private void collect(long wanted) {
    if (!results.isEmpty() || !copies.isEmpty()) {
      System.gc();
    }
    releaseIf(results, lease -> lease.refersTo(null));
    releaseIf(copies, lease -> lease.refersTo(null));
    if (inUse + wanted > limit) {
      releaseIf(copies, _ -> true);
    }
    collectAt = Math.clamp(2 * (inUse + wanted), limit / GARBAGE_SHARE, limit);
  }

  /** Free blocks of other sizes go back to the driver, once they are more than is worth keeping. */
  private void makeRoom(Buffer buffer, long capacity) {
    if (inUse + capacity > limit) {
      throw tooLittle(
          buffer, "but %s of %s are in use".formatted(Sizes.text(inUse), Sizes.text(limit)));
    }
    if (allocated + capacity > Math.min(limit, collectAt + limit / GARBAGE_SHARE)) {
      device.finish();
      for (Deque<Long> handles : free.values()) {
        handles.forEach(device::free);
        handles.clear();
      }
      allocated = inUse;
    }
  }

  private void releaseIf(Map<Lease, Block> leases, Predicate<Lease> ended) {
    leases.keySet().stream().filter(ended).toList().forEach(lease -> release(leases.remove(lease)));
  }

  private static void release(@Nullable Block block) {
    if (block != null) {
      block.release();
    }
  }

  synchronized void takeBack(Block block) {
    inUse -= block.capacity;
    Objects.requireNonNull(free.get(block.capacity)).push(block.handle);
  }

  private UnsupportedOperationException tooLittle(Buffer buffer, String why) {
    return new UnsupportedOperationException(
        "too little memory on %s: %s %s needs %s, %s"
            .formatted(
                device.info().name(),
                buffer.type(),
                buffer.shape(),
                Sizes.text(buffer.bytes()),
                why));
  }
}

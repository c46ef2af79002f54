package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Warmup;
import dev.lockstep.engine.Sharing;
import dev.lockstep.scalar.Throwing;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on the calling thread and some helpers. Each member starts on a run of tasks
 * of its own, which keeps its memory traffic sequential, and then helps with the others' runs.
 * Helpers spin briefly between jobs, because waking a thread takes longer than a mid-sized kernel.
 */
final class Crew {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long SPIN_NANOS = 200_000;

  /** Keeps each member's cursor on its own cache line. */
  private static final int SPACING = 16;

  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .daemon()
              .name("lockstep-", 1)
              .inheritInheritableThreadLocals(false)
              .factory());
  private static final Queue<Crew> OPENINGS = new ConcurrentLinkedQueue<>();

  /** Helpers that are working or spinning, for all callers together. */
  private static final AtomicInteger AWAKE = new AtomicInteger();

  /** One unit of work. No two threads have the same member number at once; the caller is 0. */
  @FunctionalInterface
  interface Task {
    void run(int member, long index);
  }

  private final int members;
  private final int runs;
  private final long tasks;
  private final AtomicLongArray taken;
  private final AtomicInteger joined = new AtomicInteger();
  private final AtomicInteger helping = new AtomicInteger();
  private @Nullable Throwable failure;
  private volatile long failedTask = Long.MAX_VALUE;

  /** Null once the caller has run out of tasks, which turns late helpers away. */
  private volatile @Nullable Task task;

  private Crew(int members, int runs, long tasks, Task task) {
    this.runs = runs;
    this.members = members;
    this.tasks = tasks;
    this.task = task;
    this.taken = new AtomicLongArray(members * SPACING);
  }

  /**
   * Returns when all tasks are done. After a failure only earlier tasks start, and the earliest
   * failure is rethrown, so that it does not depend on the threads.
   */
  static void run(int threads, long tasks, Task task) {
    int members = (int) Math.min(threads, tasks);
    run(new Crew(members, members, tasks, task), task);
  }

  /** The same, but no task starts before an earlier one, so it may wait for that. */
  static void runInOrder(int threads, long tasks, Task task) {
    run(new Crew((int) Math.min(threads, tasks), 1, tasks, task), task);
  }

  private static void run(Crew crew, Task task) {
    Sharing sharing = crew.tasks > 1 ? Sharing.current() : null;
    long start = sharing == null ? 0 : System.nanoTime();
    try {
      crew.recruit();
      crew.work(0, task);
    } finally {
      crew.dismiss();
    }
    if (sharing != null) {
      sharing.add(System.nanoTime() - start, crew.members);
    }
    if (crew.failure != null) {
      throw Throwing.asItself(crew.failure);
    }
  }

  private void recruit() {
    for (int i = 1; i < members; i++) {
      OPENINGS.add(this);
    }
    wakeEnough();
  }

  private void wakeEnough() {
    for (int awake = AWAKE.get(); awake < members - 1; awake = AWAKE.get()) {
      if (AWAKE.compareAndSet(awake, awake + 1)) {
        wakeHelper();
      }
    }
  }

  private static void wakeHelper() {
    boolean started = false;
    try {
      THREADS.execute(Crew::help);
      started = true;
    } finally {
      if (!started) {
        AWAKE.decrementAndGet();
      }
    }
  }

  private static void help() {
    try {
      for (long idleSince = System.nanoTime(); System.nanoTime() - idleSince < SPIN_NANOS; ) {
        Crew crew = OPENINGS.poll();
        if (crew == null) {
          Thread.onSpinWait();
        } else {
          crew.join();
          idleSince = System.nanoTime();
        }
      }
    } finally {
      AWAKE.decrementAndGet();
    }
    // A caller may have counted on this helper just as it left.
    Crew waiting = OPENINGS.peek();
    if (waiting != null) {
      waiting.wakeEnough();
    }
  }

  /** While new code waits for the JIT, the last member of a full crew leaves its core to that. */
  private void yieldToCompiler(int member) {
    while (member > 0 && member >= CORES - 1 && task != null && Warmup.needsACore()) {
      LockSupport.parkNanos(SPIN_NANOS);
    }
  }

  private void join() {
    yieldToCompiler(joined.get() + 1);
    helping.incrementAndGet();
    Task open = task;
    if (open != null) {
      work(joined.incrementAndGet(), open);
    }
    helping.decrementAndGet();
  }

  private void work(int member, Task open) {
    for (int turn = 0; turn < runs; turn++) {
      int owner = (member + turn) % runs;
      long first = firstTask(owner);
      long end = firstTask(owner + 1);
      for (long next;
          (next = first + taken.getAndIncrement(owner * SPACING)) < Math.min(end, failedTask); ) {
        try {
          open.run(member, next);
        } catch (Throwable thrown) {
          fail(next, thrown);
        }
        yieldToCompiler(member);
      }
    }
  }

  private synchronized void fail(long index, Throwable thrown) {
    if (index < failedTask) {
      failure = thrown;
      failedTask = index;
    }
  }

  private long firstTask(int member) {
    return tasks / runs * member + Math.min(member, tasks % runs);
  }

  /**
   * Waits out the helpers, even if interrupted: they write to arrays that the caller will reuse.
   */
  private void dismiss() {
    task = null;
    if (joined.get() < members - 1) {
      OPENINGS.removeIf(this::equals);
    }
    for (long start = System.nanoTime(); helping.get() > 0; ) {
      if (System.nanoTime() - start < SPIN_NANOS) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(SPIN_NANOS / 10);
      }
    }
  }
}

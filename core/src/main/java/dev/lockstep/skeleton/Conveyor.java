package dev.lockstep.skeleton;

import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import dev.lockstep.engine.Sharing;
import dev.lockstep.scalar.Throwing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a skeleton. Workers belong to no stage: each takes the earliest input that some stage will
 * admit, so that no core idles behind an uneven pipe.
 */
final class Conveyor {
  /** Inputs under way for each worker. A slow one holds the others up only beyond that. */
  private static final int WINDOW = 4;

  private static final int SPINS = 1000;

  private static final class Item {
    final long index;
    final Object input;
    Object value;
    int station;
    @Nullable Thread worker;

    Item(long index, Object input) {
      this.index = index;
      this.input = input;
      this.value = input;
    }
  }

  private final List<Station> stations;
  private final Spliterator<?> source;
  private final Consumer<Object> sink;
  private final Engine engine = Settings.engine();
  private final int threadLimit = Settings.threads();
  private final Foreman foreman;
  private final List<Thread> workers = new ArrayList<>();

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition hasWork = lock.newCondition();
  private final Condition hasEnded = lock.newCondition();

  /** From being read until being handed on, in order. */
  private final Deque<Item> items = new ArrayDeque<>();

  /** {@code Long.MAX_VALUE} until it is known. */
  private long total;

  private long read;
  private int running;
  private @Nullable Thread reader;
  private boolean isDelivering;
  private boolean isOver;
  private @Nullable Throwable failure;

  Conveyor(Construct construct, Spliterator<?> source, Consumer<Object> sink) {
    this.sink = sink;
    this.stations = construct.stages().stream().map(Station::new).toList();
    this.source = source;
    this.foreman = new Foreman(stations, threadLimit);
    this.total = source.getExactSizeIfKnown() < 0 ? Long.MAX_VALUE : source.getExactSizeIfKnown();
  }

  Report run() {
    try {
      long count = Math.min(foreman.mostWorkers(), total);
      while (workers.size() < count) {
        workers.add(Thread.ofPlatform().daemon().name("lockstep-worker").start(this::workInScope));
      }
      awaitEnd();
    } finally {
      dismiss();
    }
    return foreman.report();
  }

  private void awaitEnd() {
    lock.lock();
    try {
      while (failure == null && !isFinished()) {
        hasEnded.await();
      }
      if (failure != null) {
        throw Throwing.asItself(failure);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the skeleton was interrupted");
    } finally {
      lock.unlock();
    }
  }

  private boolean isFinished() {
    return read == total && items.isEmpty();
  }

  /** The source and the sink may evaluate arrays too. */
  private void workInScope() {
    Settings.withEngine(
        engine,
        () ->
            Settings.withThreads(
                threadLimit,
                () -> {
                  work();
                  return this;
                }));
  }

  private void work() {
    lock.lock();
    try {
      while (!isOver && failure == null && !isFinished()) {
        Item item = running < foreman.workers() ? admitted() : null;
        if (!isDelivering && !items.isEmpty() && items.getFirst().station == stations.size()) {
          deliver(items.getFirst());
        } else if (item != null) {
          advance(item);
        } else if (reader == null
            && read < total
            && running < foreman.workers()
            && items.size() < WINDOW * foreman.workers()) {
          readOne();
        } else {
          hasWork.await();
        }
      }
    } catch (Throwable thrown) {
      failure = failure == null ? thrown : failure;
      items.stream().map(item -> item.worker).filter(Objects::nonNull).forEach(Thread::interrupt);
    } finally {
      hasEnded.signal();
      lock.unlock();
    }
  }

  private @Nullable Item admitted() {
    for (Item item : items) {
      if (item.worker == null
          && item.station < stations.size()
          && stations.get(item.station).admits(item.index)) {
        return item;
      }
    }
    return null;
  }

  private void readOne() {
    List<Object> next = new ArrayList<>(1);
    reader = Thread.currentThread();
    unlocked(() ->
        source.tryAdvance(
            input -> next.add(Objects.requireNonNull(input, "input " + read + " is null"))));
    reader = null;
    if (next.isEmpty()) {
      total = read;
    } else {
      items.add(new Item(read++, next.getFirst()));
      hasWork.signal();
    }
  }

  private void advance(Item item) {
    Station station = stations.get(item.station);
    int threads = foreman.threads(unfinished());
    Sharing sharing = new Sharing();
    item.worker = Thread.currentThread();
    station.busy++;
    running++;
    long start = System.nanoTime();
    item.value =
        unlocked(() -> Settings.withThreads(threads, () -> applied(station, item, sharing)));
    station.finished(System.nanoTime() - start, sharing);
    running--;
    item.worker = null;
    if (++item.station == stations.size()) {
      foreman.finished(unfinished());
    }
    hasWork.signalAll();
  }

  /** Waking the caller for each result would take longer than a small one does. */
  private void deliver(Item item) {
    isDelivering = true;
    unlocked(() -> {
      sink.accept(item.value);
      return item;
    });
    isDelivering = false;
    items.remove();
    hasWork.signalAll();
  }

  private static Object applied(Station station, Item item, Sharing sharing) {
    try {
      return sharing.during(() -> Construct.computed(station.construct.apply(item.value)));
    } catch (Throwable thrown) {
      throw new StageException(station.construct.describe(), item.index, item.input, thrown);
    }
  }

  private long unfinished() {
    return total == Long.MAX_VALUE ? total : total - stations.getLast().done;
  }

  private <T> T unlocked(Supplier<T> work) {
    lock.unlock();
    try {
      return work.get();
    } finally {
      // It is held for far less time than a thread takes to sleep and wake.
      for (int spins = 0; !lock.tryLock(); spins++) {
        if (spins == SPINS) {
          lock.lock();
          break;
        }
        Thread.onSpinWait();
      }
    }
  }

  /** Waits out the workers even if interrupted, so that no stage runs after the call. */
  private void dismiss() {
    Thread stuck;
    lock.lock();
    try {
      isOver = true;
      // A source may not heed an interrupt, and its thread will start no stage.
      stuck = reader;
    } finally {
      lock.unlock();
    }
    workers.forEach(Thread::interrupt);
    boolean interrupted = false;
    for (Thread worker : workers) {
      while (worker.isAlive() && !worker.equals(stuck)) {
        try {
          worker.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

package dev.lockstep.stream;

import dev.lockstep.box.Box;
import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The stored steps of one streamed run, in the heap or in files. */
final class Store implements Closeable {
  /** Takes the boxes of one step, from any thread. */
  @FunctionalInterface
  interface Target {
    void write(Box box, Object elements);
  }

  private static final long CLEANING_NANOS = 500_000_000;

  private final Streaming plan;
  private final Program program;
  private final Map<Integer, Storage> storages = new ConcurrentHashMap<>();
  private final Map<Integer, FileSink> unfinished = new HashMap<>();
  private final List<FileStorage> scratch = new ArrayList<>();
  private final List<Storage> inputs;

  /** For the only output. */
  private final @Nullable FileSink sink;

  private boolean isSinkWritten;

  Store(Streaming plan, Storage[] inputs, @Nullable FileSink sink) {
    this.plan = plan;
    this.program = plan.program;
    this.sink = sink;
    this.inputs = List.of(inputs);
    for (int at = 0; at < program.steps().size(); at++) {
      if (program.step(at).node() instanceof Node.Input input) {
        storages.put(at, inputs[input.slot()]);
      }
    }
  }

  void requireRoom(List<Pass> passes) throws IOException {
    double bytes = 0;
    for (Pass pass : passes) {
      for (int at : pass.results()) {
        // A loop keeps its last state while it makes the next.
        int copies = pass instanceof LoopPass ? 2 : goesToSink(at) ? 0 : 1;
        bytes += plan.isHeld(program.step(at)) ? 0 : copies * Streaming.bytes(program.step(at));
      }
    }
    try {
      requireScratch(bytes);
    } catch (IOException e) {
      throw new IOException(
          "arrays that do not fit the heap go to scratch files, but " + e.getMessage(), e);
    }
  }

  /** The files of unreachable arrays go only after a collection, and on another thread. */
  private static void requireScratch(double bytes) throws IOException {
    if (bytes == 0) {
      return;
    }
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    if (!Files.isDirectory(folder)) {
      throw new IOException("the folder " + folder + " does not exist; java.io.tmpdir names it");
    }
    try {
      FileSink.requireRoom(folder, bytes);
    } catch (IOException perhapsGarbage) {
      System.gc();
      LockSupport.parkNanos(CLEANING_NANOS);
      FileSink.requireRoom(folder, bytes);
    }
  }

  private boolean goesToSink(int step) {
    return sink != null && step == program.outputs().getFirst();
  }

  Storage get(int step) {
    return Objects.requireNonNull(storages.get(step));
  }

  /** For a loop's body, to which a table is its elements. */
  Storage operand(int at) {
    Step step = program.step(at);
    return step.node() instanceof Node.Table
        ? new HeapStorage(whole(step.operands().getFirst()))
        : get(at);
  }

  /** All of a step's elements, which are read only once. */
  Object whole(int at) {
    Step step = program.step(at);
    Storage onHeap =
        storages.compute(
            at,
            (_, old) ->
                old instanceof HeapStorage
                    ? old
                    : new HeapStorage(old.onHeap(step.type(), step.shape())));
    return ((HeapStorage) onHeap).array();
  }

  /** A file among these is the run's own. */
  void put(int step, Storage storage) {
    storages.put(step, storage);
    if (storage instanceof FileStorage file && !inputs.contains(file) && !scratch.contains(file)) {
      scratch.add(file);
    }
  }

  /** Where a step's boxes go. It can be read after {@link #finish}. */
  Target target(int at) {
    Step step = program.step(at);
    Box all = Box.whole(step.shape());
    if (plan.isHeld(step) && !goesToSink(at)) {
      Object array = step.type().newArray((int) step.shape().size());
      storages.put(at, new HeapStorage(array));
      return (box, elements) ->
          box.forEachRun(
              box,
              all,
              (from, to, length) ->
                  System.arraycopy(elements, (int) from, array, (int) to, length));
    }
    try {
      isSinkWritten |= goesToSink(at);
      FileSink file =
          goesToSink(at)
              ? Objects.requireNonNull(sink)
              : FileSink.scratch(step.type(), step.shape());
      if (!goesToSink(at)) {
        unfinished.put(at, file);
      }
      return (box, elements) ->
          box.forEachRun(
              box, all, (from, to, length) -> file.write(to, elements, (int) from, length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void finish() {
    try {
      for (Map.Entry<Integer, FileSink> each : unfinished.entrySet()) {
        try (FileSink file = each.getValue()) {
          put(each.getKey(), file.storage());
        }
      }
      unfinished.clear();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** They are the caller's from now on. */
  List<Storage> outputs() {
    // What was read while a file was written to would be wrong.
    inputs.stream()
        .filter(FileStorage.class::isInstance)
        .forEach(input -> ((FileStorage) input).requireUnchanged());
    if (sink != null) {
      if (!isSinkWritten) {
        get(program.outputs().getFirst()).writeTo(sink);
      }
      return List.of();
    }
    List<Storage> outputs = program.outputs().stream().map(this::owned).toList();
    scratch.removeAll(outputs);
    return outputs;
  }

  /** The caller may go on to change an input's array. */
  private Storage owned(int at) {
    Step step = program.step(at);
    Storage storage = get(at);
    if (storage instanceof HeapStorage && inputs.contains(storage)) {
      Object copy = step.type().newArray((int) step.shape().size());
      storage.read(0, copy, 0, (int) step.shape().size());
      return new HeapStorage(copy);
    }
    return storage;
  }

  @Override
  public void close() throws IOException {
    scratch.forEach(FileStorage::release);
    for (FileSink file : unfinished.values()) {
      file.close();
    }
  }
}

package dev.lockstep;

import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.Snapshot;
import dev.lockstep.graph.Storage;
import dev.lockstep.graph.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Hands lazy values to the engine in force, and stores what comes back. */
final class Evaluator {
  private Evaluator() {}

  static Storage storage(Value value) {
    if (value.storage() == null) {
      evaluate(List.of(value));
    }
    return Objects.requireNonNull(value.storage());
  }

  /** Computes the values in one plan. */
  static void evaluate(List<Value> values) {
    List<Value> pending = new ArrayList<>();
    for (Value value : values) {
      if (value.storage() == null) {
        pending.add(value);
      }
    }
    if (!pending.isEmpty()) {
      compute(snapshot(pending), pending);
    }
  }

  static void into(Value value, Object target) {
    List<Value> roots = List.of(value);
    Snapshot snapshot = snapshot(roots);
    prepare(snapshot, roots).runInto(snapshot.storages(), target);
    snapshot.values().forEach(Value::markPassedThrough);
  }

  static void toFile(Value value, FileSink sink) {
    List<Value> roots = List.of(value);
    Snapshot snapshot = snapshot(roots);
    Storage storage = value.storage();
    if (storage != null) {
      storage.writeTo(sink);
    } else {
      prepare(snapshot, roots).runToFile(snapshot.storages(), sink);
    }
  }

  static String explain(Value value) {
    if (value.storage() != null) {
      return "0 kernels: the array is already computed";
    }
    List<Value> roots = List.of(value);
    return prepare(Snapshot.of(List.of(), roots), roots).explain();
  }

  private static Executable prepare(Snapshot snapshot, List<Value> outputs) {
    return Settings.engine().prepare(snapshot.program(outputs));
  }

  /** The graph below the roots, after keeping what is being asked for a second time. */
  private static Snapshot snapshot(List<Value> roots) {
    Snapshot snapshot = afterCompanions(roots);
    return keep(Retention.worthKeeping(snapshot, List.of(), Value::wasPassedThrough))
        ? Snapshot.of(List.of(), roots)
        : snapshot;
  }

  /**
   * The graph below the roots, once its loops and transforms have run and their results are kept.
   */
  private static Snapshot afterCompanions(List<Value> roots) {
    Deque<List<Value>> groups = new ArrayDeque<>(0);
    Snapshot snapshot = unlessItHasCompanions(roots, groups);
    while (!groups.isEmpty()) {
      runOnce(groups.remove());
    }
    return snapshot != null ? snapshot : Snapshot.of(List.of(), roots);
  }

  /**
   * Lists their groups instead, since a snapshot would hold on to the results of a whole chain of
   * them.
   */
  private static @Nullable Snapshot unlessItHasCompanions(
      List<Value> roots, Deque<List<Value>> groups) {
    Snapshot snapshot = Snapshot.of(List.of(), roots);
    for (Value value : snapshot.values()) {
      List<Value> results = value.companions();
      if (!results.isEmpty()) {
        groups.add(results);
      }
    }
    return groups.isEmpty() ? snapshot : null;
  }

  private static void runOnce(List<Value> results) {
    synchronized (results) {
      compute(Snapshot.of(List.of(), results), results);
    }
  }

  /** Computes a value to drop its history, and with it whatever its siblings have needed before. */
  static void shorten(Value value) {
    keep(
        Retention.worthKeeping(
            Snapshot.of(List.of(), List.of(value)), List.of(), Value::wasPassedThrough));
    keep(List.of(value));
  }

  /** Computes values that nobody asked for whole, and tells whether it did. */
  static boolean keep(List<Value> values) {
    if (values.isEmpty()) {
      return false;
    }
    Snapshot snapshot = afterCompanions(values);
    try {
      compute(snapshot, values);
      return true;
    } catch (CancellationException cancelled) {
      throw cancelled;
    } catch (RuntimeException inTheData) {
      // The bad element may lie outside the part that is wanted. If not, it is reported again.
      return false;
    }
  }

  private static void compute(Snapshot snapshot, List<Value> wanted) {
    List<Value> outputs = new ArrayList<>(wanted);
    outputs.removeIf(value -> value.storage() != null);
    if (outputs.isEmpty()) {
      return;
    }
    List<Storage> results = prepare(snapshot, outputs).run(snapshot.storages());
    for (int i = 0; i < outputs.size(); i++) {
      outputs.get(i).settle(results.get(i));
    }
    snapshot.values().forEach(Value::markPassedThrough);
  }
}

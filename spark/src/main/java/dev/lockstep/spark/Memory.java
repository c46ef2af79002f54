package dev.lockstep.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.DataErrors;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.lift.MemoryLoader;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one element of a partition: a processor between two shuffles.
 *
 * @param blocks by the ids of their variables, or at the end by the places of the outputs
 */
@DefaultSerializer(JavaSerializer.class)
record Memory(
    int processor, Map<Integer, List<Block>> blocks, List<Parcel> outbox, @Nullable Failure failure)
    implements Serializable {
  /** An error in the data, which running the task again would not mend. */
  record Failure(long phase, RuntimeException thrown) implements Serializable {
    /** The driver may not have the class of a user's own exception at hand. */
    static Failure of(long phase, RuntimeException thrown) {
      return new Failure(
          phase,
          thrown.getClass().getClassLoader() instanceof MemoryLoader
              ? new IllegalStateException(thrown.toString())
              : thrown);
    }
  }

  static Memory of(int processor, Map<Integer, List<Block>> blocks) {
    return new Memory(processor, blocks, List.of(), null);
  }

  /** What the driver wants to know of it. */
  Memory only(Collection<Integer> keys) {
    Map<Integer, List<Block>> some = new HashMap<>(blocks);
    some.keySet().retainAll(keys);
    return new Memory(processor, some, List.of(), failure);
  }

  /** The first to fail makes the others miss its messages, so the earliest is the cause. */
  static void throwAnyFailure(List<Memory> memories) {
    List<Failure> failures =
        memories.stream().map(Memory::failure).filter(Objects::nonNull).toList();
    long first = failures.stream().mapToLong(Failure::phase).min().orElse(0);
    Optional<RuntimeException> cause =
        failures.stream()
            .filter(each -> each.phase() == first)
            .map(Failure::thrown)
            .reduce(DataErrors::earlier);
    if (cause.isPresent()) {
      throw cause.get();
    }
  }
}

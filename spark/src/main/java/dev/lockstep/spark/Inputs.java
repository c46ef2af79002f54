package dev.lockstep.spark;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Spmd;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.ScalarType;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * A run's inputs, as its first state.
 *
 * @param scalars those that the driver has
 */
record Inputs(
    JavaRDD<Memory> memories,
    @Nullable Broadcast<Closures> closures,
    Map<Variable, Object> scalars,
    int lineage) {
  /** Up to this many bytes go with the task itself. */
  private static final double INLINE_BYTES = 1 << 14;

  /** Gives a processor its blocks of one variable. */
  @FunctionalInterface
  private interface Source extends Serializable {
    List<Block> blocksOf(int processor) throws IOException;
  }

  static Inputs of(Cluster cluster, Spmd spmd, List<Storage> storages) {
    Map<Integer, Source> sources = new HashMap<>();
    Map<Integer, Object> functions = new HashMap<>();
    Map<Variable, Object> scalars = new HashMap<>();
    Map<Integer, Resident> residents = new TreeMap<>();
    List<Storage> all = Stream.concat(storages.stream(), spmd.constants().stream()).toList();
    for (int slot = 0; slot < all.size(); slot++) {
      Variable input = spmd.inputs().get(slot);
      if (all.get(slot) instanceof HeapStorage(Object scalar) && input.shape().rank() == 0) {
        scalars.put(input, scalar);
      }
      if (input.type() == ScalarType.REFERENCE) {
        functions.put(slot, all.get(slot).onHeap(input.type(), input.shape()));
      } else if (all.get(slot) instanceof Resident resident
          && resident.layout.equals(input.layout())
          && resident.partitions.cluster.context.sc().equals(cluster.context.sc())) {
        residents.put(input.id(), resident);
      } else {
        sources.put(input.id(), source(cluster, input.type(), input.layout(), all.get(slot)));
      }
    }
    JavaRDD<Memory> memories =
        cluster.partitions(spmd.processors()).map(processor -> loaded(processor, sources));
    for (Map.Entry<Integer, Resident> each : residents.entrySet()) {
      memories = joined(cluster, memories, each.getKey(), each.getValue());
    }
    int lineage =
        residents.values().stream()
            .mapToInt(resident -> resident.partitions.lineage)
            .max()
            .orElse(0);
    return new Inputs(
        memories,
        functions.isEmpty() ? null : cluster.context.broadcast(new Closures(functions)),
        scalars,
        lineage + 1);
  }

  private static Memory loaded(int processor, Map<Integer, Source> sources) throws IOException {
    Map<Integer, List<Block>> blocks = new HashMap<>();
    for (Map.Entry<Integer, Source> each : sources.entrySet()) {
      blocks.put(each.getKey(), each.getValue().blocksOf(processor));
    }
    return Memory.of(processor, blocks);
  }

  /** Partition by partition, so that nothing moves. */
  private static JavaRDD<Memory> joined(
      Cluster cluster, JavaRDD<Memory> memories, int variable, Resident resident) {
    int key = resident.key;
    JavaRDD<Memory> own = resident.partitions.memories;
    int missing = memories.getNumPartitions() - own.getNumPartitions();
    return memories.zipPartitions(
        missing == 0
            ? own
            : own.union(cluster.partitions(missing).map(_ -> Memory.of(0, Map.of()))),
        (first, second) -> {
          Memory memory = SparkRun.only(first);
          Map<Integer, List<Block>> blocks = new HashMap<>(memory.blocks());
          blocks.put(variable, SparkRun.only(second).blocks().getOrDefault(key, List.of()));
          return List.of(Memory.of(memory.processor(), blocks)).iterator();
        });
  }

  private static Source source(Cluster cluster, ScalarType type, Layout layout, Storage storage) {
    FileStorage.Origin origin =
        storage instanceof FileStorage file
            ? file.origin()
            : storage instanceof HadoopFiles.Remote remote ? remote.origin() : null;
    if (origin != null && cluster.shares(origin.file())) {
      Broadcast<HadoopFiles> files = cluster.files();
      return processor ->
          files.value().read(origin, type, layout.shape(), layout.boxesOf(processor));
    }
    // Copies, since a caller may change its array, and Spark may need the old elements again.
    Box whole = Box.whole(layout.shape());
    IntFunction<Memory> copied =
        processor ->
            Memory.of(
                processor,
                Map.of(
                    0,
                    layout.boxesOf(processor).stream()
                        .map(box -> {
                          Object array = type.newArray(HeapStorage.length(box.shape()));
                          box.forEachRun(
                              whole,
                              box,
                              (from, to, length) -> storage.read(from, array, (int) to, length));
                          return new Block(box, array);
                        })
                        .toList()));
    List<Integer> owners =
        layout.pieces().stream().map(Layout.Piece::processor).distinct().toList();
    boolean isEverywhere = layout.isEverywhere();
    if ((double) whole.size() * type.bytes() <= INLINE_BYTES) {
      Map<Integer, Memory> parts =
          owners.stream().collect(Collectors.toMap(each -> each, copied::apply));
      return processor -> blocksIn(parts.get(isEverywhere ? Layout.ROOT : processor));
    }
    // An executor fetches only the broadcasts that it opens.
    Map<Integer, Broadcast<Memory>> parts =
        owners.stream()
            .collect(
                Collectors.toMap(
                    each -> each, each -> cluster.context.broadcast(copied.apply(each))));
    return processor -> {
      Broadcast<Memory> part = parts.get(isEverywhere ? Layout.ROOT : processor);
      return part == null ? List.of() : blocksIn(part.value());
    };
  }

  private static List<Block> blocksIn(@Nullable Memory part) {
    return part == null ? List.of() : part.blocks().getOrDefault(0, List.of());
  }
}

package dev.lockstep.spark;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.ScalarType;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** An array whose blocks are on the executors. */
final class Resident implements Storage {
  private static final Cleaner CLEANER = Cleaner.create();

  /** Up to this size, reading a few elements fetches all of them for next time. */
  private static final double CACHED_BYTES =
      Math.min(HeapStorage.MAX_LENGTH, Runtime.getRuntime().maxMemory() / 16.0);

  /** The results of one run. */
  static final class Partitions {
    final Cluster cluster;
    final JavaRDD<Memory> memories;

    /** The supersteps since a checkpoint. */
    final int lineage;

    Partitions(Cluster cluster, JavaRDD<Memory> memories, int lineage) {
      this.cluster = cluster;
      this.memories = memories;
      this.lineage = lineage;
      // Later arrays can make it again. A checkpoint they cannot, so Spark frees that after them.
      if (lineage > 0) {
        CLEANER.register(this, () -> release(memories));
      }
    }

    private static void release(JavaRDD<Memory> memories) {
      if (!memories.context().isStopped()) {
        memories.unpersist(false);
      }
    }
  }

  final Partitions partitions;

  /** Among the blocks of each partition. */
  final int key;

  final ScalarType type;
  final Layout layout;
  private volatile SoftReference<@Nullable Object> fetched = new SoftReference<>(null);

  Resident(Partitions partitions, int key, ScalarType type, Layout layout) {
    this.partitions = partitions;
    this.key = key;
    this.type = type;
    this.layout = layout.isEverywhere() ? Layout.atRoot(layout.shape()) : layout;
  }

  @Override
  public boolean isFlat() {
    return false;
  }

  @Override
  public void read(long from, Object target, int offset, int count) {
    long size = layout.shape().size();
    Object all = fetched.get();
    if (all == null && count < size && (double) size * type.bytes() <= CACHED_BYTES) {
      all = onHeap(type, layout.shape());
      fetched = new SoftReference<>(all);
    }
    if (all != null) {
      System.arraycopy(all, (int) from, target, offset, count);
    } else {
      fetch(from, target, offset, count);
    }
  }

  /** A few partitions at a time, since the driver limits what one job may give it. */
  private void fetch(long from, Object target, int offset, int count) {
    Box whole = Box.whole(layout.shape());
    Box around = Box.around(layout.shape(), from, from + count);
    int own = key;
    List<Integer> owners =
        Arrays.stream(layout.overlapping(around))
            .mapToObj(place -> layout.pieces().get(place).processor())
            .distinct()
            .toList();
    for (List<Integer> some :
        owners.stream()
            .gather(
                Gatherers.windowFixed(
                    Math.max(
                        1,
                        owners.size()
                            / Cluster.fewestBlocks((double) around.size() * type.bytes()))))
            .toList()) {
      JavaRDD<Memory> parts =
          partitions.memories.map(memory ->
              Memory.of(
                  0,
                  Map.of(
                      0,
                      memory.blocks().getOrDefault(own, List.of()).stream()
                          .filter(block -> block.box().overlaps(around))
                          .map(block -> block.part(around))
                          .toList())));
      for (List<Memory> partition :
          Cluster.collect(parts, some.stream().mapToInt(each -> each).toArray())) {
        for (Block block :
            partition.stream()
                .flatMap(memory -> memory.blocks().values().stream())
                .flatMap(List::stream)
                .toList()) {
          Object elements = block.elements();
          block
              .box()
              .forEachRun(
                  block.box(),
                  whole,
                  (source, position, length) -> {
                    long start = Math.max(position, from);
                    long stop = Math.min(position + length, from + count);
                    if (start < stop) {
                      System.arraycopy(
                          elements,
                          (int) (source + start - position),
                          target,
                          (int) (offset + start - from),
                          (int) (stop - start));
                    }
                  });
        }
      }
    }
  }

  @Override
  public void writeTo(FileSink sink) {
    URI file = sink.file().toUri();
    if (partitions.cluster.shares(file)) {
      PartFiles.write(this, file, null);
    } else {
      Storage.super.writeTo(sink);
    }
  }
}

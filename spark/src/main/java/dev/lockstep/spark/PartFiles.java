package dev.lockstep.spark;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.Storages;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.graph.RawBytes;
import dev.lockstep.graph.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.net.URI;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * Has each executor write its own ranges of a file. Hadoop cannot write into the middle of one, so
 * they go to parts, which one more task joins.
 */
final class PartFiles {
  private PartFiles() {}

  /** The file is made with the {@code header}; without one, it exists and is added to. */
  static void write(Resident given, URI file, byte @Nullable [] header) {
    Cluster cluster = given.partitions.cluster;
    Resident array = Placement.isInOrder(given.layout) ? given : inOrder(given);
    Broadcast<HadoopFiles> files = cluster.files();
    Path folder = new Path(new Path(file).getParent(), ".lockstep-" + UUID.randomUUID());
    try {
      FileSystem system = files.value().systemOf(folder);
      system.mkdirs(folder, new FsPermission("700"));
      try {
        int key = array.key;
        Shape shape = array.layout.shape();
        TreeMap<Long, String> parts = new TreeMap<>();
        Cluster.collect(
                array.partitions.memories.map(memory ->
                    written(
                        files.value(),
                        folder,
                        shape,
                        memory.blocks().getOrDefault(key, List.of()))))
            .forEach(parts::putAll);
        var _ =
            Cluster.collect(
                cluster
                    .partitions(1)
                    .map(_ ->
                        joined(files.value(), folder, parts.values(), new Path(file), header)));
      } finally {
        system.delete(folder, true);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  private static Resident inOrder(Resident given) {
    NdArray array =
        Storages.array(given, DType.valueOf(given.type.name()), given.layout.shape().toArray());
    return SparkExecutable.spread(
            new SparkEngine(given.partitions.cluster), List.of(array), Placement.Form.IN_ORDER)
        .getFirst();
  }

  /** Gives the parts' names by their first positions. Each attempt has names of its own. */
  private static Map<Long, String> written(
      HadoopFiles files, Path folder, Shape shape, List<Block> blocks) throws IOException {
    HashMap<Long, String> names = new HashMap<>();
    byte[] bytes = new byte[HadoopFiles.BLOCK_BYTES];
    for (Block block : blocks) {
      long position =
          IntStream.range(0, shape.rank())
              .mapToLong(axis -> block.box().start(axis) * shape.strides()[axis])
              .sum();
      String name = position + "-" + TaskContext.get().taskAttemptId();
      Object elements = block.elements();
      int width = RawBytes.bytesOf(elements);
      try (OutputStream out = files.systemOf(folder).create(new Path(folder, name))) {
        for (int done = 0, step; done < block.box().size(); done += step) {
          step = (int) Math.min(block.box().size() - done, bytes.length / width);
          RawBytes.encode(
              elements, done, step, MemorySegment.ofArray(bytes), ByteOrder.LITTLE_ENDIAN);
          out.write(bytes, 0, step * width);
        }
      }
      names.put(position, name);
    }
    return names;
  }

  private static boolean joined(
      HadoopFiles files, Path folder, Collection<String> parts, Path file, byte @Nullable [] header)
      throws IOException {
    FileSystem system = files.systemOf(file);
    if (header == null && TaskContext.get().attemptNumber() > 0) {
      throw new IOException("an executor was lost while it joined the parts of a file");
    }
    try (OutputStream out = header == null ? system.append(file) : system.create(file)) {
      out.write(header == null ? new byte[0] : header);
      for (String part : parts) {
        try (InputStream in = system.open(new Path(folder, part))) {
          IOUtils.copyBytes(in, out, HadoopFiles.BLOCK_BYTES);
        }
      }
    }
    return true;
  }
}

package dev.lockstep.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.lockstep.box.Box;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.RawBytes;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.ScalarType;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/** Reads raw elements through Hadoop's file systems. */
@DefaultSerializer(JavaSerializer.class)
record HadoopFiles(SerializableConfiguration configuration) implements Serializable {
  static final int BLOCK_BYTES = 1 << 20;

  /** Elements that are in a file anywhere. */
  record Remote(HadoopFiles files, FileStorage.Origin origin) implements Storage {
    @Override
    public void read(long from, Object target, int offset, int count) {
      try (FSDataInputStream in = files.open(origin)) {
        copy(in, origin, new byte[BLOCK_BYTES], from, target, offset, count);
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    }
  }

  /** One that leaves no checksum files beside ours. */
  FileSystem systemOf(Path file) throws IOException {
    FileSystem system = file.getFileSystem(configuration.value());
    return system instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : system;
  }

  boolean exists(URI file) throws IOException {
    return systemOf(new Path(file)).exists(new Path(file));
  }

  private FSDataInputStream open(FileStorage.Origin origin) throws IOException {
    Path file = new Path(origin.file());
    FileSystem system = systemOf(file);
    if (system.getFileStatus(file).getModificationTime() != origin.modified()) {
      throw new IOException(
          file + " has changed, and an array's elements were still in it; read it again");
    }
    return system.open(file);
  }

  /** Some boxes of an array of that shape. */
  List<Block> read(FileStorage.Origin origin, ScalarType type, Shape shape, List<Box> boxes)
      throws IOException {
    List<Block> blocks = new ArrayList<>();
    byte[] bytes = new byte[BLOCK_BYTES];
    try (FSDataInputStream in = open(origin)) {
      for (Box box : boxes) {
        Object array = type.newArray(HeapStorage.length(box.shape()));
        box.forEachRun(
            Box.whole(shape),
            box,
            (from, to, length) -> copy(in, origin, bytes, from, array, (int) to, length));
        blocks.add(new Block(box, array));
      }
    }
    return blocks;
  }

  private static void copy(
      FSDataInputStream in,
      FileStorage.Origin origin,
      byte[] bytes,
      long from,
      Object array,
      int offset,
      int count) {
    int width = RawBytes.bytesOf(array);
    try {
      for (int done = 0, step; done < count; done += step) {
        step = Math.min(count - done, bytes.length / width);
        in.readFully(origin.start() + (from + done) * width, bytes, 0, step * width);
        RawBytes.decode(
            MemorySegment.ofArray(bytes), 0, origin.order(), array, offset + done, step);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}

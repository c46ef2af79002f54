package dev.lockstep.graph;

import dev.lockstep.scalar.ScalarType;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/** The end of a file, where an array's elements are to go. Any thread may write any of them. */
public final class FileSink implements Closeable {
  private static final int BLOCK_BYTES = 1 << 18;

  /** That wait to be written, before a thread has to. */
  private static final int MOST_WAITING = 32;

  private record Waiting(MemorySegment block, int bytes, long position) {}

  // The system takes one write at a time and spins meanwhile, so a thread leaves its blocks to the
  // one that is writing.
  private final ReentrantLock writing = new ReentrantLock();
  private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
  private final Queue<MemorySegment> spare = new ConcurrentLinkedQueue<>();

  private final Path file;
  private final FileChannel channel;
  private final long start;
  private final ScalarType type;
  private final Shape shape;

  private FileSink(Path file, FileChannel channel, ScalarType type, Shape shape)
      throws IOException {
    this.file = file;
    this.channel = channel;
    this.start = channel.size();
    this.type = type;
    this.shape = shape;
  }

  public static FileSink after(Path file, ScalarType type, Shape shape) throws IOException {
    requireRoom(file, (double) shape.size() * type.bytes());
    return new FileSink(file, FileChannel.open(file, StandardOpenOption.WRITE), type, shape);
  }

  /** A file that goes with its {@link #storage}, or with the JVM. */
  public static FileSink scratch(ScalarType type, Shape shape) throws IOException {
    Path file = Files.createTempFile("lockstep-", ".raw");
    return new FileSink(
        file,
        FileChannel.open(
            file,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE),
        type,
        shape);
  }

  /** Throws unless the disk of a file or a folder has room for so many bytes. */
  public static void requireRoom(Path place, double bytes) throws IOException {
    if (bytes > (double) Files.getFileStore(place).getUsableSpace()) {
      throw new IOException(
          String.format(
              Locale.ROOT,
              "%s has %,.1f GB free, and %,.1f GB are needed",
              Files.isDirectory(place) ? place : place.resolveSibling("."),
              (double) Files.getFileStore(place).getUsableSpace() / 1e9,
              bytes / 1e9));
    }
  }

  public Path file() {
    return file;
  }

  /** For the elements from a row-major position on. */
  public void write(long position, Object array, int offset, int count) {
    for (int done = 0, step; done < count; done += step) {
      step = Math.min(count - done, BLOCK_BYTES / type.bytes());
      MemorySegment block =
          Objects.requireNonNullElseGet(spare.poll(), () -> Arena.ofAuto().allocate(BLOCK_BYTES));
      RawBytes.encode(array, offset + done, step, block, ByteOrder.LITTLE_ENDIAN);
      waiting.add(
          new Waiting(block, step * type.bytes(), start + (position + done) * type.bytes()));
      drain(waiting.size() >= MOST_WAITING);
    }
  }

  private void drain(boolean must) {
    if (must) {
      writing.lock();
    } else if (!writing.tryLock()) {
      return;
    }
    try {
      for (Waiting next = waiting.poll(); next != null; next = waiting.poll()) {
        for (ByteBuffer bytes = next.block().asByteBuffer().limit(next.bytes());
            bytes.hasRemaining(); ) {
          channel.write(bytes, next.position() + bytes.position());
        }
        spare.add(next.block());
      }
    } catch (ClosedChannelException e) {
      throw new CancellationException("the evaluation was interrupted");
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } finally {
      writing.unlock();
    }
  }

  /** Once all the elements have been given. */
  public void flush() {
    drain(true);
  }

  void copy(Storage source) {
    // Each read may be a job on other machines.
    int block =
        (int)
            Math.min(
                shape.size(),
                (source instanceof HeapStorage || source instanceof FileStorage
                        ? BLOCK_BYTES
                        : BLOCK_BYTES << 7)
                    / type.bytes());
    Object elements = type.newArray(block);
    for (long at = 0; at < shape.size(); at += block) {
      int count = (int) Math.min(block, shape.size() - at);
      source.read(at, elements, 0, count);
      write(at, elements, 0, count);
    }
  }

  /** What has been written to a scratch file. */
  public FileStorage storage() throws IOException {
    flush();
    return FileStorage.ofScratch(channel);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}

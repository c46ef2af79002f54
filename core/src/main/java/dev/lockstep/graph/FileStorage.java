package dev.lockstep.graph;

import java.io.IOException;
import java.io.Serializable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.net.URI;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Elements that lie in a file. It is mapped, since an interrupt would close a channel for every
 * thread, and so it also outlives the file's being replaced.
 */
public final class FileStorage implements Storage {
  private static final Cleaner CLEANER = Cleaner.create();

  /**
   * Where the elements are, for those that open the file themselves.
   *
   * @param start the first one's byte
   * @param modified the file's time, in milliseconds
   */
  public record Origin(URI file, long start, boolean isBigEndian, long modified)
      implements Serializable {
    public ByteOrder order() {
      return isBigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }
  }

  private final MemorySegment bytes;
  private final ByteOrder order;
  private final Cleaner.Cleanable unmapping;

  // Both null for a scratch file, which has no name.
  private final @Nullable Origin origin;
  private final @Nullable BasicFileAttributes opened;

  @SuppressWarnings("MustBeClosedChecker") // The cleaner closes the arena.
  private FileStorage(FileChannel channel, long start, ByteOrder order, @Nullable Path file)
      throws IOException {
    this.opened = file == null ? null : Files.readAttributes(file, BasicFileAttributes.class);
    this.origin =
        file == null || opened == null
            ? null
            : new Origin(
                file.toUri(),
                start,
                order.equals(ByteOrder.BIG_ENDIAN),
                opened.lastModifiedTime().toMillis());
    Arena arena = Arena.ofShared();
    this.bytes = channel.map(FileChannel.MapMode.READ_ONLY, start, channel.size() - start, arena);
    this.order = order;
    this.unmapping = CLEANER.register(this, arena::close);
  }

  /** From the byte at {@code start} on. The channel may then be closed. */
  public static FileStorage of(Path file, FileChannel channel, long start, ByteOrder order)
      throws IOException {
    return new FileStorage(channel, start, order, file.toRealPath());
  }

  static FileStorage ofScratch(FileChannel channel) throws IOException {
    return new FileStorage(channel, 0, ByteOrder.LITTLE_ENDIAN, null);
  }

  /** Null unless a file of that name still has these elements. */
  public @Nullable Origin origin() {
    return isAsOpened(attributes()) ? origin : null;
  }

  private @Nullable BasicFileAttributes attributes() {
    try {
      return origin == null
          ? null
          : Files.readAttributes(Path.of(origin.file()), BasicFileAttributes.class);
    } catch (IOException gone) {
      return null;
    }
  }

  private boolean isAsOpened(@Nullable BasicFileAttributes now) {
    return isSameFile(now)
        && Objects.requireNonNull(now).size() == Objects.requireNonNull(opened).size()
        && now.lastModifiedTime().equals(opened.lastModifiedTime());
  }

  private boolean isSameFile(@Nullable BasicFileAttributes now) {
    return now != null && opened != null && Objects.equals(now.fileKey(), opened.fileKey());
  }

  /** Throws if something has written into the file. */
  public void requireUnchanged() {
    BasicFileAttributes now = attributes();
    if (isSameFile(now) && !isAsOpened(now)) {
      throw new IllegalStateException(
          Path.of(Objects.requireNonNull(origin).file())
              + " has changed, and an array's elements were still in it; read it again");
    }
  }

  @Override
  public void read(long from, Object target, int offset, int count) {
    requireUnchanged();
    readUnchecked(from, target, offset, count);
  }

  /** For many short runs, between calls of {@link #requireUnchanged}. */
  public void readUnchecked(long from, Object target, int offset, int count) {
    try {
      RawBytes.decode(bytes, from * RawBytes.bytesOf(target), order, target, offset, count);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Frees it now, and not only when it is unreachable. */
  public void release() {
    unmapping.clean();
  }
}
